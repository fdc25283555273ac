"""Threads, and the engines of engine_create/3."""

import pytest
from heap.helpers import found_after
from support import cores
from swipl.session import started

STATES = {
    "engine 4": ("running", "oracle:here/1"),
    "main": ("waiting for an engine", "engine_next/2"),
    "worker": ("running", "thread_get_message/1"),
    "guest": ("suspended", "'$c_call_prolog'/0"),
}


@pytest.fixture(scope="module")
def gdb(prolog, tmp_path_factory):
    with started(prolog, tmp_path_factory.mktemp("engines"), "heap.pl", "engines") as gdb:
        yield gdb


def test_each_is_listed_live_and_in_a_dump(gdb, tmp_path):
    dumped = cores.engines(cores.report(gdb.core(tmp_path / "core")))
    assert {e["name"]: (e["state"], e["frames"][0]["procedure"]) for e in dumped} == STATES
    listed = gdb.json("vm engines")["engines"]
    assert [(e["name"], e["state"]) for e in listed] == [(n, s[0]) for n, s in STATES.items()]
    guest, main, worker, suspended = (engine["thread"] for engine in listed)
    assert guest == main == 1 and worker > 1 and suspended is None


def test_gdbs_backtrace_has_the_guest_and_then_its_host(gdb):
    lines = [line.split()[1] for line in gdb("bt").splitlines() if line.startswith("[vm]")]
    assert lines[:5] == [
        "oracle:here/1",
        "'<meta-call>'/1",
        "call/1",
        "'$c_call_prolog'/0",
        "engine_next/2",
    ]


def test_a_suspended_engine_keeps_its_choice_points(gdb):
    gdb("vm engine 3")
    assert gdb.json("vm choices")["choices"][0]["procedure"] == "guest/1"
    assert gdb.json("vm bt -full -choice 0")["frames"][0]["slots"][1]["value"] == "guest(1,2)"
    gdb("vm engine 0")


@pytest.mark.parametrize("name, engine", [("asked", 0), ("worker", 2), ("guest", 3)])
def test_the_census_covers_every_engine(gdb, name, engine):
    (found,) = gdb.json(f"vm heap {name}/2")["objects"]
    assert found["value"] == f"{name}(1,2)"
    assert gdb.json(f"vm why {found['address']}")["root"].endswith(f"in engine {engine}")
    damage = ("long", f"{found['address']} + 8", 0x4141)
    assert f"[1] of the {name}/2 at {found['address']} has 0x4141" in found_after(gdb, damage)
