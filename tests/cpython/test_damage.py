"""Scribbled memory gives the frames up to the damage, and never a plausible wrong answer."""

import contextlib
import random

import pytest

from cpython.harness import FUNCTION, PROGRAMS, Python, frames, poke, select, site, slot_named
from cpython.versions import HEAD, IS_FREE_THREADED, MINOR

# Byte offsets in a 64-bit CPython.
F_CODE, PREVIOUS, PREV_INSTR = (32, 48, 56) if MINOR == 11 else (0, 8, 56)
REFERENCES, TYPE, SIZE, LIST_ITEMS = 8 if IS_FREE_THREADED else 0, HEAD - 8, HEAD, HEAD + 8
GC_HEAD = 16


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("damage"), PROGRAMS / "appels_é.py") as gdb:
        yield gdb


def peek(gdb, address):
    return int(gdb(f"output/x *(unsigned long *) {address}"), 16)


@contextlib.contextmanager
def scribbled(gdb, address, word):
    original = peek(gdb, address)
    poke(gdb, address, word)
    try:
        yield
    finally:
        poke(gdb, address, original)


@pytest.mark.parametrize(
    "field, word, kept, complaint",
    [
        (PREVIOUS, lambda frame: 8, 3, "cannot read the chain of frames"),
        (PREVIOUS, lambda frame: 0, 3, "ends before the oldest call"),
        (PREVIOUS, lambda frame: frame[0], 3, "not in the older part"),
        (PREVIOUS, lambda frame: frame[2], 3, "not in the older part"),
        (PREVIOUS, lambda frame: frame[4], 3, "does not adjoin"),
        (F_CODE, lambda frame: frame[1], 2, "no code object"),
        (PREV_INSTR, lambda frame: frame[1], 2, "outside its bytecode"),
    ],
)
def test_a_damaged_frame_ends_the_walk(gdb, field, word, kept, complaint):
    sound = frames(gdb)
    addresses = [int(frame["address"], 16) for frame in sound]
    with scribbled(gdb, addresses[2] + field, word(addresses)):
        document = gdb.json("vm bt -all")
        assert gdb.json("vm check")["problems"]
    assert document["frames"] == sound[:kept]
    assert complaint in document["problems"][0]["message"]


def test_a_link_that_skips_a_call_from_c_is_noticed(gdb):
    sound = frames(gdb)
    entry = select(gdb, "__init__" if MINOR == 11 else "compare")
    skipped_to = sound[entry["index"] + 2]["address"]
    with scribbled(gdb, int(entry["address"], 16) + PREVIOUS, skipped_to):
        document = gdb.json("vm bt -all")
    assert document["frames"] == sound[: entry["index"] + 1]
    assert ("disagrees with the calls from C" if MINOR == 11 else "does not adjoin") in document[
        "problems"
    ][0]["message"]


@pytest.mark.parametrize(
    "field, word, shown",
    [
        (REFERENCES, 0, "<freed tuple at {}>"),
        (TYPE, 8, "<no object at {}>"),
        (SIZE, -1, "<damaged tuple at {}>"),
    ],
)
def test_a_damaged_value_says_so(gdb, field, word, shown):
    select(gdb, "最深")
    address = slot_named(gdb, "rest")["word"]
    with scribbled(gdb, int(address, 16) + field, word):
        assert slot_named(gdb, "rest")["value"] == shown.format(address)
        assert slot_named(gdb, "größe")["value"] == "5"


def test_the_check_finds_a_wild_variable(gdb):
    select(gdb, "最深")
    address = int(slot_named(gdb, "größe")["address"], 16)
    with scribbled(gdb, address, 16):
        assert slot_named(gdb, "größe")["value"] == "<unreadable at 0x10>"
        (problem,) = gdb.json("vm check")["problems"]
    assert "größe" in problem["message"] and int(problem["address"], 16) == address


def test_random_scribbles_never_reorder_frames_or_harm_gdb(gdb):
    rng = random.Random(4)
    sound = frames(gdb, "-full")
    addresses = [int(frame["address"], 16) for frame in sound[:12]]
    objects = [int(slot["word"], 16) for frame in sound[1:8] for slot in frame["slots"]]
    codes = [peek(gdb, address + F_CODE) for address in addresses]
    targets = addresses + codes + [each for each in objects if each]
    for _ in range(150):
        address = rng.choice(targets) + 8 * rng.randrange(-4, 22)
        word = rng.choice((0, 1, -1, 1 << 31, rng.getrandbits(63), rng.choice(targets)))
        with scribbled(gdb, address, word):
            document = gdb.json("vm bt -all -full")
        walked = [frame["address"] for frame in document["frames"]]
        assert walked == [frame["address"] for frame in sound[: len(walked)]], hex(address)
        assert document["problems"] or len(walked) == len(sound)
    assert [site(frame) for frame in frames(gdb)] == [site(frame) for frame in sound]


def complaints(gdb, listing):
    return [problem["message"] for problem in gdb.json(listing)["problems"]]


def test_a_thread_without_its_newest_frame_is_not_called_empty(gdb):
    registers = {each["name"]: each["address"] for each in gdb.json("vm regs")["registers"]}
    with scribbled(gdb, registers["frame"], 0):
        if MINOR in (12, 13, 14):  # a thread that is starting its first frame looks the same
            assert "nothing links to" in gdb("vm bt")
        else:
            assert complaints(gdb, "vm bt") == ["the chain of frames ends before the oldest call"]


@pytest.mark.parametrize("word, complaint", [(0, "is broken"), (8, "cannot read"), (None, "loops")])
@pytest.mark.skipif(IS_FREE_THREADED, reason="it has no such list")
def test_damage_to_the_collectors_list_is_found(gdb, word, complaint):
    select(gdb, "最深")
    link = int(slot_named(gdb, FUNCTION)["word"], 16) - GC_HEAD
    with scribbled(gdb, link, link if word is None else word):
        (message,) = complaints(gdb, "vm check")
    assert complaint in message and "the collector's list" in message


def test_a_damaged_dict_is_a_problem_when_nothing_can_be_changing_it(gdb):
    select(gdb, "最深")
    options, names = (int(slot_named(gdb, name)["word"], 16) for name in ("options", "f_globals"))
    with scribbled(gdb, options + SIZE, 0):
        assert slot_named(gdb, "options")["value"] == f"<damaged dict at {options:#x}>"
    with scribbled(gdb, names + SIZE, 1 << 20):
        assert complaints(gdb, "vm check") == ["the frame's dict of names is damaged"]


def test_the_gil_alone_does_not_excuse_damage(tmp_path):
    program = "import os; items = [1]; exec('sorted([2], key=lambda _: os.abort())')"
    with Python(tmp_path, "-c", program) as gdb:
        gdb("vm up 2")
        items = int(slot_named(gdb, "items")["word"], 16)
        with scribbled(gdb, peek(gdb, items + LIST_ITEMS), 16):
            assert slot_named(gdb, "items")["value"] == "[<unreadable at 0x10>]"
            assert complaints(gdb, "vm locals") == ["cannot read a value"]
        with scribbled(gdb, items + SIZE, 99):
            assert slot_named(gdb, "items")["value"] == f"<unsettled list at {items:#x}>"
            assert "or else is damaged" in gdb.json("vm locals")["notes"][0]
