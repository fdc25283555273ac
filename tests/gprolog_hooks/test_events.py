"""The events, against the stacks that they describe."""

import pytest
from gprolog.helpers import FROM_C, SMALL, choices, frames, names, registers, values
from gprolog_hooks.helpers import TOURS, told, touring, trace
from support import run
from support.debugger import Gdb

TRACED = {"VMGLASS": "trace", "VMGLASS_RING": "16384"}
STEPS = 30


class Replay:
    """The choice points that the events since the program's start imply."""

    def __init__(self):
        self.stack = []
        self.count = 0

    def drop_to(self, offset):
        self.stack = [choice for choice in self.stack if choice[0] <= offset]
        assert offset == (self.stack[-1][0] if self.stack else 0)

    def apply(self, event):
        choice = (event["offset"], event["procedure"], event["alternative"])
        if event["event"] == "choice":
            self.stack.append(choice)
        elif event["event"] == "redo":
            # Nothing newer may be left: every drop has an event of its own.
            assert self.stack.pop()[:2] == choice[:2]
            self.stack += [] if event["last"] else [choice]
        elif event["event"] == "cut" and event["soft"]:
            del self.stack[[offset for offset, *_ in self.stack].index(event["offset"])]
        elif event["event"] == "cut":
            self.drop_to(event["offset"])

    def check(self, gdb):
        events = trace(gdb)
        gdb("vm trace clear")
        for event in events:
            assert event["sequence"] == self.count
            self.count += 1
            self.apply(event)
        shown = choices(gdb)[::-1]
        assert [choice[:2] for choice in self.stack] == [
            (row["offset"], row["procedure"]) for row in shown
        ]
        for (*_, alternative), row in zip(self.stack, shown):
            assert row["alternative"] in (alternative, "Call_Prolog_Fail")
        return events


@pytest.mark.parametrize("tour", [*TOURS, "library"])
def test_replay_in_the_program(tours, tour):
    replay, stops = Replay(), 0
    with touring(tours, tour, **TRACED) as gdb:
        gdb("break here")
        while "Breakpoint 2," not in gdb("continue"):
            replay.check(gdb)
            stops += 1
        replay.check(gdb)
    assert stops >= 4 and names_in(replay) == ["<fail to C>"]


def names_in(replay):
    return [name for _, name, _ in replay.stack]


def check_backtrace(gdb, event):
    shown = frames(gdb)
    assert names(shown)[-2:] == ["main/0", FROM_C]
    assert gdb.json("vm check")["problems"] == []
    if event["event"] in ("push", "pop"):
        assert not shown[0]["guess"]
        assert (shown[0]["procedure"], shown[0]["offset"]) == (event["procedure"], event["offset"])


@pytest.mark.parametrize("tour", ["soft_cuts", "consulted", "foreign", "queries", "built_ins"])
def test_replay_at_every_step(tours, tour):
    replay, kinds = Replay(), set()
    with touring(tours, tour, **TRACED) as gdb:
        replay.check(gdb)
        for _ in range(STEPS):
            if "Breakpoint 2," in gdb("vm step"):
                break
            (event,) = replay.check(gdb)
            check_backtrace(gdb, event)
            kinds.add(event["event"])
    assert {"choice", "redo", "push", "cut"} <= kinds


def tour_events(program, tour, options):
    with touring(program, tour) as gdb:
        gdb("vm trace on", "continue")
        return trace(gdb, options)


def test_kinds_of_choice_point(tours):
    for tour, procedure, kind in [
        ("exceptions", "'$catch_internal1'/5", "(catch)"),
        ("foreign", "count_to/2", "(foreign)"),
        ("built_ins", "<undo in C>", "(temp)"),
    ]:
        events = tour_events(tours, tour, "-event choice")
        marked = [event for event in events if event["text"].endswith(")")]
        assert marked == [event for event in events if event["procedure"] == procedure]
        assert marked and all(event["text"].endswith(kind) for event in marked)


def test_a_consulted_clause_keeps_its_name_across_calls(tours):
    events = tour_events(tours, "consulted", "-procedure chosen/1")
    assert told(events) == ["push chosen/1", "cut chosen/1", "pop chosen/1"] * 3


def test_a_clause_that_began_before_the_recording_is_not_named(tours):
    with touring(tours, "consulted") as gdb:
        gdb("vm trace on", "break here", "continue", "vm trace off", "continue", "continue")
        assert names(frames(gdb))[:2] == ["here/0", "chosen/1"]
        gdb("vm trace clear", "vm trace on", "continue")
        assert told(trace(gdb, "-event cut")) == ["cut <consulted clause>"]


def test_the_trace_from_a_core_equals_the_live_one(tours, tmp_path):
    commands = ["vm trace -all -full", "vm trace -json -all -full", "vm profile", "vm allocs"]
    with touring(tours, "consulted") as gdb:
        gdb("vm trace on", "vm profile on", "vm allocs on", "continue")
        live = gdb(*commands)
        core = gdb.core(tmp_path / "core")
    run("strip", "-o", tmp_path / "stripped", tours)
    assert "redo inner/1" in live
    for program in (tours, tmp_path / "stripped"):
        with Gdb(program, core) as gdb:
            assert gdb(*commands) == live


@pytest.mark.parametrize("tour, switches", [("queries", "trace"), ("consulted", "trace,choices")])
def test_two_streams_are_the_same(tours, tmp_path, tour, switches):
    texts = []
    for name in ("first", "second"):
        streaming = {**SMALL, "VMGLASS": switches, "VMGLASS_STREAM": str(tmp_path / name)}
        assert run(tours, tour, env=streaming).stderr == ""
        texts.append((tmp_path / name).read_text())
    assert texts[0] == texts[1]
    assert "redo exhaust/1" in texts[0] and "unknown" not in texts[0]
    assert ("\n#1 " in texts[0]) == ("choices" in switches)


def test_the_stream_is_what_gdb_shows(tours, tmp_path):
    stream = tmp_path / "stream"
    with touring(tours, "cuts", VMGLASS="trace,choices", VMGLASS_STREAM=str(stream)) as gdb:
        gdb("vm break -event choice two/2", "continue", "set width 0", "set vm source off")
        shown = gdb("vm choices")
        assert shown.count("#") == 4 and stream.read_text().endswith(shown)


def test_snapshots_hold_the_registers_at_the_event(tours):
    with touring(tours, "arities", VMGLASS="trace,registers") as gdb:
        gdb("vm break -event choice,redo,push,pop")
        for _ in range(8):
            gdb("vm trace clear", "continue")
            (event,) = trace(gdb, "-full")
            now = {slot["name"]: slot["word"] for slot in gdb.json("vm regs")["registers"]}
            recorded = {slot["name"]: slot["word"] for slot in event["registers"]}
            assert {"CP", "E", "B", "H", "TR"} <= recorded.keys()
            assert recorded.items() <= now.items()
        assert values(event["registers"])["B"] == registers(gdb)["B"]
