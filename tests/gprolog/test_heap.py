"""The global stack, against statistics/2 and terms of known sizes."""

import re

import pytest
from gprolog.helpers import address_of as place_of
from gprolog.helpers import stopped, stripped_copy
from heap.helpers import address_of, by_type, checked_while_stepping, found_after
from support import LAUNCHER, run
from support.debugger import Gdb

BANK_BYTES = 264 * 8  # statistics/2 counts the registers too
LIST, STRUCTURE, ATOM, FLOAT, NO_TAG = 1, 2, 3, 4, 6


@pytest.fixture(scope="module")
def program(build):
    return build("holders", prepared=False)


@pytest.fixture(scope="module")
def gdb(program):
    with stopped(program, at=place_of(program, "X0_stop__a1")) as gdb:
        gdb("vm frame 1")
        yield gdb


def root_of(gdb, kind):
    return gdb.json(f"vm why {gdb.json(f'vm heap {kind}')['objects'][0]['address']}")["root"]


def test_bytes_are_prologs_own_count(gdb):
    census, used = gdb.json("vm heap"), int(re.search(r"used\((\d+)", gdb.printed)[1])
    message = 2 * 8  # used/1, made after the count
    assert census["complete"] and census["notes"] == []
    assert census["bytes"] + BANK_BYTES == used + message


def test_live_is_told_from_garbage(gdb):
    rows = by_type(gdb.json("vm heap"))
    live = {"mine": 30, "offered": 20, "waiting": 10, "bound": 5, "replaced": 4, "unlinked": 3}
    for name, count in live.items():
        row = rows[f"{name}/2"]
        assert (row["count"], row["bytes"], row["garbage_bytes"]) == (count, count * 24, 0)
    assert (rows["junk/3"]["count"], rows["junk/3"]["garbage_bytes"]) == (100, 3200)
    assert (rows["float"]["count"], rows["float"]["garbage_bytes"]) == (102, 808)
    assert (rows["FD variable"]["count"], rows["FD variable"]["garbage_bytes"]) == (1, 0)


def test_a_core_and_a_stripped_program_give_the_same(gdb, program, tmp_path):
    census, core = gdb.json("vm heap"), gdb.core(tmp_path / "core")
    with Gdb(stripped_copy(program), core) as dead:
        assert dead.json("vm heap") == census
    assert re.search(r"100 +3200 .* junk/3", run(LAUNCHER, "dump", "--heap", program, core).stdout)


def test_each_kind_of_root_is_named(gdb):
    path = gdb.json("vm why Mine[8]")
    assert path["expression"] == "Mine[8]"
    assert path["root"] == "a variable of frame 1 (main/0 at holders.pl:18)"
    assert root_of(gdb, "offered/2").startswith("a variable of choice point 2 (offer/1 at holders")
    assert re.search(r"\(waits/0 .*only choice point 1 \(offer/1", root_of(gdb, "waiting/2"))
    for kind in ("replaced/2", "unlinked/2"):
        assert re.search(r"of the trail, .* to choice point 0 \(offer/1\)", root_of(gdb, kind))
    assert root_of(gdb, "linked/2") == "a global variable"
    assert gdb.json("vm why grid[1]")["expression"] == "grid[1]"
    assert "it is garbage" in gdb(f"vm why {gdb.json('vm heap junk/3')['objects'][0]['address']}")


def test_seeded_faults(gdb):
    row, other, cell = (address_of(gdb, path) for path in ("Mine[3]", "Mine[9]", "Mine"))
    top = int(gdb("output/x $r15"), 16)
    for word, expected in (
        (row + NO_TAG, "has a tag of no kind"),
        (8, "is 0x8, which is a reference to no cell"),
        (top + 64 + STRUCTURE, "points above H"),
        (top + LIST, "points above H"),
        (top + 64, "points above H"),
        (4096 + FLOAT, "points outside the global stack"),
        ((1 << 40) + ATOM, "is an atom that does not exist"),
        (other + 8 + LIST, f"into the middle of the mine/2 at {other:#x}"),
        (other + 8 + STRUCTURE, f"into the middle of the mine/2 at {other:#x}"),
        (cell + 8 + LIST, f"into the middle of the list cell at {cell:#x}"),
        (other + LIST, "of another kind than its tag"),
    ):
        said = found_after(gdb, ("long", row + 16, word))
        assert said.startswith(f"[2] of the mine/2 at {row:#x}") and expected in said
        assert "that is Mine[3], where Mine is a variable" in said and "|" not in said
    assert "a structure with a bad functor" in found_after(gdb, ("long", row, 1 << 40))
    loop = ("long", row + 8, row + 16), ("long", row + 16, row + 8)
    assert "is in a loop of references" in found_after(gdb, *loop)
    assert found_after(gdb) == ""


def test_no_false_alarm_at_random_stops(build):
    program = build("churn")
    with stopped(program, at=place_of(program, "X0_lap__a0")) as gdb:
        gdb("break Pl_Copy_Term", "break Pl_Copy_Contiguous_Term", "break Pl_Acyclic_Term_1")
        gdb("break Pl_Untrail", "break Pl_Unify_Structure_Tagged", "break Pl_Unify_Void")
        found = checked_while_stepping(gdb, 120, 40)
    assert found["alarms"] == []
    assert any(note.startswith("the program is in C code") for note in found["notes"])
