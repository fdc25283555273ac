"""Class pointers, boxes, chains, lists of variables, coroutines, and a state that is a local."""

from pathlib import Path

import pytest
from support.cores import engines, names, report
from support.examples import compiled, messages, stopped, values

SOURCE = Path(__file__).parent / "programs/fibres.c"


@pytest.fixture
def gdb():
    with stopped(compiled(SOURCE, library=None)) as session:
        yield session


def positions(gdb):
    return [(frame["procedure"], frame["line"]) for frame in gdb.json("vm bt")["frames"]]


def test_a_backtrace_crosses_to_the_resumer(gdb, tmp_path):
    assert positions(gdb) == [("inner", 22), ("inner", 20), ("outer", 11)]
    assert "resumed the coroutine above" in gdb("vm frame 1")
    assert values(gdb.json("vm locals"))["n"] == "7"
    dumped = engines(report(compiled(SOURCE, library=None), gdb.core(tmp_path / "core")))
    assert names(dumped[0]["frames"]) == ["inner", "inner", "outer"]


def test_contexts_and_globals_hang_on_the_state(gdb):
    listed = gdb.json("vm engines")["engines"]
    assert [(each["name"], each["thread"]) for each in listed] == [
        (None, 1),
        ("root", None),
        ("parked", None),
    ]
    assert positions(gdb("vm engine 2") and gdb) == [("inner", 23)]
    assert gdb("vm print half") == "0.5\n"


def test_values(gdb):
    assert (
        gdb("vm print scope")
        == '{["two words"] = 2, half = 0.5, ring = pair{head = -3, tail = pair{...}}}\n'
    )
    assert gdb("vm print ring.tail.tail.head", 'vm print scope["two words"]') == "-3\n2\n"
    assert "-9" in gdb("vm set ring.head = -9") and gdb("print (long)ring.head").endswith("= -17\n")


def test_operands_inside_the_word(gdb):
    gdb("vm frame 2")
    listed = gdb.json("vm disassemble")["instructions"]
    assert [(each["mnemonic"], each["comment"], each["current"]) for each in listed[:2]] == [
        ("NOP", None, False),
        ("GO", "to 3", True),
    ]


@pytest.mark.parametrize(
    "change, command, complaint",
    [
        ("root.resumer = &worker", "vm bt", "resumed each other loops"),
        ("third.next = &second", "vm print -children scope", "loop"),
        ("scope.next = &counter", "vm locals", "loop"),
    ],
)
def test_loops_end(gdb, change, command, complaint):
    assert complaint in gdb(f"set var {change}", command)


def test_a_state_that_is_not_found_is_said_so():
    with stopped(compiled(SOURCE, library=None), at="*main") as gdb:
        assert "no state was found" in gdb("vm engines")


@pytest.mark.parametrize("count", [64, 65])
def test_the_limit_of_found_engines(count):
    with stopped(compiled(SOURCE, library=None), count) as gdb:
        document = gdb.json("vm engines -all")
    assert sum(each["kind"] == "engine" for each in document["engines"]) == 64
    assert ("limit of 64" in messages(document)) == (count == 65)


def test_the_depth_of_a_printed_object_is_cut(gdb):
    gdb("set $at = (pair *)($sp - 4096)", "set var ring.tail = $at")
    for _ in range(14):
        gdb("set var $at->class = &pairs, $at->head = 1, $at->tail = $at + 1, $at++")
    printed = gdb("set print max-depth unlimited", "vm print ring")
    assert printed.count("head") == 12 and "pair{...}" in printed


def test_a_resumers_frame_has_its_own_globals(gdb):
    assert gdb("vm print half") == "0.5\n" and gdb("vm up", "vm print half").endswith("\n50\n")


def test_links_that_run_inward_and_resumers_that_no_table_lists():
    with stopped(compiled(SOURCE, "-DINWARD", library=None)) as gdb:
        assert positions(gdb) == [("inner", 22), ("inner", 20), ("outer", 11)]
        assert "outside its bytecode" in gdb("set var root.calls[0].next = 9", "vm check")
        assert "limit of 4096" in gdb("set var root.resumed = &root", "vm bt")
