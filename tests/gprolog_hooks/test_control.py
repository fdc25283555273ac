"""vm break, finish and redo by machine code. They need no hooks, and must work beside them."""

import re

import pytest
from gprolog.helpers import FROM_C, SMALL, choices, frames, names, values
from gprolog_hooks.helpers import start
from support.debugger import Gdb

LEFT = "The call was left by backtracking or an exception."
CUT_AWAY = "was cut away"


@pytest.fixture(scope="module")
def gdb(build):
    """One GDB for all, so each test's breakpoints are also set between two runs."""
    with Gdb(build("control", hooks=False), env=SMALL) as debugger:
        yield debugger


def stop_in(gdb, goal, where):
    printed = gdb("kill", "delete", f"vm break {where}", start(goal), "delete")
    assert re.search(r"Breakpoint \d+, ", printed), printed


def top(gdb):
    """The newest frame's name and slots."""
    frame = frames(gdb)[0]
    return frame["procedure"], values(frame["slots"])


def arguments_of_next(gdb, predicate):
    gdb(f"vm break {predicate}", "continue", "delete")
    name, slots = top(gdb)
    assert name == predicate
    return slots


def test_break_before_the_start(build):
    with Gdb(build("control", hooks=False), env=SMALL) as gdb:
        assert "Breakpoint 1 stops at depth/2." in gdb("vm break depth/2")
        assert "depth/2" in gdb(start("recursion"))
        for expected in "543":
            assert top(gdb) == ("depth/2", {**top(gdb)[1], "A1": expected})
            gdb("continue")
        assert "already hit 4 times" in gdb("info breakpoints")
        assert "No breakpoints" in gdb("delete 1", "info breakpoints", "vm break")
        assert "exited normally" in gdb("continue")


def test_break_with_a_condition(gdb):
    stop_in(gdb, "recursion", 'depth/2 if $_streq($vm_value("A1"), "2")')
    assert top(gdb)[1]["A1"] == "2" and names(frames(gdb)).count("depth/2") == 4


def test_break_on_a_dynamic_predicate_says_what_it_misses(gdb):
    for _before_and_after_the_start in range(2):
        assert "call/1" in gdb("vm break stored/1")
        stop_in(gdb, "stored", "stored/1")
        assert top(gdb)[0] == "stored/1"


def test_break_on_a_consulted_predicate_is_refused(gdb):
    stop_in(gdb, "consulted", "start/0")
    assert "machine code" in gdb("vm break tested/1")
    assert "No breakpoints" in gdb("info breakpoints")
    assert "machine code" in gdb("kill", "vm break tested/1")
    assert "No breakpoints" in gdb("info breakpoints")


def test_finish_passes_deeper_returns(gdb):
    stop_in(gdb, "recursion", "depth/2")
    gdb("vm break depth/2", "continue 2", "continue", "delete")
    assert top(gdb)[1]["A1"] == "3"
    assert LEFT not in gdb("vm finish")
    assert names(frames(gdb))[:3] == ["depth/2", "depth/2", "goal/1"]
    assert "3" in top(gdb)[1].values()


def test_finish_the_selected_frame(gdb):
    stop_in(gdb, "recursion", 'depth/2 if $_streq($vm_value("A1"), "1")')
    gdb("vm frame 4", "vm finish")
    assert top(gdb) == ("goal/1", {"Y0": "5"})


def test_finish_includes_last_calls(gdb):
    stop_in(gdb, "last_calls", "countdown/1")
    assert LEFT not in gdb("vm finish")
    assert top(gdb)[0] == "goal/1"
    assert arguments_of_next(gdb, "use/1") == {"A1": "done"}


@pytest.mark.parametrize(
    "goal, resumed",
    [
        ("failure", ["digit/1", "goal/1"]),
        ("sibling", ["digit/1", "deeper/1", "nested/1", "goal/1"]),
        ("stored", ["'$scan_dyn_jump_alt'/0", "goal/1"]),
    ],
)
def test_finish_a_call_that_fails(gdb, goal, resumed):
    stop_in(gdb, goal, "large/1")
    assert LEFT in gdb("vm finish")
    assert names(frames(gdb))[: len(resumed)] == resumed
    assert arguments_of_next(gdb, "large/1") == {"A1": "2"}


def test_finish_passes_backtracking_inside_the_call(gdb):
    stop_in(gdb, "inner_redo", "large/1")
    assert LEFT not in gdb("vm up", "vm finish")
    assert top(gdb) == ("goal/1", {"Y0": "3"})


def test_finish_a_call_that_throws(gdb):
    stop_in(gdb, "exception", "raise/1")
    assert LEFT in gdb("vm finish")
    assert top(gdb)[0] == "'$catch_internal1'/5"
    assert arguments_of_next(gdb, "use/1") == {"A1": "1"}


def test_finish_passes_an_exception_that_is_caught_inside(gdb):
    stop_in(gdb, "inner_exception", "raise/1")
    gdb(f"vm frame {names(frames(gdb)).index('shielded/1')}")
    assert LEFT not in gdb("vm finish")
    assert top(gdb) == ("goal/1", {"Y0": "7"})


def test_finish_a_dynamic_predicate(gdb):
    stop_in(gdb, "stored", "stored/1")
    assert LEFT not in gdb("vm finish")
    assert top(gdb) == ("goal/1", {"Y0": "1"})


