"""Each system thread is an engine, with its own frames and handlers."""

import pytest
from ocaml.oracle import callstacks, procedures, rows
from support.debugger import Gdb

THREADS = ("-I", "+threads", "unix.cmxa", "threads.cmxa")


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
