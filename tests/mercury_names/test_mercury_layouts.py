"""Layouts, label tables, segments, contexts and limits, on a hand-made machine that runs."""

from contextlib import contextmanager

import pytest
from specimens.mercury import compiled
from support import run
from support.debugger import Gdb

CALLS = [
    ("walk.probe/0-0", None),
    ("walk.choose/1-0", 44),
    ("walk.descend/1-0", 23),
    ("walk.descend/1-0", 21),
    ("walk.main/2-0", 10),
]
PROCEDURES = [procedure for procedure, _ in CALLS]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("debug_grade"), "debug_grade", "-no-pie")


@contextmanager
def stopped(program, queued=2, generators=2, c_frames=1, crowd=1, at="stop_here"):
    with Gdb(program) as session:
        session(f"break {at}", f"run {queued} {generators} {c_frames} {crowd}")
        yield session


@pytest.fixture(scope="module")
def gdb(program):
    with stopped(program) as session:
        yield session


def calls(document):
    return [(frame["procedure"], frame["line"]) for frame in document["frames"]]


def messages(document):
    return [problem["message"] for problem in document["problems"]]


def changed(gdb, place, value, command):
    gdb(f"set $place = &{place}", "set $saved = *$place", f"set *$place = {value}")
    document = gdb.json(command)
    gdb("set *$place = $saved")
    return document


def test_layouts_lead_through_both_stacks_and_their_segments(gdb):
    document = gdb.json("vm bt")
    assert (calls(document), document["problems"]) == (CALLS, [])
    assert not any(frame["guess"] for frame in document["frames"])
    paths = [frame["label"].partition(" ")[2] for frame in document["frames"]]
    assert paths == ["", "<d2;>", "<t;>", "<e;>", "<c1;>"]
    shapes = [choice["layout"] for choice in gdb.json("vm choices")["choices"]]
    assert shapes == ["temp", "ordinary", "sentinel", "det-temp", "base"]
    assert gdb.json("vm check")["problems"] == []


def test_a_c_function_is_neither_a_procedure_nor_a_return_address(gdb):
    """The decoder relies on the walker to leave the frame class of a C label at zero."""
    assert gdb.json("vm bt")["frames"][0]["procedure"] == "walk.probe/0-0"
    frames = gdb.json("vm stack det")["frames"]
    assert [frame["words"] for frame in frames] == [2, 3, 3, 1]
    assert frames[2]["slots"][0]["value"] == gdb("output/d (long)&stop_here")


def test_a_pointer_into_the_collected_heap(gdb):
    value = gdb.json("vm bt -full")["frames"][2]["slots"][0]["value"]
    assert value == f"gc heap {gdb('output/x (long)&heap')} (tag 1)"


def test_the_label_table_is_found_after_strip(gdb, program):
    stripped = program.with_name("stripped")
    run("strip", "-o", stripped, program)
    with stopped(stripped, at="*" + gdb("output/x (long)&stop_here")) as session:
        assert calls(session.json("vm bt"))[1:] == CALLS[1:]


def test_each_kind_of_suspended_context(gdb):
    engines = gdb.json("vm engines")["engines"]
    assert [(engine["state"], engine["name"]) for engine in engines[1:]] == [
        ("runnable", "worker"),
        ("runnable", "worker"),
        ("waiting for I/O", "reader"),
        ("waiting for threads", "joiner"),
        ("generator", "gen for walk.path/2"),
        ("generator", "gen for walk.edge/2"),
    ]


@pytest.mark.parametrize(
    "place, value, command, message",
    [
        ("run_queue->next->next", "run_queue", "vm engines", "a list of contexts loops"),
        ("pending_contexts->next", "8", "vm engines", "cannot read a list of contexts"),
        ("new_generator->followers->next", "8", "vm engines", "cannot read a list of generators"),
        ("rows[1].layout", "8", "vm bt", "cannot read Mercury's table of labels"),
        ("file.lines", "8", "vm bt", "cannot read a Mercury layout"),
        ("engine.live.sp", "0", "vm bt", "a stack pointer is not in the det stack"),
        ("engine.live.curfr", "0", "vm bt", "a frame pointer is not in the nondet stack"),
        ("engine.live.maxfr", "0", "vm choices", "a frame pointer is not in the nondet stack"),
        ("engine.live.maxfr[-1]", "0", "vm check", "redoip is not a code address"),
        (
            "module.file_count",
            "257",
            "vm bt",
            "257 files in a module are more than the limit of 256",
        ),
        (
            "file.count",
            "262145",
            "vm bt",
            "262145 labels in a file are more than the limit of 262144",
        ),
        (
            "entry_array_next",
            "1048577",
            "vm bt",
            "1048577 entry labels are more than the limit of 1048576",
        ),
    ],
)
def test_damage_and_limits_are_named(gdb, place, value, command, message):
    assert set(messages(changed(gdb, place, value, command))) == {message}


