"""Scribbled memory gives the frames up to the damage, and then says what and where it is."""

import random

import pytest
from ocaml.oracle import ENTRY, messages, procedures
from support.debugger import Gdb


@pytest.fixture
def gdb(build):
    with Gdb(build("calls.ml", name="données/café.ml")) as session:
        session("break stopped", "run")
        yield session


def address(record):
    return int(record["address"], 16)


def frame_of(gdb, procedure):
    frames = gdb.json("vm bt -full -all")["frames"]
    return next(frame for frame in frames if frame["procedure"] == procedure)


def test_a_bad_return_address(gdb):
    slot = address(frame_of(gdb, "Café.guarded")) - 8
    gdb(f"set *(long *) {slot} = 0x4141414141")
    document = gdb.json("vm bt -all")
    assert procedures(document)[-1] == "Café.Inner.(+!)"
    assert "0x4141414141 is in no frame table" in messages(document)
    assert address(document["problems"][0]) == slot


@pytest.mark.parametrize("link", ["0", "16", "{entry}", "{entry} + 512"])
def test_a_bad_link_behind_an_entry_from_c(gdb, link):
    entry = address(frame_of(gdb, ENTRY))
    gdb(f"set *(long *) {entry + 16} = {link.format(entry=entry)}")
    document = gdb.json("vm bt -all")
    assert procedures(document)[-2:] == ["Café.bounce'", ENTRY]
    assert address(document["problems"][0]) == entry + 16


def test_a_smashed_c_stack_gives_a_marked_guess(gdb):
    expected = procedures(gdb.json("vm bt -all"))
    gdb("set *(long *) $sp = 0")
    document = gdb.json("vm bt -all")
    assert procedures(document) == expected
    assert all(frame["guess"] for frame in document["frames"])


@pytest.mark.parametrize(
    "word, scribble, complaint",
    [
        (0, "{handler}", "not further up"),
        (0, "0", "misses"),
        (1, "&stopped", "not OCaml code"),
        (1, "&caml_program", "outside the function"),
    ],
)
def test_a_bad_handler(gdb, word, scribble, complaint):
    handler = address(gdb.json("vm choices")["choices"][1])
    gdb(f"set *(long *) {handler + 8 * word} = (long) {scribble.format(handler=handler)}")
    assert complaint in messages(gdb.json("vm check"))


@pytest.mark.parametrize(
    "scribble, complaint",
    [
        ("Caml_state->young_ptr - 20", "free part of the minor heap"),
        ("(long) Caml_state->young_alloc_end - 12", "misaligned"),
    ],
)
def test_a_bad_value_in_a_live_slot(gdb, scribble, complaint):
    slot = address(frame_of(gdb, "Café.leaf"))
    gdb(f"set *(long *) {slot} = (long) ({scribble})")
    document = gdb.json("vm check")
    assert complaint in messages(document) and address(document["problems"][0]) == slot
    assert complaint in frame_of(gdb, "Café.leaf")["slots"][0]["value"]


def test_random_scribbles_are_survived_and_some_are_noticed(gdb):
    frames = gdb.json("vm bt -all")["frames"]
    low, high = address(frames[0]), address(frames[-1])
    table = int(gdb("output (long) &'camlCaf$c3$a9__frametable'"))
    choose, noticed = random.Random(4), 0
    for _ in range(60):
        at = choose.choice([choose.randrange(low, high, 8), table + choose.randrange(0, 1200, 8)])
        word = choose.choice([0, -1, at, low, table, choose.getrandbits(63)])
        gdb(f"set $old = *(long *) {at}", f"set *(long *) {at} = {word}")
        gdb.json("vm bt -full -all")
        noticed += bool(gdb.json("vm check")["problems"])
        gdb(f"set *(long *) {at} = $old")
    assert noticed and gdb.json("vm check")["problems"] == []


@pytest.mark.parametrize(
    "index, word, named",
    [(0, 41402, "OCaml 4.14"), (2, 0, "OCaml 4.12 or older"), (3, 1, "4.14"), (4, 1, "OCaml 5")],
)
def test_another_release_is_refused_by_name(gdb, index, word, named):
    gdb(f"set var 'descriptor.c'::constants[{index}] = {word}")
    printed = gdb("vm bt")
    assert named in printed and "only OCaml 4.13" in printed and "#0" not in printed
