"""vm break, step, next, finish, redo and watch, against the trace of the same run."""

import re

import pytest
from support.debugger import Gdb
from support.examples import example, procedures, stopped, stripped, twostack, values

PORTS = "call,tail-call,proceed,succeed,succeed-discard,fail,redo"
LEAVING = ("proceed", "succeed", "succeed-discard", "fail")
ENVIRONMENT = {"VMGLASS": "trace", "VMGLASS_RING": "65536"}


def whole_trace(arguments, kinds=PORTS):
    with stopped(twostack(), arguments, at="printf", env=ENVIRONMENT) as gdb:
        return gdb.json(f"vm trace -event {kinds}")["events"]


def last_event(gdb):
    return gdb.json(f"vm trace -event {PORTS} -1")["events"][0]


def at_call(number, arguments):
    gdb = Gdb(twostack(), env=ENVIRONMENT)
    assert f"Call {number}: " in gdb(f"vm break -call {number}", f"run {arguments}", "delete")
    return gdb


def test_break_is_pending_conditional_and_gdbs_own():
    with Gdb(twostack()) as gdb:
        gdb('vm break deep if $vm_reg("r0") == 2 * 4')
        for _ in range(2):
            assert "Call 4: call deep/2" in gdb("run deep 5")
            assert len(procedures(gdb)) == 4
        assert "stop only if $vm_reg" in gdb("info breakpoints")
        assert gdb("vm break") == "Breakpoint 1: call of deep\n"
        assert "Call 6: " in gdb("condition 1", "ignore 1 1", "continue")
        assert "exited normally" in gdb("disable 1", "run deep 5")
        assert "exited normally" in gdb("delete 1", "run deep 5")
        assert "No `vm break`" in gdb("vm break")


def test_break_in_a_stripped_program():
    with Gdb(stripped(twostack())) as gdb:
        gdb("set breakpoint pending on", "break pthread_barrier_init", "run deep 5", "delete")
        assert "Call 3: call deep/2" in gdb("vm break -call 3", "continue")


def test_break_on_events():
    redos = [
        e for e in whole_trace("queens 4") if (e["event"], e["procedure"]) == ("redo", "place/4")
    ]
    with Gdb(twostack(), env=ENVIRONMENT) as gdb:
        gdb("vm break -event redo place", "run queens 4")
        stops = []
        while gdb("output $_isvoid($_exitcode)") == "1":
            stops.append(last_event(gdb)["sequence"])
            gdb("continue")
    assert stops == [redo["sequence"] for redo in redos] and len(stops) == 15


def test_refusals():
    with stopped(twostack(), "deep 1") as gdb:
        assert '"redoo" is not one of call' in gdb("vm break -event redoo")
        assert "numbered from 1" in gdb("vm break -call 0")
        assert "No symbol" in gdb("vm break deep if nosuch")
        assert "no choice point 0" in gdb("vm redo 0")
        assert "No `vm break`" in gdb("vm break")
        assert "only 16" in gdb(*["vm break deep"] * 17)
    with stopped(example("twostack"), "deep 1") as gdb:
        for command in ("vm break deep", "vm step", "vm trace on", "vm trace", "vm profile"):
            assert "hooks" in gdb(command)
        assert "not return to machine code" in gdb("vm finish")


def test_step_visits_every_port():
    expected = [event["sequence"] for event in whole_trace("sum 2")]
    with at_call(1, "sum 2") as gdb:
        seen = [last_event(gdb)["sequence"]]
        while "exited" not in gdb("vm step"):
            seen.append(last_event(gdb)["sequence"])
    assert seen == expected


@pytest.mark.parametrize(
    "arguments, call", [("fib 6", 3), ("queens 4", 2), ("queens 4", 5), ("sum 3", 2)]
)
def test_next_and_finish_reach_the_end_of_that_call(arguments, call):
    events = whole_trace(arguments)
    start = next(e for e in events if e["call"] == call and "call" in e["event"])
    later = [
        e for e in events if e["sequence"] > start["sequence"] and e["depth"] <= start["depth"]
    ]
    with at_call(call, arguments) as gdb:
        gdb("vm next")
        assert last_event(gdb)["sequence"] == later[0]["sequence"]
    with at_call(call, arguments) as gdb:
        gdb("vm finish")
        assert (
            last_event(gdb)["sequence"]
            == next(e for e in later if e["event"] in LEAVING)["sequence"]
        )


