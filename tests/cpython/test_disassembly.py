"""`vm disassemble` against `dis`."""

import re

import pytest

from cpython.builds import forms, interpreter
from cpython.harness import NO_DEBUG_INFO, NOTHING, PROGRAMS, Python, poke, select
from cpython.versions import MINOR, SERIES, table, table_path
from support.debugger import NEVER_PRINTED

STAND_INS = {"INSTRUMENTED_LINE", "INSTRUMENTED_INSTRUCTION"} if MINOR > 11 else set()
STAND_INS |= {"ENTER_EXECUTOR"} if SERIES == "3.15" else set()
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
        calls = [row[0] for row in listing if row[1] == ("PRECALL" if MINOR == 11 else "CALL")]
        assert current(document) == (begun if index else calls)[-1:]


@pytest.mark.parametrize("form", forms("preloaded", "stock", "debug", "stripped"))
def test_each_frame_is_at_the_instruction_that_holds_f_lasti(tmp_path, form):
    stock = {} if form == "preloaded" else {"python": interpreter(form), "preload": NOTHING}
    with Python(tmp_path, PROGRAMS / "bytecode.py", **stock) as gdb:
        stack = gdb.oracle()["stack"]
        in_caches = [last not in [row[0] for row in listing] for listing, last in stack[1:]]
        assert any(in_caches) == (MINOR < 13) and not all(in_caches)
        assert_frames_match(gdb, stack)
        with gdb.open_core() as core:
            assert_frames_match(core, stack)


def test_the_operand_stack_is_shown_where_it_is_known(tmp_path):
    with Python(tmp_path, PROGRAMS / "bytecode.py") as gdb:
        assert operands(gdb, "__getitem__") == (["7"], [])
        assert operands(gdb, "produce") == (["'held'"], [])
        callee = ["<NULL>", "<built-in function len>"][:: 1 if MINOR < 13 else -1]
        assert operands(gdb, "outermost") == (["'first'", "0", *callee], [])
        values, notes = operands(gdb, "call")
        if MINOR < 14:
            assert values == [] and notes[0].startswith("the operand stack is not known")
        else:
            assert values[:3] == ["1.5", "2", "<built-in function sorted>"]


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    options = (*NO_DEBUG_INFO, "-ex", "set environment PYTHON_JIT=1")
    with Python(tmp_path_factory.mktemp("code"), PROGRAMS / "bytecode.py", options=options) as gdb:
        gdb("continue", "set print elements 2")
        select(gdb, "<module>")
        gdb.expected = gdb.oracle()
        yield gdb


def test_every_opcode_and_the_standard_library(gdb):
    codes = gdb.expected["codes"]
    assert len(codes) > (2000 if MINOR == 11 else 100) and gdb.expected["specialised"] > 10
    assert set(gdb.expected["replaced"]) >= STAND_INS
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


def test_a_damaged_instruction_ends_the_listing(gdb):
    sound = gdb.json("vm disassemble innermost")["instructions"]
    address, numbers = sound[2]["address"], gdb.expected["numbers"]
    original = gdb(f"output/x *(unsigned long *) {address}")
    names = ("LOAD_CONST", "COMPARE_OP", "BINARY_OP", "LOAD_FAST")
    for unit in (0, numbers["unused"], *(0xFF00 | numbers[name] for name in names)):
        poke(gdb, address, unit)
        document = gdb.json("vm disassemble innermost")
        poke(gdb, address, original)
        assert document["instructions"] == sound[:2]
        assert [problem["address"] for problem in document["problems"]] == [address]


def test_the_tables_are_those_of_this_python():
    assert table_path(SERIES).read_text() == table(SERIES), "run `make cpython-profiles`"
