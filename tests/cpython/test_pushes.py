"""A stop at every machine instruction of a call and its return."""

import json

import pytest

from cpython.builds import forms, interpreter
from cpython.harness import NOTHING, PROGRAMS, Python
from cpython.versions import MINOR

# Runs in GDB, since thousands of steps through a pipe would be slow.
STEPPER = """
import gdb, json

def step_through(path):
    seen = []
    for _ in range(6000):
        document = json.loads(gdb.execute("vm bt -json -full", to_string=True))
        frames = document["frames"]
        state = {
            "names": [frame["procedure"] for frame in frames],
            "problems": document["problems"],
            "note": frames[0]["note"] if frames else None,
            "values": [slot["value"] for slot in frames[0]["slots"]] if frames else None,
        }
        if state not in seen[-1:]:
            seen.append(state)
        if len(frames) == 1 and not document["problems"]:
            break
        gdb.execute("stepi", to_string=True)
    json.dump(seen, open(path, "w"))
"""


def without_repeats(items):
    return [item for item, before in zip(items, [None, *items]) if item != before]


@pytest.mark.parametrize("form", forms("stock", "stripped"))
def test_every_instruction_shows_the_caller_or_the_callee(tmp_path, form):
    (tmp_path / "stepper.py").write_text(STEPPER)
    calls = [
        ("direct", "callee", 1),
        ("from_c", "callee", 1),
        ("generating", "maker", 3),
        ("in_generator", "callee", 1),
        ("across_chunks", "large", 1),
    ]
    rounds = ("unspecialised", "specialised")
    python = interpreter(form)
    with Python(tmp_path, PROGRAMS / "pushes.py", python=python, preload=NOTHING) as gdb:
        gdb("source stepper.py", "set suppress-cli-notifications on")
        if form == "stripped":  # it differs only in how the interpreter's entry is known
            gdb(*["continue"] * 4)
            calls, rounds = calls[1:2], rounds[:1]
        for caller, callee, entries in calls:
            for _ in rounds:
                gdb("python step_through('seen.json')", "continue", "continue")
                seen = json.loads((tmp_path / "seen.json").read_text())
                assert [state for state in seen if state["problems"]] == []
                outer = [caller, "<module>"]
                stacks = without_repeats([state["names"] for state in seen])
                assert stacks == [outer, [callee, *outer]] * entries + [outer, ["<module>"]]
                inside = [state for state in seen if state["names"][0] == callee]
                # From 3.13 a frame starts at its RESUME, unless cells or a generator come first.
                assert inside[0]["note"] == "being entered" or (MINOR >= 13 and callee == "large")
                assert {tuple(state["values"]) for state in inside} == {("77",)}
