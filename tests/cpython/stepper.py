"""Runs in GDB: asks for the listings at many stops of a program, and collects what they allege."""

import json
import re

import gdb

LISTINGS = ("vm check -json", "vm bt -json -all -full", "vm engines -json -all", "vm regs -json")
DAMAGE = re.compile(r"<(?:damaged|freed|no object|unreadable|variable|key)\b[^>]*>|damaged cell")


def alarms(listings):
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


def survey(path, move, most, listings):
    """Writes the number of stops, and their alarms. It ends early at a call of getpgrp."""
    end = int(gdb.parse_and_eval("(long) &getpgrp"))
    stops, raised = 0, []
    while stops < most and (frame := gdb.newest_frame()).pc() != end:
        name = frame.name() or ""
        place = [stops, hex(frame.pc()), name]
        if found := alarms(listings):
            raised.append([*place, found])
        # Reading the clock starts again whenever it is interrupted.
        gdb.execute(
            "finish" if move == "stepi" and "clock_gettime" in name else move, to_string=True
        )
        stops += 1
    with open(path, "w") as file:
        json.dump({"steps": stops, "alarms": raised}, file)


def step_through(path, most=20_000, listings=LISTINGS):
    survey(path, "stepi", most, listings)


def sample(path, stops):
    """Stops at each of the program's next signals."""
    gdb.execute("continue", to_string=True)
    survey(path, "continue", stops, LISTINGS)


def follow_calls(path):
    """Writes each different list of calls and problems, until a call of getpgrp."""
    end = gdb.Breakpoint("getpgrp", internal=True)
    seen = set()
    while not end.hit_count:
        document = json.loads(gdb.execute("vm bt -json", to_string=True))
        words = [frame["procedure"] for frame in document["frames"]]
        seen.add(" ".join(words + [problem["message"] for problem in document["problems"]]))
        gdb.execute("stepi", to_string=True)
    with open(path, "w") as file:
        json.dump(sorted(seen), file)


def follow_tasks(path, stride):
    """Lists the tasks at every `stride` instructions, until a call of getpgrp."""
    end = gdb.Breakpoint("getpgrp", internal=True)
    raised, states, steps = [], set(), 0
    while not end.hit_count:
        document = json.loads(gdb.execute("vm tasks -json", to_string=True))
        states.update(task["state"] for task in document["tasks"])
        if found := document["problems"] + document["deadlocks"]:
            raised.append([gdb.newest_frame().name(), found])
        gdb.execute(f"stepi {stride}", to_string=True)
        steps += stride
    with open(path, "w") as file:
        json.dump({"steps": steps, "states": sorted(states), "alarms": raised}, file)
