"""The example machine's heap, from its description alone."""

import json
import re

import pytest
from heap.helpers import PROGRAMS, address_of, by_type, checked_while_stepping, found_after
from support import run
from support.examples import stopped, textbook, twostack

KINDS = "string list table set function closure upvalue native".split()
SCRIPT = PROGRAMS / "owners.lisp"


@pytest.fixture(scope="module", params=[False, True], ids=["boxed", "tagged"])
def gdb(request):
    with stopped(textbook(tagged=request.param), SCRIPT) as gdb:
        yield gdb


def own_list(gdb):
    """Each object's kind by its address, from the debug info."""
    found, node = {}, "vm.objects"
    while (address := int(gdb(f"output (long){node}"))) != 0:
        found[address] = KINDS[int(gdb(f"output (int)((object *){address})->kind"))]
        node = f"((object *){address})->next"
    return found


def test_the_census_is_the_machines_list(gdb):
    kinds = list(own_list(gdb).values())
    census = gdb.json("vm heap")
    assert census["complete"] and census["garbage_is_certain"]
    counts = {name: row["count"] for name, row in by_type(census).items()}
    assert counts == {kind: kinds.count(kind) for kind in set(kinds)}


def test_garbage_is_what_the_collector_then_frees():
    with stopped(textbook(), SCRIPT) as gdb:
        listed = [each for kind in KINDS for each in gdb.json(f"vm heap {kind}")["objects"]]
        gdb("set var next_collection = 0", "call collect_if_due()")
        assert {int(each["address"], 16) for each in listed if each["live"]} == set(own_list(gdb))
    assert sum(not each["live"] for each in listed) >= 2


def test_paths_referrers_and_addresses(gdb):
    inner = address_of(gdb, "shelf.rows[0]")
    assert gdb.json(f"vm why {inner + 8}")["expression"] == "shelf.rows[0]"
    assert gdb.json("vm why shelf.also")["expression"] == "shared"
    assert gdb.json("vm why getter.secret")["expression"] == "getter.secret"
    held = gdb.json("vm referrers shared")
    assert {each["step"] for each in held["objects"]} == {".shared", ".also", "[1]"}
    assert [(each["step"], each["root"]) for each in held["roots"]] == [("shared", "a global")]
    assert gdb.json("vm referrers -limit 1 shared")["omitted"] == 2
    assert gdb(f"vm where {inner + 8}").startswith(f"8 bytes into the list at {inner:#x}, of ")
    assert gdb.json(f"vm where {inner}")["object"]["value"] == "[4.0]"


def test_what_is_shared_is_retained_by_neither(gdb):
    found = gdb.json("vm heap -retained shelf")
    assert found["object"]["retained_count"] == 3
    assert [each["path"] for each in found["owners"]] == ["shelf.rows, where shelf is a global"]


def test_seeded_faults(gdb):
    rows, shared = address_of(gdb, "shelf.rows"), address_of(gdb, "shared")
    cell = gdb.json("vm print shelf.rows[1]")["address"]
    said = found_after(gdb, ("long", cell, f"*(long *){cell} + 8"))
    assert said == (
        f"[1] of the list at {rows:#x} points to {shared + 8:#x}, into the middle of the list at "
        f"{shared:#x}; that is shelf.rows, where shelf is a global"
    )
    assert "has a header of no known kind" in found_after(gdb, ("int", rows, 99))
    before = next(a for a in own_list(gdb) if gdb(f"output *(long *)({a} + 8)") == str(rows))
    unlinked = ("long", before + 8, f"*(long *)({rows} + 8)")
    assert re.match(r"\.rows of the table .* it was freed", found_after(gdb, unlinked))
    assert found_after(gdb) == ""


@pytest.mark.parametrize(
    "command, complaint",
    [
        ("vm why shared[0]", "shared[0] is 1.0, which is no object of the heap."),
        ("vm why 8", "0x8 is in no object of the heap."),
        ("vm why", "Argument required"),
        ("vm heap nonesuch", "No object has the type nonesuch."),
        ("vm heap -retained -save x", "-retained cannot be combined with -save."),
        ("vm heap -save /no/such/folder/x", "Cannot write /no/such/folder/x"),
        (f"vm heap -compare {SCRIPT}", "is not JSON"),
    ],
)
def test_bad_input(gdb, command, complaint):
    assert complaint in gdb(command)


def test_a_saved_census_shows_what_grew(tmp_path):
    saved, copy = tmp_path / "a é.json", tmp_path / "copy.json"
    with stopped(textbook(), SCRIPT) as gdb:
        assert gdb(f'vm heap -save "{saved}"') == f"Wrote {saved}.\n"
        gdb("continue")
        grown = gdb.json(f'vm heap -compare "{saved}"')
        copy.write_text(saved.read_text(), encoding="utf-16", newline="\r\n")
        assert gdb.json(f"vm heap -compare {copy}") == grown
        assert "+2 objects" in gdb(f"vm heap -compare {copy}")
        copy.write_text(json.dumps({"types": 1}))
        assert "holds no census" in gdb(f"vm heap -compare {copy}")
    assert [(row["type"], row["count_change"]) for row in grown["types"]] == [("list", 2)]


def test_a_snapshot_is_in_the_order_that_devtools_reads(gdb, tmp_path):
    gdb(f"vm heap -snapshot {tmp_path}/heap.heapsnapshot")
    written = json.loads((tmp_path / "heap.heapsnapshot").read_text())
    assert list(written) == ["schema", "snapshot", "nodes", "edges", "locations", "strings"]
    assert sum(written["nodes"][3::6]) == gdb.json("vm heap")["bytes"]
    assert sum(written["nodes"][4::6]) == written["snapshot"]["edge_count"]
    assert len(written["edges"]) == 3 * written["snapshot"]["edge_count"]
    assert "rows" in written["strings"] and "<unnamed>" not in written["strings"]


def test_pictures(gdb, tmp_path):
    for option, labels in (("why", [".rows", "[0]", "a global"]), ("object", ["[0]", "[4.0]"])):
        gdb(f"vm graph -{option} shelf.rows[0] {tmp_path}/heap.dot")
        drawn = run("dot", "-Tplain", tmp_path / "heap.dot").stdout
        assert all(label in drawn for label in labels)


def test_no_false_alarm_while_it_collects():
    with stopped(textbook("-O2"), SCRIPT) as gdb:
        gdb("delete", "break free", "break realloc", "break calloc")
        assert checked_while_stepping(gdb, 80, 60)["alarms"] == []


def test_garbage_is_not_claimed_unless_the_description_vouches_for_it():
    with stopped(textbook(edits=(("VMG_NO_OTHER_REFERENCES,", ""),)), SCRIPT) as gdb:
        printed = gdb("vm heap")
    assert "not reached" in printed and "garbage" not in printed.lower()


def test_a_runtime_without_a_heap_says_so():
    with stopped(twostack(), at="main") as gdb:
        assert gdb("vm heap") == "Runtime twostack does not describe its heap.\n"