def test_finish_of_an_older_frame_in_a_recursion():
    with stopped(twostack(), "-s 16 deep 20") as gdb:
        twelve = next(f for f in gdb.json("vm bt -full")["frames"] if values(f).get("v0") == "12")
        gdb(f"vm frame {twelve['index']}")
        assert "proceed deep/2" in gdb("vm finish")
        assert gdb("vm print r0") == "78\n"
        assert gdb("vm finish", "vm print r0").endswith("\n91\n")


def test_finish_under_failure():
    with Gdb(twostack(), env=ENVIRONMENT) as gdb:
        gdb('vm break place if $vm_reg("r0") == 2 * 4', "run queens 4", "delete", "vm step 3")
        assert procedures(gdb)[:4] == ["safe/4", "place/4", "place/4", "place/4"]
        gdb("vm frame 1")
        assert "fail place/4" in gdb("vm finish")
        assert values(gdb.json("vm locals"))["v2"] == "[3,1]"


def test_redo_reaches_the_choice_point_or_says_that_it_was_cut():
    with stopped(twostack(), "-s 1000 queens 5", env=ENVIRONMENT) as gdb:
        wanted = gdb.json("vm choices -all")["choices"][9]
        gdb("delete", "vm redo 9")
        assert (last_event(gdb)["event"], last_event(gdb)["address"]) == ("redo", wanted["address"])
    with stopped(twostack(), "first 5") as gdb:
        assert "Choice point 3 was cut away." in gdb("vm redo 3")


def test_another_breakpoint_ends_a_step():
    with at_call(1, "deep 3") as gdb:
        assert "checkpoint" in gdb("break checkpoint", "vm finish")
        assert "exited normally" in gdb("continue")


def test_a_slots_watch_ends_with_its_frame():
    with stopped(twostack(), "deep 4") as gdb:
        gdb("vm frame 3", "vm watch v0")
        assert "v0 changed after call 5.\nOld value = 3\nNew value = 6\n" in gdb("continue")
        assert "the frame of v0 has ended" in gdb("continue")
        assert "watchpoint" not in gdb("info watchpoints").replace("No watchpoints", "")
        assert "exited normally" in gdb("continue")


def test_deleting_every_breakpoint_ends_a_slots_watch():
    with stopped(twostack(), "deep 4") as gdb:
        assert "exited normally" in gdb("vm frame 3", "vm watch v0", "delete", "continue")


def test_a_watch_does_not_outlive_its_process():
    with stopped(twostack(), "deep 4") as gdb:
        gdb("vm frame 3", "vm watch v0", "delete 1")
        assert "changed" not in gdb("run deep 4") and "No watchpoints" in gdb("info watchpoints")


def test_a_watch_does_not_pass_to_the_next_frame_in_the_same_place():
    with at_call(3, "fib 3") as gdb:
        assert "has ended" in gdb("vm watch v0", "continue")
        assert last_event(gdb)["call"] == 3


def test_watching_registers_words_and_records():
    with at_call(1, "queens 4") as gdb:
        assert "Old value = heap+0\nNew value = heap+2\n" in gdb("vm watch hp", "continue")
        printed = gdb("delete", "vm watch this_engine->context->heap[3]", "continue")
        assert "New value = [1]" in printed
        printed = gdb("delete", "vm watch this_engine->context", "set can-use-hw-watchpoints 1")
        assert "atchpoint" in printed
    with stopped(twostack(), "-c 1 deep 2", at="assemble") as gdb:
        printed = gdb("vm watch &procedures[0]", "continue")
        assert "&procedures[0] changed" in printed


def test_watching_a_call_sites_counts():
    with stopped(twostack(), "sum 3", "vm profile on") as gdb:
        printed = gdb("delete", "vm watch -site between from pick/2", "continue")
        assert re.search(
            r"calls of between from pick/2\+\d+ changed after call 3.\n  redos: 0 -> 1", printed
        )


def test_logging_a_word_without_stopping():
    with at_call(1, "sum 3") as gdb:
        gdb("vm watch -log v0", "break printf", "continue")
        changes = [event["text"] for event in gdb.json("vm trace -event watch")["events"]]
    totals = ["[]", "0", "1", "3", "6", "106"]
    assert changes == [f"det+0 changed from {a} to {b}" for a, b in zip(totals, totals[1:])]
