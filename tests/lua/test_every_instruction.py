"""A healthy Lua, stopped at any machine instruction, is not called damaged."""

import json

from lua.harness import LUA, PROGRAMS, at_clock


def test_no_false_alarm():
    with at_clock(LUA, "steps.lua") as gdb:
        printed = gdb("finish", "break exit", f"source {PROGRAMS}/stepper.py", timeout=3600)
    found = json.loads(printed.splitlines()[-1])
    print(found)
    assert found["alarms"] == [] and found["steps"] > 500
    assert {"add", "grow", "yield", "error"} <= set(found["procedures"])
