"""Runs the driver under GDB, and compares listings with the runtime's reports."""

from contextlib import contextmanager

from mercury_report import WORD, Report
from mercury_runtime import RUNTIME
from support.debugger import Gdb

# Enough to fill several segments of each stack.
DEPTH, WIDTH = 700, 600
FIXED_SIZE = 6 if RUNTIME.has("mmsc") else 5


def options(engines=1):
    sizes = "--detstack-size 16 --nondetstack-size 16" if RUNTIME.has("stseg") else ""
    chosen = f"{sizes} -P{engines}" if RUNTIME.has("par") else sizes
    # Stepping through the dynamic linker would take thousands of instructions.
    return {"MERCURY_OPTIONS": chosen, "LD_BIND_NOW": "1"}


@contextmanager
def stopped(program, directory, scenario, depth=DEPTH, width=WIDTH, first=(), engines=1):
    """A GDB on the driver at its first stop; `gdb.report(n)` is the runtime's view of context n."""
    prefix = directory / "report"
    with Gdb(program, env=options(engines)) as gdb:
        gdb("handle SIGPWR SIGXCPU nostop noprint", *first)
        gdb.stop = gdb(f"run {scenario} {depth} {width} {prefix}")
        assert "exited" not in gdb.stop, gdb.stop
        gdb.report = lambda number=0: Report(directory / f"report.{number}")
        yield gdb


def sound(gdb, command):
    document = gdb.json(command)
    assert document["problems"] == []
    return document


def slots_of(frame):
    return {slot["name"]: slot for slot in frame["slots"] + frame["saved"]}


def word_of(slot):
    return int(slot["word"], 16)


def registers_of(gdb):
    return {slot["name"]: slot for slot in sound(gdb, "vm regs -all")["registers"]}


def assert_registers_match(gdb, report, names=None):
    registers = registers_of(gdb)
    expected = {name: report.registers[name] for name in names or report.registers}
    assert {name: word_of(registers[name]) for name in expected} == expected


def assert_choice_matches(choice, frame):
    assert (int(choice["address"], 16), choice["layout"]) == (frame["address"], frame["shape"])
    if "place" in frame:
        assert (choice["segment"], choice["offset"]) == frame["place"]
    if "size" in frame:
        assert len(choice["slots"]) == frame["size"] - FIXED_SIZE
        assert word_of(slots_of(choice)["prevfr"]) == frame["address"] - frame["size"] * WORD
    for name, expected in frame["slots"].items():
        slot = slots_of(choice)[name]
        if isinstance(expected, int):
            assert word_of(slot) == expected, name
        else:
            assert slot["value"].startswith(expected), name


def assert_choices_match(gdb, report):
    choices = sound(gdb, "vm choices -all")["choices"]
    choices = [choice for choice in choices if choice["layout"] != "base"]
    assert len(choices) == len(report.nondet)
    for choice, frame in zip(choices, report.nondet):
        assert_choice_matches(choice, frame)
    return choices


def expected_calls(depth=DEPTH, width=WIDTH, root="walk.main/2-0"):
    """The chain of calls when probe stops, from walk.c."""
    return (
        ["walk.probe/0-0", "walk.pick/0-0", "walk.middle/0-0"]
        + ["walk.choose/1-0"] * (width + 1)
        + ["walk.once/0-0"]
        + ["walk.descend/1-0"] * (depth + 1)
        + [root]
    )


def calls_of(gdb, command="vm bt -all"):
    return [frame for frame in sound(gdb, command)["frames"] if frame["kind"] != "transition"]


def procedures(frames):
    return [frame["procedure"] for frame in frames]


def by_stack(calls):
    """The order of a scan: callers of det procedures, then callers of nondet ones."""
    pairs = list(zip(calls, calls[1:]))
    nondet = ("walk.pick/0-0", "walk.choose/1-0")
    return (
        calls[:1]
        + [caller for callee, caller in pairs if callee not in nondet]
        + [caller for callee, caller in pairs if callee in nondet]
    )


def assert_calls_are(frames, calls):
    in_order = RUNTIME.knows_frames or RUNTIME.has("mmsc")
    assert procedures(frames) == (calls if in_order else by_stack(calls))
    if not RUNTIME.knows_frames:
        assert all(frame["guess"] for frame in frames[1:])


def assert_calls_match(frames, report):
    """Against the layout dump. The newest frame is between labels, so it has no line."""
    assert [(int(frame["address"], 16), frame["procedure"]) for frame in frames] == [
        (call["address"], call["procedure"]) for call in report.calls
    ]
    for frame, call in zip(frames[1:], report.calls[1:]):
        assert (frame["file"], frame["line"]) == (call["file"], call["line"])
        assert frame["label"].partition(" <")[2].rstrip(">") == call["path"]
