"""The census, against statistics/2 and against what the collector then leaves."""

import pytest
from heap.helpers import address_of, by_type, found_after
from support.debugger import Gdb
from swipl.session import started

LONG = "unsigned long"


@pytest.fixture(scope="module")
def gdb(prolog, tmp_path_factory):
    with started(prolog, tmp_path_factory.mktemp("heap"), "heap.pl") as gdb:
        gdb("vm frame 1")
        yield gdb


def live(census):
    """A reference into a dead compound leaves a cell behind, which is only then an object."""
    rows = by_type(census).values()
    counts = {row["type"]: row["count"] - row["garbage_count"] for row in rows}
    return {name: count for name, count in counts.items() if count and name != "variable"}


def word_at(gdb, address):
    return int(gdb(f"output/u *({LONG} *){address}"))


def test_paths_are_in_the_words_of_vm_print(gdb):
    for path in ("A1[1]", "A1[500][3]", "A3.big", 'A3["the ratio"]', "A5[1]", "settings"):
        assert gdb.json(f"vm why {path}")["expression"] == path
    assert gdb.json("vm why settings")["root"] == "a global variable"
    assert gdb.json("vm why A4.shade")["expression"] == "A4<its attributes>[2]"
    assert gdb.json("vm heap -retained")["owners"][0]["retained_count"] == 4000


@pytest.mark.parametrize(
    "name, root",
    [
        ("ahead", "a variable of frame 3 (last_branch/0 at heap.pl"),
        ("newer", "only choice point 1 (branches/1 at heap.pl"),
        ("later", "only choice point 1 (branches/1 at heap.pl"),
        ("older", "only choice point 2 (branches/1 at heap.pl"),
        ("before", "in entry 0 of the trail"),
    ],
)
def test_what_keeps_a_term(gdb, name, root):
    (found,) = gdb.json(f"vm heap {name}/2")["objects"]
    assert found["value"] == f"{name}(1,2)"
    assert root in gdb.json(f"vm why {found['address']}")["root"]


def test_seeded_faults(gdb):
    point, text = address_of(gdb, "A1[7]"), address_of(gdb, "A1[7][3]")
    number, string = word_at(gdb, point + 16), word_at(gdb, point + 24)
    reference = (number | 7) - (address_of(gdb, "A1[7][2]") - point - 8 << 5)
    for change, complaint in [
        ((point + 8, 0x4141), "has 0x4141, which is no term; that is A1[7]"),
        ((point + 8, 0xFFFFFF05), "has the atom 0xffffff05, which was freed"),
        ((point + 16, number + (1 << 50)), "outside the global stack"),
        ((point + 16, number + (2000 * 104 << 5)), "above the top of the global stack"),
        ((point + 16, string - 2), "has the tag of another kind of term"),
        ((point + 16, number + 256), "into the middle of the float"),
        ((point + 8, reference), "is in a loop of references"),
        ((point, word_at(gdb, point) | 32), "which is no term, functor or matching header"),
        ((text, word_at(gdb, text) + (5 << 10)), "which is no term, functor or matching header"),
        ((address_of(gdb, "A1"), word_at(gdb, point)), "has room for only"),
    ]:
        assert complaint in found_after(gdb, (LONG, *change)), complaint
    assert found_after(gdb) == ""


def test_bytes_and_garbage_are_the_runtimes_live_and_in_a_core(gdb, prolog, tmp_path):
    census = gdb.json("vm heap -all")
    assert census["complete"] and census["garbage_is_certain"] and census["notes"] == []
    assert census["bytes"] == int(gdb.json("vm print V6")["value"])
    assert live(census)["point/3"] == 1000 and by_type(census)["point/3"]["count"] == 1300
    assert {"dead/2", "skipped/2", "pair/2", "inner/2"} <= set(by_type(census)) - set(live(census))
    with Gdb(prolog, gdb.core(tmp_path / "core")) as dead:
        assert {**dead.json("vm heap -all"), "notes": []} == census
    assert "name=collected" in gdb("continue")
    collected = gdb.json("vm heap -all")
    assert live(collected) == live(census) and collected["garbage_bytes"] == 0
