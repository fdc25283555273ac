"""OCaml 5's domains and continuations in the heap, and in `vm tasks`."""

import pytest
from heap.helpers import by_type, checked_while_stepping
from ocaml import compilers
from ocaml.compilers import SMALL, stripped_copy
from ocaml.oracle import THREADS, callstacks, rows
from ocaml.test_heap import test_the_globals_of_a_plugin_are_roots  # noqa: F401
from support.debugger import Gdb


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return compilers.builder("5.3+fp", tmp_path_factory)


@pytest.fixture(scope="module")
def gdb(build):
    with Gdb(stripped_copy(build("fibers.ml", *THREADS, prepared=False)), env=SMALL) as gdb:
        gdb.printed = gdb("break stopped", "run")
        yield gdb


def path_to(gdb, text):
    strings = gdb.json("vm heap -all string")["objects"]
    (address,) = [each["address"] for each in strings if each["value"] == f'"{text}"']
    return gdb.json(f"vm why {address}")


def test_a_suspended_fiber_holds_its_frames_values(gdb):
    assert gdb.json("vm check -heap")["problems"] == []
    census = gdb.json("vm heap -all")
    continuations = by_type(census)["continuation"]
    assert census["complete"] and continuations["count"] - continuations["garbage_count"] == 3
    assert path_to(gdb, "yyy")["expression"].startswith("Fibers[3][0][0]<s")
    # Its domain has ended, and left its pools to the others.
    assert path_to(gdb, "oo")["expression"].endswith(" in Fibers.descend>")
    assert "(Fibers.descend at fibers.ml" in path_to(gdb, "mm")["root"]


def test_continuations_are_tasks_with_printexcs_frames(gdb):
    tasks = gdb.json("vm tasks -all")["tasks"]
    assert [task["state"] for task in tasks] == ["suspended"] * 3
    for task in tasks:
        assert rows({"problems": [], **task}) in callstacks(gdb.printed)


def test_no_false_alarm_while_domains_come_and_go(build):
    program = build("churn_in_domains.ml", prepared=False, more=("churn.ml",))
    with Gdb(stripped_copy(program), env={"OCAMLRUNPARAM": "s=32k,d=4"}) as gdb:
        gdb("break caml_teardown_shared_heap", "run", "continue 3", "delete")
        gdb("break caml_make_vect", "break caml_alloc_stack")
        gdb("break caml_sweep", "break caml_teardown_shared_heap", "break caml_init_shared_heap")
        gdb("continue")
        assert checked_while_stepping(gdb, 12, 12)["alarms"] == []


def test_pools_adopted_from_a_domain_that_ended_are_counted(build):
    with Gdb(
        build("adopted.ml", *THREADS, prepared=False, more=("heap_stubs.c",)), env=SMALL
    ) as gdb:
        gdb("break stopped", "run")
        census = gdb.json("vm heap -all")
    row = by_type(census)["block (tag 0, size 23)"]
    assert census["complete"] and (row["count"], row["garbage_count"]) == (20, 10)
