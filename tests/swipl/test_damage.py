"""Damage is reported where it is, and nothing beyond it is shown."""

import re
from contextlib import contextmanager

import pytest
from support import cores
from swipl.session import arguments, environment, started

DEPTH = 300
# Past the first frames `vm check` skims, so each fault is put both before and after that.
PLACES = [5, 200]
PARENT, CLAUSE, PREDICATE, FLAGS, FIRST_ARGUMENT = 8, 16, 24, 56, 64
GLOBAL_TOP, FRAME, ALTERNATIVE = 24, 40, 56


@pytest.fixture(scope="module")
def gdb(prolog, tmp_path_factory):
    goal = f"'deep(exited,{DEPTH})'"
    with started(prolog, tmp_path_factory.mktemp("damage"), "deep.pl", goal) as gdb:
        gdb.frames = [int(f["address"], 16) for f in gdb.json("vm bt -all")["frames"]]
        gdb.choices = [int(c["address"], 16) for c in gdb.json("vm choices -all")["choices"]]
        yield gdb


@contextmanager
def changed(gdb, address, value):
    place = f"*(long *){address}"
    assert gdb(f"set $kept = {place}", f"set {place} = {value}") == ""
    try:
        yield
    finally:
        gdb(f"set {place} = $kept")


def complaint(document):
    return " | ".join(problem["message"] for problem in document["problems"])


def test_all_of_a_sound_stack_is_checked(gdb):
    result = gdb.json("vm check")
    assert result["problems"] == result["notes"] == []
    assert result["checked"]["choices"] >= len(gdb.choices) > DEPTH
    assert result["checked"]["frames"] >= len(gdb.frames) + 2 * DEPTH


@pytest.mark.parametrize("index", PLACES)
@pytest.mark.parametrize(
    "member, value, shown, words",
    [
        (PARENT, "{itself}", 1, "which is no older part of the local stack"),
        (PARENT, "0x4141414141414140", 1, "which is no older part of the local stack"),
        (PARENT, "$kept - 8", 1, "which lacks the magic number of a frame"),
        (PARENT, "0", 0, "has no parent, and begins no query"),
        (0, "$kept + 4", 1, "returns to no instruction"),
        (0, "{itself}", 1, "returns to no instruction"),
        (0, "0", 1, "returns to no instruction"),
        (0, "{foreign_return}", 1, "returns into another clause"),
        (CLAUSE, "{itself} + 8", 0, "names no clause"),
        (CLAUSE, "{other_clause}", 0, "names a clause of another predicate"),
        (PREDICATE, "{other_predicate}", 0, "names a clause of another predicate"),
        (PREDICATE, "{itself}", 0, "names no predicate"),
        (PREDICATE, "0x41414140", 0, "names a predicate or clause that is unreadable"),
        (0, "0x41414140", 1, "returns into unreadable memory"),
        (FLAGS, "0", 0, "lacks the magic number of a frame"),
    ],
)
def test_a_bad_frame_ends_the_backtrace(gdb, index, member, value, shown, words):
    other = gdb.frames[DEPTH + 2]
    value = value.format(
        itself=gdb.frames[index],
        foreign_return=f"*(long *){other}",
        other_clause=f"*(long *){other + CLAUSE}",
        other_predicate=f"*(long *){other + PREDICATE}",
    )
    with changed(gdb, gdb.frames[index] + member, value):
        listing, check = gdb.json("vm bt -all"), gdb.json("vm check")
    assert len(listing["frames"]) == index + shown
    assert words in complaint(listing) and words in complaint(check)


@pytest.mark.parametrize("index", PLACES)
@pytest.mark.parametrize(
    "member, value, shown, words",
    [
        (0, "9", 0, "has no type of choice point"),
        (PARENT, "{itself}", 1, "which is no older part of the local stack"),
        (PARENT, "0", 0, "has no parent, and begins no query"),
        (FRAME, "$kept + 8", 0, "belongs to no frame"),
        (ALTERNATIVE, "0", 0, "names no clause"),
        (ALTERNATIVE, "{other_clause}", 0, "names a clause of another predicate"),
    ],
)
def test_a_bad_choice_point_ends_the_listing(gdb, index, member, value, shown, words):
    other_clause = f"*(long *){gdb.frames[DEPTH + 2] + CLAUSE}"
    value = value.format(itself=gdb.choices[index], other_clause=other_clause)
    with changed(gdb, gdb.choices[index] + member, value):
        listing, check = gdb.json("vm choices -all"), gdb.json("vm check")
    assert len(listing["choices"]) == index + shown
    assert words in complaint(listing) and words in complaint(check)


@pytest.mark.parametrize("index", PLACES)
def test_bad_words_are_found_in_frames_that_only_a_choice_point_keeps(gdb, index):
    owner = int(gdb(f"output/d *(long *){gdb.choices[index] + FRAME}"))
    for frame in (gdb.frames[index], owner):
        with changed(gdb, frame + FIRST_ARGUMENT, "0x414141414141410e"):
            assert "has 0x414141414141410e in A1, which is no term" in complaint(
                gdb.json("vm check")
            )
    with changed(gdb, gdb.frames[index] + FIRST_ARGUMENT, "0x414141414141410e"):
        assert "A1 = <invalid term 0x414141414141410e>" in gdb(f"vm frame {index}")
    with changed(gdb, gdb.choices[index] + GLOBAL_TOP, 64):
        assert "outside zone global" in complaint(gdb.json("vm check"))


def test_a_bad_trail_entry_is_found(gdb):
    for entry in (gdb.json("vm stack -all trail")["frames"][index] for index in PLACES):
        with changed(gdb, entry["address"], 64):
            assert "points outside the stacks" in complaint(gdb.json("vm check"))


def test_a_crash_in_foreign_code_from_the_kernels_core(prolog, tmp_path):
    command = [prolog, *arguments("deep.pl", "fault(why)")]
    core = cores.crash_core(tmp_path, *command, env=environment(prolog, tmp_path))
    main = cores.engines(cores.report(core))[0]
    wanted = ["oracle:crash/1", "oracle:via_c/1", "oracle:through_c/1", "fault/1"]
    assert [name for name in cores.names(main["frames"]) if name in wanted] == wanted
    assert "colour/1" in cores.names(main["choices"])
    text = cores.dump(core).stdout
    assert re.search(r"crash .*foreign.c.*oracle:crash/1.* via_c .*oracle:via_c/1", text, re.S)
    with cores.Gdb(prolog, core) as gdb:
        assert gdb.json("vm print A1")["value"] == "why-red"
        assert gdb.json("vm heap")["garbage_is_certain"]
