"""At no instruction is a healthy engine called damaged, or a wrong caller given as certain."""

import re

import pytest
from mercury_runtime import RUNTIME
from mercury_session import stopped
from mercury_stepping import stops

ENTRY = "*&_entry_" if RUNTIME.has("asm") else "*&"
SEGMENTS = pytest.mark.grade(RUNTIME.has("stseg"))
# Who may call whom, from walk.c.
CALLERS = {
    "probe": {"pick", "once", "descend"},
    "pick": {"middle"},
    "middle": {"choose"},
    "side": {"choose"},
    "choose": {"choose", "once", "guard"},
    "guard": {"once"},
    "once": {"descend"},
    "descend": {"descend", "main", "worker"},
    "builtin_throw": {"probe"},
}


def case(name, *values, marks=()):
    return pytest.param(*values, id=name, marks=marks)


def assert_certain_callers_are_possible(stop, depth):
    if all(frame["guess"] for frame in stop.frames[1:]):
        return
    names = [re.sub(r".*\.|/.*", "", frame["procedure"] or "") for frame in stop.frames]
    names = names[: names.index("engine_done")] if "engine_done" in names else names
    for newer, older, frame in zip(names, names[1:], stop.frames[1:]):
        assert frame["guess"] or older in CALLERS.get(newer, ()), (stop.place, names)
    if "once" in names and depth < 10:
        assert names.count("descend") == depth + 1, (stop.place, names)


@pytest.mark.parametrize(
    "scenario, depth, width, start, steps",
    [
        case("calls and returns", "plain", 1, 1, "MR_call_engine", 950),
        case("backtracking", "fail", 0, 1, f"{ENTRY}mercury__walk__once_0_0", 450),
        case("throw", "throw", 0, 0, f"{ENTRY}mercury__exception__builtin_throw_1_0", 70),
        case("context switch", "queue", 0, 0, "MR_schedule_context", 400),
        case(
            "collection",
            "collect",
            0,
            0,
            "GC_gcollect",
            300,
            marks=pytest.mark.grade(RUNTIME.has("gc") and not RUNTIME.has("par")),
        ),
        case("new det segment", "plain", 400, 0, "*MR_new_detstack_segment", 130, marks=SEGMENTS),
        case(
            "new nondet segment",
            "plain",
            0,
            400,
            "*MR_new_nondetstack_segment",
            160,
            marks=SEGMENTS,
        ),
        case(
            "det segment ends", "det", 400, 0, f"{ENTRY}MR_pop_detstack_segment", 60, marks=SEGMENTS
        ),
        case(
            "nondet segment ends",
            "fail",
            0,
            300,
            f"{ENTRY}MR_pop_nondetstack_segment",
            60,
            marks=SEGMENTS,
        ),
        case(
            "generator",
            "generators",
            0,
            0,
            "*MR_table_mmos_setup_consumer",
            300,
            marks=pytest.mark.grade(RUNTIME.has("mmos")),
        ),
    ],
)
def test_every_instruction(driver, tmp_path, scenario, depth, width, start, steps):
    first = ["set breakpoint pending on", f"break {start}"]
    with stopped(driver, tmp_path, scenario, depth, width, first) as gdb:
        while "SIGTRAP" in gdb.stop:
            gdb.stop = gdb("continue")
        assert "Breakpoint 1" in gdb.stop
        gdb("delete")
        seen = list(stops(gdb, steps))
    assert len(seen) > steps // 2
    assert [(stop.place, stop.problems) for stop in seen if stop.problems] == []
    for stop in seen:
        assert_certain_callers_are_possible(stop, depth)
