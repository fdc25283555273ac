"""Run inside GDB: single-steps, and asks at each instruction whether anything looks damaged."""

import collections
import json

import gdb


def complaints(commands):
    for command in commands:
        for problem in json.loads(gdb.execute(f"vm {command} -json", to_string=True))["problems"]:
            yield f"{command}: {problem['message']}"


def survey(end, commands=("check", "bt -full", "engines"), visits_checked=1, most_steps=10**6):
    """Steps to the address `end`. Library code repeats, so only first visits are checked."""
    visits, alarms, checked = collections.Counter(), [], 0
    gdb.execute("set suppress-cli-notifications on")
    for _ in range(most_steps):
        gdb.execute("stepi", to_string=True)
        pc = gdb.newest_frame().pc()
        if pc == end:
            break
        visits[pc] += 1
        if visits[pc] <= visits_checked:
            checked += 1
            for complaint in list(complaints(commands))[:1]:
                place = gdb.execute("info symbol $pc", to_string=True).split(" in section")[0]
                alarms.append(f"{place}: {complaint}")
    print(json.dumps({"stepped": sum(visits.values()), "checked": checked, "alarms": alarms}))
