"""A healthy program is not called damaged, wherever it is stopped."""

import json
from pathlib import Path

import pytest

from cpython.harness import NO_DEBUG_INFO, PROGRAMS, Python
from cpython.versions import MINOR

STEPPER = Path(__file__).parent / "stepper.py"
CHECK, VALUES = "vm check -json", "vm bt -json -full"


def start(folder, *arguments):
    """A GDB at the start of Python's main function, where libc has been loaded."""
    options = (*NO_DEBUG_INFO, "-ex", "tbreak Py_BytesMain")
    gdb = Python(folder, "-S", *arguments, options=options)
    gdb(f"source {STEPPER}", "set suppress-cli-notifications on")
    return gdb


def survey(gdb, call):
    gdb(f"python {call}", timeout=600)
    return json.loads((gdb.folder / "seen.json").read_text())


@pytest.mark.parametrize(
    "moment, first, steps, listing",
    [
        ("tracking", "PyList_New", 100, CHECK),
        ("growing", "getppid", 1200, VALUES),
        ("namespace", "getppid", 700, VALUES),
        ("appending", "getppid", 750, VALUES),
        ("chunks", "getppid", 1000, VALUES),
        *([("switching", "getppid", 1500, "vm bt -json")] if MINOR > 11 else []),
    ],
)
def test_every_instruction(tmp_path, moment, first, steps, listing):
    with start(tmp_path, PROGRAMS / "moments.py", moment) as gdb:
        gdb("tbreak getppid", "continue")
        if first != "getppid":
            gdb(f"tbreak {first}", "continue")
        seen = survey(gdb, f"step_through('seen.json', {steps}, [{listing!r}])")
    assert seen == {"steps": steps, "alarms": []}


@pytest.mark.parametrize("moment, names", [("growing", "items table"), ("attributes", "plain")])
def test_children_and_bytecode_at_every_instruction(tmp_path, moment, names):
    listings = [f"vm print -json -children {name}" for name in names.split()]
    listings.append("vm disassemble -json")
    with start(tmp_path, PROGRAMS / "moments.py", moment) as gdb:
        gdb("tbreak getppid", "continue")
        seen = survey(gdb, f"step_through('seen.json', 1600, {listings})")
    assert seen == {"steps": 1600, "alarms": []}


def test_a_generator_keeps_its_callers_while_c_calls_back(tmp_path):
    with start(tmp_path, PROGRAMS / "callbacks.py") as gdb:
        gdb("tbreak getppid", "continue")
        seen = survey(gdb, "follow_calls('seen.json')")
    assert set(seen) == {f"{top}inner middle outer <module>" for top in ("", "callee ", "leaf ")}


def test_random_stops_of_busy_threads(tmp_path):
    with start(tmp_path, PROGRAMS / "busy.py") as gdb:
        gdb("handle SIGPROF stop nopass")
        assert survey(gdb, "sample('seen.json', 30)") == {"steps": 30, "alarms": []}


def test_a_signal_handler_that_interrupts_the_interpreters_prologue(tmp_path):
    program = (
        "import _signal, posix\n"
        "def callee(_): pass\n"
        "_signal.signal(10, lambda *_: None); posix.getppid(); next(map(callee, 'x'))"
    )
    with start(tmp_path, "-c", program) as gdb:
        gdb("tbreak getppid", "continue", "tbreak *_PyEval_EvalFrameDefault", "continue")
        seen = set()
        for _ in range(60):
            gdb("queue-signal SIGUSR1", "stepi")
            assert "<signal handler called>" in gdb("bt 2")
            document = gdb.json("vm bt")
            assert document["problems"] == [] and bool(document["frames"]) != bool(
                document["notes"]
            )
            seen.add(tuple(frame["procedure"] for frame in document["frames"]))
            gdb("frame 2", "tbreak *$pc", "continue", "stepi")
        assert seen - {()} == {("<module>",), ("callee", "<module>")}


@pytest.mark.skipif(MINOR > 11, reason="a thread state is filled in before it is listed")
def test_a_thread_state_that_is_being_made_is_left_out(tmp_path):
    with start(tmp_path, PROGRAMS / "moments.py", "threads") as gdb:
        gdb("tbreak getppid", "continue", "tbreak PyThread_get_thread_native_id", "continue")
        document = gdb.json("vm engines")
    assert [engine["state"] for engine in document["engines"]] == ["holds the GIL"]
    assert document["notes"] == ["a thread state is being made, and is not listed"]
    assert document["problems"] == []
