"""`vm disassemble` against `dis`."""

import re

import pytest

from cpython.builds import interpreter
from cpython.harness import NOTHING, PROGRAMS, Python, poke, select
from support.debugger import NEVER_PRINTED

ROOM = 255  # for a comment, in bytes


def comparable(comment):
    """A str that is cut has the quotes that suit the part shown."""
    is_cut = len(comment.encode()) > ROOM - 4 and comment.endswith("...")
    return re.sub(r"""\\?['"]""", "'", comment)[:200] if is_cut else comment


def rows(document):
    assert document["problems"] == []
    return [
        [*map(each.get, ("offset", "mnemonic", "operands")), comparable(each["comment"] or "")]
        + [each["line"]]
        for each in document["instructions"]
    ]


def cut(text):
    encoded = text.encode()
    return text if len(encoded) <= ROOM else encoded[: ROOM - 3].decode(errors="ignore") + "..."


def expected(listing):
    return [
        [offset, name, "" if argument is None else str(argument), comparable(cut(meaning)), line]
        for offset, name, argument, meaning, line in listing
    ]


def current(document):
    return [each["offset"] for each in document["instructions"] if each["current"]]


def operands(gdb, procedure):
    select(gdb, procedure)
    document = gdb.json("vm disassemble")
    return [each["value"] for each in document["stack"]], document["notes"]


def assert_frames_match(gdb, stack):
    """The newest frame has moved on to its last call, which a specialised PRECALL makes."""
    for index, (listing, last) in enumerate(stack):
        gdb(f"vm frame {index}")
        document = gdb.json("vm disassemble")
        assert rows(document) == expected(listing)
        begun = [row[0] for row in listing if row[0] <= last]
        calls = [row[0] for row in listing if row[1] == "PRECALL"]
        assert current(document) == (begun if index else calls)[-1:]


@pytest.mark.parametrize("form", ["preloaded", "stock", "debug", "stripped"])
def test_each_frame_is_at_the_instruction_that_holds_f_lasti(tmp_path, form):
    stock = {} if form == "preloaded" else {"python": interpreter(form), "preload": NOTHING}
    with Python(tmp_path, PROGRAMS / "bytecode.py", **stock) as gdb:
        stack = gdb.oracle()["stack"]
        in_caches = [last not in [row[0] for row in listing] for listing, last in stack[1:]]
        assert in_caches == [True, True, False, False, True, True]
        assert_frames_match(gdb, stack)
        with gdb.open_core() as core:
            assert_frames_match(core, stack)


def test_the_operand_stack_is_shown_where_it_is_known(tmp_path):
    with Python(tmp_path, PROGRAMS / "bytecode.py") as gdb:
        assert operands(gdb, "__getitem__") == (["7"], [])
        assert operands(gdb, "produce") == (["'held'"], [])
        held = ["'first'", "0", "<NULL>", "<built-in function len>"]
        assert operands(gdb, "outermost") == (held, [])
        values, (note,) = operands(gdb, "call")
        assert values == [] and note.startswith("the operand stack is not known")


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("bytecode"), PROGRAMS / "bytecode.py") as gdb:
        gdb("continue", "set print elements 2")
        select(gdb, "<module>")
        gdb.expected = gdb.oracle()
        yield gdb


def test_every_opcode_and_the_standard_library(gdb):
    codes = gdb.expected["codes"]
    assert len(codes) > 2000 and gdb.expected["specialised"] > 100
    assert max(row[2] for row in codes[1] if row[1] == "EXTENDED_ARG") > 255
    for index, listing in enumerate(codes):
        if any(sign in row[3] for row in listing for sign in NEVER_PRINTED):
            continue
        document = gdb.json(f"vm disassemble codes[{index}]")
        assert rows(document) == expected(listing)
        assert current(document) == []


def test_functions_methods_generators_and_labels(gdb):
    named = gdb.expected["named"]
    for name, listing in named.items():
        assert rows(gdb.json(f"vm disassemble {name}")) == expected(listing)
    for name in ("Table.__getitem__", "method.__self__.__getitem__"):
        assert rows(gdb.json(f"vm disassemble {name}")) == expected(named["method"])
    assert current(gdb.json("vm disassemble generator")) == [gdb.expected["paused_at"]]
    assert rows(gdb.json("vm disassemble library_code.<locals>.<lambda>"))[1][3] == "code"
    assert "has no bytecode" in gdb("vm disassemble codes")


@pytest.mark.parametrize("unit", [0x0000, 0x00FE, 0xFF64, 0xFF6B, 0xFF7A, 0xFF7C])
def test_a_damaged_instruction_ends_the_listing(tmp_path, unit):
    program = "import os\ndef f(a): return a + 1\nos.abort()"
    with Python(tmp_path, "-c", program) as gdb:
        address = gdb.json("vm disassemble f")["instructions"][2]["address"]
        poke(gdb, address, unit)
        document = gdb.json("vm disassemble f")
    assert [each["offset"] for each in document["instructions"]] == [0, 2]
    assert [problem["address"] for problem in document["problems"]] == [address]