def test_finish_a_consulted_call(gdb):
    """Every consulted clause waits at the same machine address."""
    stop_in(gdb, "consulted", "large/1")
    assert names(frames(gdb))[:3] == ["large/1", "tested/1", "caller/1"]
    assert LEFT in gdb("vm up", "vm finish")
    assert choices(gdb)[0]["procedure"] == "option/1"
    gdb("vm break large/1", "continue", "continue", "delete")
    assert LEFT not in gdb("vm up", "vm finish")
    assert names(frames(gdb))[:2] == ["'$bc_emulate_cont'/0", "caller/1"]


def test_finish_a_query_from_c(gdb):
    stop_in(gdb, "query", "use/1")
    assert LEFT not in gdb("vm finish")
    assert names(frames(gdb))[:2] == [FROM_C, "bare_query/1"]


def test_finish_from_inside_a_query_that_borrowed_a_choice_point(gdb):
    stop_in(gdb, "query", "use/1")
    gdb(f"vm frame {names(frames(gdb)).index('asked/1')}")
    assert LEFT in gdb("vm finish")
    assert names(frames(gdb))[:2] == ["digit/1", "goal/1"]


def test_another_breakpoint_ends_a_finish(gdb):
    stop_in(gdb, "inner_redo", "search/1")
    gdb("vm break large/1", "vm finish")
    assert top(gdb)[0] == "large/1"
    assert "exited normally" in gdb("delete", "continue")


def stop_here(gdb, goal):
    stop_in(gdb, goal, "here/0")
    return choices(gdb)


def test_redo_passes_newer_choice_points_with_the_same_alternative(gdb):
    wanted = stop_here(gdb, "same_alternative")[0]
    assert CUT_AWAY not in gdb("vm redo 0")
    assert choices(gdb)[0]["address"] == wanted["address"]
    assert frames(gdb)[0]["pc"] == wanted["pc"]
    assert CUT_AWAY not in gdb("vm break here/0", "continue", "delete", "vm redo")
    assert choices(gdb)[0]["address"] == wanted["address"] and choices(gdb)[0]["pc"] != wanted["pc"]


def test_redo_an_older_choice_point(gdb):
    wanted = stop_here(gdb, "cut_and_replaced")[1]
    assert CUT_AWAY not in gdb("vm redo 1")
    assert choices(gdb)[0]["address"] == wanted["address"]
    assert top(gdb)[0] == "'$between_alt'/0"


@pytest.mark.parametrize("goal", ["cut", "cut_and_replaced", "cut_then_again", "cut_then_exit"])
def test_redo_a_choice_point_that_is_cut(gdb, goal):
    stop_here(gdb, goal)
    assert f"Choice point 0 {CUT_AWAY}" in gdb("vm redo 0")


def test_redo_is_not_fooled_by_a_like_choice_point_in_the_same_place(gdb):
    first = stop_here(gdb, "replaced")[0]
    assert CUT_AWAY in gdb("vm redo 0")
    gdb("vm break large/1", "continue")
    assert [choices(gdb)[0][key] for key in ("address", "pc")] == [first["address"], first["pc"]]


def test_redo_when_the_program_ends_first(gdb):
    stop_here(gdb, "exit")
    assert "ended without backtracking into choice point 0" in gdb("vm redo 0")


def test_redo_survives_a_soft_cut_below(gdb):
    wanted = stop_here(gdb, "soft_cut")[0]
    assert CUT_AWAY not in gdb("vm redo 0")
    assert choices(gdb)[0]["address"] == wanted["address"]
    stop_here(gdb, "soft_cut")
    assert CUT_AWAY in gdb("vm redo 1")


def test_redo_a_catch_frame_and_what_the_throw_drops(gdb):
    stop_in(gdb, "exception", "raise/1")
    assert CUT_AWAY not in gdb("vm redo 1")
    assert top(gdb)[0] == "'$catch_internal1'/5"
    stop_in(gdb, "exception", "raise/1")
    assert CUT_AWAY in gdb("vm redo 0")


@pytest.mark.parametrize("goal, predicate", [("stored", "stored/1"), ("consulted", "option/1")])
def test_redo_a_dynamic_predicate(gdb, goal, predicate):
    stop_in(gdb, goal, "large/1")
    wanted = choices(gdb)[0]
    assert CUT_AWAY not in gdb("vm redo 0")
    assert (choices(gdb)[0]["address"], wanted["procedure"]) == (wanted["address"], predicate)
    assert arguments_of_next(gdb, "large/1") == {"A1": "2"}


def test_redo_without_hardware_watchpoints_says_so(gdb):
    wanted = stop_here(gdb, "same_alternative")[0]
    printed = gdb("with can-use-hw-watchpoints 0 -- vm redo 0")
    assert "Without a watchpoint" in printed and CUT_AWAY not in printed
    assert choices(gdb)[0]["address"] == wanted["address"]


def test_redo_of_no_choice_point(gdb):
    stop_here(gdb, "cut")
    assert gdb("vm redo 99") == "There is no choice point 99.\n"


def test_beside_hooks(build):
    with Gdb(build("control"), env={**SMALL, "VMGLASS": "trace"}) as gdb:
        assert "hooks that report calls" in gdb("vm break tested/1")
        assert "report no call events" in gdb("vm break -call 5")
        test_finish_a_consulted_call(gdb)
        test_redo_passes_newer_choice_points_with_the_same_alternative(gdb)
        test_redo_is_not_fooled_by_a_like_choice_point_in_the_same_place(gdb)