def test_a_label_with_a_long_name_is_still_a_return_address(gdb):
    address = gdb("output/x (long)long_address")
    frames = changed(gdb, "engine.live.sp[0]", address, "vm stack det")["frames"]
    assert [frame["words"] for frame in frames] == [1, 1, 3, 3, 1]
    (label,) = gdb.json(f"vm label {address}")["labels"]
    assert label["name"] == ("mercury__walk__" + "abc" * 100)[:252] + "..."


def test_a_long_goal_path_is_marked_as_cut(program):
    with stopped(program) as gdb:
        gdb(f'set {{char[97]}}(paths + 10) = "{"c" * 96}"')
        assert gdb.json("vm bt")["frames"][1]["label"].endswith(f" <{'c' * 92}...>")


def test_long_lists_are_followed_to_their_ends(program):
    with stopped(program, queued=65537, crowd=4097) as gdb:
        assert calls(gdb.json("vm bt")) == CALLS
        assert "reader" in gdb("vm engine 65538")


@pytest.mark.parametrize(
    "count, problems", [(512, []), (513, ["only the first 512 generators are listed"])]
)
def test_the_limit_of_generators(program, count, problems):
    with stopped(program, generators=count) as gdb:
        document = gdb.json("vm engines -all")
        assert [engine["state"] for engine in document["engines"]].count("generator") == 512
        assert messages(document) == problems


def test_the_limit_of_c_frames(program):
    with stopped(program, c_frames=4095) as gdb:
        assert messages(gdb.json("vm bt")) == [
            "Mercury's frame is beyond the limit of 4096 C frames"
        ]
        gdb("finish")
        document = gdb.json("vm bt")
        assert (calls(document), document["problems"]) == (CALLS, [])


def test_no_instruction_is_called_damaged_or_gives_a_wrong_certain_caller(program):
    seen = set()
    with stopped(program, queued=0, generators=1, at="MR_call_engine") as gdb:
        while not (place := gdb("info symbol $pc")).startswith("stop_here"):
            listing = gdb.json("vm bt -full")
            assert messages(listing) + messages(gdb.json("vm check")) == [], place
            names = [frame["procedure"] for frame in listing["frames"]]
            if not all(frame["guess"] for frame in listing["frames"][1:]):
                assert names == PROCEDURES[-len(names) :], place
                seen.add(len(names))
            gdb("stepi")
    assert seen == {2, 3, 4, 5}


def test_older_damage_is_found_while_a_frame_is_half_built(program):
    with stopped(program, at="mercury__walk__choose_1_0") as gdb:
        gdb("watch -l engine.live.curfr", "continue")
        choices = gdb.json("vm choices")["choices"]
        assert [(choice["layout"], choice["guess"]) for choice in choices] == [
            (None, True),
            ("sentinel", True),
            ("det-temp", False),
            ("base", False),
        ]
        gdb("delete", "break *mercury__walk__probe_0_0", "continue", "stepi")
        redoip = "main_context->nondet.older->head->min[7]"
        assert messages(changed(gdb, redoip, 0, "vm check")) == ["redoip is not a code address"]
        succip = "main_context->det.older->head->min[1]"
        assert messages(changed(gdb, succip, 0, "vm bt")) == [
            "a saved succip is not a code address"
        ]


def test_a_wild_guard_area_is_not_scanned(program):
    with stopped(program) as gdb:
        zone, start = "engine.context->det.newest", 1 << 40
        gdb(*(f"set {zone}->{member} = {start}" for member in ("bottom", "min", "guard")))
        gdb(f"set {zone}->top = {start + (1 << 28)}", f"set engine.live.sp = {start + (1 << 24)}")
        assert messages(gdb.json("vm stack det"))[0] == "cannot read a Mercury stack"
