"""Breaking, stepping and watching in Python's terms."""

import re

import pytest

from cpython.harness import frames, variables
from cpython_hooks.harness import Hooked, calls


@pytest.fixture
def gdb(tmp_path):
    with Hooked(tmp_path, "steps.py") as session:
        yield session


def stop(gdb, *commands):
    """The event that the last command stops at, and the newest frame's first variable."""
    gdb(*commands[:-1])
    printed = gdb(commands[-1])
    announced = re.findall(r"^(?:Call|After call) \d+: (\S+) (\S+)", printed, re.MULTILINE)
    assert announced, printed
    event, procedure = announced[-1]
    assert frames(gdb)[0]["procedure"] == procedure.split(".")[-1]
    return " ".join([event, procedure, *list(variables(gdb.json("vm locals")).values())[:1]])


def when(name, value):
    return f'if $_streq($vm_value("{name}"), "{value}")'


def test_a_pending_breakpoint_with_a_condition(gdb):
    gdb(f"vm break factorial {when('n', 1)}")
    for _ in ("first run", "second run"):
        assert stop(gdb, "run") == "call factorial 1"
        assert len(frames(gdb)) == 7
        assert stop(gdb, "continue") == "call factorial 1"
        assert frames(gdb)[1]["procedure"] == "catcher"
        assert "exited normally" in gdb("continue")


@pytest.mark.parametrize("what", ["factorial", "-event call factorial"])
def test_a_pending_breakpoint_is_given_its_condition_later(gdb, what):
    gdb(f"vm break {what}", f"condition 1 {when('n', 2).removeprefix('if ')}")
    gdb("vm break main", "condition 2 1", "disable 2")
    assert "Error" not in gdb("starti")
    assert re.findall(r"(?m)^\d +breakpoint +keep (.)", gdb("info breakpoints")) == ["y", "n"]
    for command in ("continue", "run"):
        assert stop(gdb, command) == "call factorial 2"


def test_a_pending_breakpoint_is_gdbs_own(gdb):
    """As the first release's were, so that scripts and front ends see its hits."""
    gdb("python seen = []; gdb.events.stop.connect(lambda e: seen.extend(e.breakpoints))")
    assert stop(gdb, "vm break factorial", "enable count 2 1", "run") == "call factorial 5"
    assert stop(gdb, "continue") == "call factorial 4"
    assert gdb("python print([(each.number, each.hit_count) for each in seen])") == (
        "[(1, 2), (1, 2)]\n"
    )
    assert "(hit 2 times)" in gdb("vm break") and "exited normally" in gdb("continue")


def test_gdb_manages_the_breakpoints(gdb):
    assert stop(gdb, "vm break main", "run") == "call main"
    gdb("vm break factorial", "vm break Shop.price", "ignore 2 2")
    assert stop(gdb, "continue") == "call factorial 3"
    assert "already hit 3 times" in gdb("info breakpoints")
    assert stop(gdb, "delete 2", "continue").startswith("call Shop.price <__main__.Shop")


def test_a_call_number_from_a_trace_is_reached_with_nothing_recorded(gdb):
    gdb("vm trace on", "vm break total", "run")
    events = gdb.json("vm trace -event call -procedure dive")["events"]
    gdb("vm trace off", "delete", f"vm break -call {events[1]['call']}")
    assert stop(gdb, "run") == "call dive 1"
    assert gdb.json("vm trace")["events"] == []


def test_a_breakpoint_on_failures(gdb):
    assert stop(gdb, "vm break -event fail dive", "run") == "fail dive 0"
    assert stop(gdb, "continue") == "fail dive 1"


def test_step_visits_every_event(gdb):
    gdb("vm break catcher", "run")
    assert [stop(gdb, "vm step") for _ in range(9)] == [
        *(f"call dive {n}" for n in (2, 1, 0)),
        *(f"fail dive {n}" for n in (0, 1, 2)),
        "call factorial 1",
        "proceed factorial 1",
        "proceed catcher",
    ]


def test_next_and_finish_under_recursion(gdb):
    gdb(f"vm break factorial {when('n', 4)}", "run", "delete")
    assert stop(gdb, "vm step") == "call factorial 3"
    assert stop(gdb, "vm next") == "proceed factorial 3"
    assert stop(gdb, "vm finish") == "proceed factorial 4"
    assert stop(gdb, "vm next") == "proceed factorial 5"
    assert stop(gdb, "vm next") == "call catcher"
    assert stop(gdb, "vm next") == "proceed catcher"


def test_next_and_finish_under_an_exception(gdb):
    gdb("vm break dive", "run", "continue", "delete")
    assert stop(gdb, "vm next") == "fail dive 1"
    assert stop(gdb, "vm finish") == "fail dive 2"
    assert stop(gdb, "vm finish") == "proceed catcher"


def test_finish_runs_out_of_the_selected_frame(gdb):
    gdb(f"vm break dive {when('n', 0)}", "run", "delete")
    assert stop(gdb, "vm up 2", "vm finish") == "fail dive 2"


def test_finish_in_a_generator_runs_to_its_yield(gdb):
    gdb("vm break squares", "run", "continue", "delete")
    assert stop(gdb, "vm finish") == "proceed squares 3"
    assert variables(gdb.json("vm locals"))["number"] == "1"
    assert gdb.json("vm check")["problems"] == []


def test_a_call_shows_its_cells_and_free_variables(gdb):
    gdb("vm break inner", "run")
    assert variables(gdb.json("vm locals")) == {"third": "3", "first": "1", "second": "2"}


def test_a_watch_on_a_local_ends_with_its_frame(gdb):
    gdb("vm break total", "run", "vm watch result")
    changes = [re.search("New value = (.*)", gdb("continue"))[1] for _ in range(4)]
    assert changes == ["1000", "1001", "1003", "1008"]
    printed = gdb("continue")
    assert "the frame of result has ended" in printed and "proceed total" in printed
    assert "exited normally" in gdb("continue")


def test_recorders_are_switched_at_any_stop(gdb):
    gdb("vm break catcher", "vm break closures", "run", "vm profile on", "continue")
    gdb("vm profile off", "vm break Shop.price", "continue")
    counted = {name: count for name, count in calls(gdb.json("vm profile")).items() if count}
    assert counted == {"dive": 3, "factorial": 1, "total": 1, "squares": 4, "closures": 1}


def test_stepping_stays_in_its_thread(tmp_path):
    with Hooked(tmp_path, "variety.py", "threads") as gdb:
        gdb("vm break everything", "run", "delete")
        thread = gdb("print $_thread").split()[-1]
        assert stop(gdb, "vm step") == "call recurse 5"
        assert stop(gdb, "vm up", "vm finish") == "proceed everything"
        assert gdb("print $_thread").split()[-1] == thread
