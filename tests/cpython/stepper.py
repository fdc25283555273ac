"""Runs in GDB: asks for the listings at many stops of a program, and collects what they allege."""

import json
import re

import gdb

LISTINGS = ("vm check -json", "vm bt -json -all -full", "vm engines -json -all", "vm regs -json")
DAMAGE = re.compile(r"<(?:damaged|freed|no object|unreadable|variable|key)\b[^>]*>|damaged cell")


def alarms(listings=LISTINGS):
    found = []
    for listing in listings:
        try:
            printed = gdb.execute(listing, to_string=True)
        except gdb.error as error:
            # A thread has no state when it starts and when it ends.
            if "No engine is known to run" not in str(error):
                found.append(str(error))
            continue
        found += [problem["message"] for problem in json.loads(printed)["problems"]]
        found += DAMAGE.findall(printed)
    return found


def step_through(path, listings=LISTINGS):
    """Steps to the next call of getpgrp, and writes the count and the alarms to `path`."""
    end = int(gdb.parse_and_eval("(long) &getpgrp"))
    steps, raised = 0, []
    while (pc := gdb.newest_frame().pc()) != end:
        assert steps < 15_000, f"still in {gdb.newest_frame().name()}"
        if found := alarms(listings):
            raised.append([steps, hex(pc), gdb.newest_frame().name(), found])
        gdb.execute("stepi", to_string=True)
        steps += 1
    with open(path, "w") as file:
        json.dump({"steps": steps, "alarms": raised}, file)


def sample(path, stops):
    """Lets the program run to its next signal `stops` times, and writes the same."""
    raised = []
    for stop in range(stops):
        gdb.execute("continue", to_string=True)
        if found := alarms():
            frame = gdb.newest_frame()
            raised.append([stop, hex(frame.pc()), frame.name(), found])
    with open(path, "w") as file:
        json.dump({"steps": stops, "alarms": raised}, file)
