"""Each system thread is an engine, with its own frames and handlers."""

import pytest
from ocaml.oracle import THREADS, callstacks, procedures, rows
from support.debugger import Gdb


def views(gdb):
    """Each engine's frames, and how many of its handlers are in workers.ml, by its name."""
    found = {}
    for engine in gdb.json("vm engines")["engines"]:
        gdb(f"vm engine {engine['index']}")
        assert gdb.json("vm check")["problems"] == []
        handlers = procedures(gdb.json("vm choices -all"), "choices")
        own = sum(name.startswith("Workers") for name in handlers)
        found[engine["name"]] = rows(gdb.json("vm bt -all")), own
    return found


@pytest.mark.parametrize("strip", [False, True])
def test_each_thread_live_and_from_a_core(build, stripped, strip, tmp_path):
    program = build("workers.ml", *THREADS)
    program = stripped(program) if strip else program
    with Gdb(program) as gdb:
        shallow, deep, main = callstacks(gdb("break stopped", "run"))
        expected = {"Thread.id 0": (main, 1), "Thread.id 1": (shallow, 2), "Thread.id 3": (deep, 4)}
        assert views(gdb) == expected
        core = gdb.core(tmp_path / "core")
    with Gdb(program, core) as gdb:
        assert views(gdb) == expected


@pytest.mark.parametrize("policy", [0, 1, 2])
def test_a_compaction_hides_the_slots_of_every_thread(build, policy):
    with Gdb(build("runtime.ml", *THREADS), env={"OCAMLRUNPARAM": f"a={policy}"}) as gdb:
        gdb("break caml_compact_heap", "run", "vm engine 1")
        assert '"hh"' in held(gdb)
        gdb("break caml_final_invert_finalisable_values", "continue", "vm engine 1")
        assert held(gdb) == {"<being compacted>"}
        checked = gdb.json("vm check")
        assert checked["problems"] == [] and "were not checked" in checked["notes"][0]
        gdb("break caml_shrink_mark_stack", "continue", "vm engine 1")
        assert '"hh"' in held(gdb)


def held(gdb):
    slots = [slot for frame in gdb.json("vm bt -full -all")["frames"] for slot in frame["slots"]]
    return {slot["value"] for slot in slots if slot["name"] != "return"}


def main_thread(gdb):
    return gdb.json("vm engines")["engines"][0]["thread"]


def test_the_main_engine_is_tied_to_its_thread_on_a_signal_stack(build):
    with Gdb(build("workers.ml", *THREADS)) as gdb:
        gdb("break stopped", "run", "break sigaction", "signal SIGSEGV")
        assert "signal handler called" in gdb("bt -no-filters")
        gdb("thread 2")
        assert main_thread(gdb) == 1


def test_the_main_engine_is_tied_by_its_stack_when_glibc_does_not_tell(build):
    with Gdb(build("workers.ml", *THREADS)) as gdb:
        gdb("break stopped", "run", "thread 2")
        assert gdb("set *(long *) &__nptl_rtld_global = 0") == ""
        assert main_thread(gdb) == 1
