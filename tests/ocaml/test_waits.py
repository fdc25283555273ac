"""Who holds the runtime lock, and who waits for whom. tests/matrix runs these on each release."""

import json

from ocaml.compilers import SMALL, SMALL_STACKS, stripped_copy
from ocaml.oracle import THREADS, printed_rows
from support import LAUNCHER, run
from support.debugger import Gdb


def summary(document, printed):
    """In the names that the program gave its threads."""
    names = {"0": "main", **{number: name for name, number in printed_rows(printed, "thread")}}
    objects = {address: name for name, address in printed_rows(printed, "address")}

    def name(actor):
        return actor and names[actor["name"].split()[-1]]

    waits = {
        name(wait["waiter"]): (wait["kind"], objects.get(wait["object"]), name(wait["owner"]))
        for wait in document["waits"]
    }
    holders = [name(lock["holder"]) for lock in document["runtime_locks"]]
    return waits, holders, len(document["deadlocks"])


def test_waits_owners_and_a_deadlock_live_and_in_a_core(build, tmp_path):
    program = stripped_copy(build("locks.ml", *THREADS, prepared=False, more=("heap_stubs.c",)))
    blocked = {
        "left": ("Mutex", "second", "right"),
        "right": ("Mutex", "first", "left"),
        "behind": ("Mutex", "first", "left"),
        "sleeper": ("Condition", "never", None),
        "joiner": ("Thread.join", None, "left"),
    }
    expected = {**blocked, "spinner": ("runtime lock", None, "main")}, ["main"], 1
    with Gdb(program, env=SMALL) as gdb:
        printed = gdb(SMALL_STACKS, "break stopped", "run")
        assert summary(gdb.json("vm engines"), printed) == expected
        assert "Deadlock, in a cycle of 2" in gdb("vm tasks")
        core = gdb.core(tmp_path / "core")
        # The main thread lets go, and stays the last to have run OCaml.
        gdb("continue")
        assert summary(gdb.json("vm engines"), printed) == (blocked, [], 1)
    dumped = json.loads(run(LAUNCHER, "dump", "--json", program, core, check=False).stdout)
    assert summary(dumped["runtimes"][0], printed) == expected
