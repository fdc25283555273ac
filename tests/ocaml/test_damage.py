"""Scribbled memory gives the frames up to the damage, and then says what and where it is."""

import json
from collections import Counter
from pathlib import Path

import pytest
from ocaml.oracle import ENTRY, THREADS, messages, procedures
from support.debugger import Gdb

OVERWRITER = Path(__file__).parent / "programs" / "overwriter.py"
NO_DESCRIPTOR = "the newest return address is in no frame table"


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


@pytest.mark.parametrize(
    "word, complaint",
    [
        ("0x4141414141", "0x4141414141 is in no frame table"),
        ("{pc}", "{pc} follows a call that cannot lead to the newer frame"),
    ],
)
def test_a_bad_return_address(gdb, word, complaint):
    another_call = frame_of(gdb, "Café")
    slot = address(frame_of(gdb, "Café.guarded")) - 8
    gdb(f"set *(long *) {slot} = {word.format(**another_call)}")
    document = gdb.json("vm bt -all")
    assert procedures(document)[-1] == "Café.Inner.(+!)"
    assert complaint.format(**another_call) in messages(document)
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
        (0, "*(long *) *(long *) {handler}", "misses that of this entry from C"),
        (1, "&caml_program", "not one that its function installs"),
        (1, "*(long *) ({handler} + 8) + 1", "not one that its function installs"),
        (1, "*(long *) (*(long *) {handler} + 8)", "outside the function"),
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


def test_a_skipped_handler(gdb):
    inner, outer, beyond = map(address, gdb.json("vm choices")["choices"][:3])
    gdb(f"set *(long *) {inner} = {beyond}")
    (problem,) = gdb.json("vm check")["problems"]
    assert (address(problem), problem["message"]) == (outer, "the list of handlers misses this one")


def test_a_newest_return_address_that_follows_no_call_is_not_a_noalloc_call(gdb):
    gdb(f"set *(long *) {address(frame_of(gdb, 'Café.leaf')) - 8} += 1")
    document = gdb.json("vm bt")
    assert (document["frames"], messages(document)) == ([], NO_DESCRIPTOR)


@pytest.mark.parametrize(
    "scribble, command, complaint",
    [
        ("Caml_state = 0", "bt", "Caml_state is null or empty"),
        ("Caml_state = 8", "bt", "cannot read the runtime's state"),
        ("Caml_state->top_of_stack = 0", "bt", "Caml_state is null or empty"),
        ("caml_frame_descriptors = 0", "bt", NO_DESCRIPTOR),
        ("caml_frame_descriptors = 8", "bt", "cannot read the runtime's state"),
        ("caml_frame_descriptors_mask = 1 << 28", "bt", NO_DESCRIPTOR),
        ("caml_heap_start = 0", "bt", "one of the heaps is missing"),
        ("Caml_state->minor_heap_wsz = 1L << 40", "bt", "bounds and size disagree"),
        ("Caml_state->bottom_of_stack = 0", "bt", "not the one that the runtime recorded"),
        ("Caml_state->exception_pointer = 0", "choices", "misses that of the first entry"),
    ],
)
def test_damaged_state_is_not_an_empty_or_invented_stack(gdb, scribble, command, complaint):
    healthy = procedures(gdb.json("vm bt"))
    assert gdb(f"set *(long *) &{scribble}") == ""
    document = gdb.json(f"vm {command}")
    assert complaint in messages(document)
    assert procedures(gdb.json("vm bt")) in ([], healthy)


@pytest.mark.parametrize("bits", [0x300, 0x100, 0xFC ^ 249, 1 << 40])
def test_a_bad_header(gdb, bits):
    """A static string made white, blue, part of a closure, or too long."""
    (label,) = [slot for slot in frame_of(gdb, "Café.leaf")["slots"] if slot["value"] == '"naïve"']
    gdb(f"set *(long *) ({label['word']} - 8) ^= {bits}")
    assert f"holds {label['word']}: bad header" in messages(gdb.json("vm check"))


@pytest.mark.parametrize("link", ["0", "8", "$thread + 8"])
def test_a_broken_ring_of_threads(build, link):
    with Gdb(build("workers.ml", *THREADS)) as gdb:
        gdb("break stopped", "run")
        gdb(f"set $thread = {gdb.json('vm engines')['engines'][1]['address']}")
        gdb(f"set *(long *) ($thread + 16) = {link}")
        document = gdb.json("vm engines")
    assert "the list of threads" in messages(document)
    assert [engine["name"] for engine in document["engines"]] == ["Thread.id 0"]


def test_an_overwrite_is_marked_unless_it_leaves_a_possible_state(gdb, tmp_path):
    handlers = gdb.json("vm choices")["choices"]
    twins = {(address(old) + 8, int(new["pc"], 16)) for old in handlers[:2] for new in handlers[:2]}
    gdb(f"source {OVERWRITER}", f"python overwrite(4, 250, '{tmp_path}/log')")
    changes = json.loads((tmp_path / "log").read_text())
    for change in changes:
        if not change["mark"] and (change["at"], change["word"]) not in twins:
            assert change["role"] == "value", change
            assert change["word"] & 1 or change["word"] in held(gdb), change
    marked = Counter(change["role"] for change in changes if change["mark"])
    assert set(marked) == {"return", "value", "handler", "previous handler", "state", "stack"}


def held(gdb):
    frames = gdb.json("vm bt -full -all")["frames"]
    return {int(slot["word"], 16) for frame in frames for slot in frame["slots"]}


@pytest.mark.parametrize(
    "index, word, named",
    [
        (0, 50200, "built for OCaml 5.2; vmglass reads only"),
        (0, 41402, "runs OCaml 4.13, but its description was built for 4.14"),
        (2, 0, "OCaml 4.12 or older; vmglass reads only"),
        (3, 1, "runs OCaml 4.14, but its description was built for 4.13"),
        (4, 1, "runs OCaml 5, but"),
    ],
)
def test_another_release_is_refused_by_name(gdb, index, word, named):
    gdb(f"set var 'descriptor.c'::constants[{index}] = {word}")
    printed = gdb("vm bt")
    assert named in printed and "#0" not in printed
