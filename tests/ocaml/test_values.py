"""Values as shown, and as written by `vm set`."""

import re

import pytest
from ocaml.oracle import values
from support.debugger import Gdb

SHOWN = [
    *("42", "-4611686018427387904", "4611686018427387903"),
    *(r'"naïve \"q\"\n\000\255"', '""', '"xxxxxxxx"', "1.5", "3.", "neg_infinity"),
    *('(1, "two", 3.5)', "[1; 2; 3]", "[[1; 2]; [3; 4]]", "(7, 0)", "(1)", "0", "(2.)", "#1(1, 2)"),
    *("[||]", "[|1.; 2.5|]", "-5l", "6L", "7n", "<custom _chan>", "Not_found"),
    *("(Values.Custom, 3)", "<fun Values.add>", "<fun, partly applied>", "<fun Values.odd>"),
    *("<lazy>", 'lazy "done"', "<abstract>"),
]


def held(gdb):
    frames = [frame for frame in gdb.json("vm bt -full -all")["frames"] if frame["slots"]]
    return [frame["slots"][0]["value"] for frame in frames if frame["procedure"] == "Values.hold"]


@pytest.fixture(scope="module")
def holding(build):
    with Gdb(build("values.ml")) as gdb:
        gdb("break stopped", "run")
        yield gdb


def test_each_representation(holding):
    assert held(holding)[:2:-1] == SHOWN
    assert holding.json("vm check")["problems"] == []


def test_limits_cut_long_cyclic_and_deep_values(holding):
    holding("set print elements 5", "set print max-depth 2")
    shown = held(holding)[:3]
    holding("set print elements 200", "set print max-depth 20")
    assert shown == ["((...))", "[1; 2; 1; 2; 1; ...]", "[0; 1; 2; 3; 4; ...]"]


def test_a_c_pointer_is_not_followed(holding):
    assert "outside the heap" in holding("print (value) &stopped & ~7L", "print (value) $sp")


def name_of(gdb, shown):
    frame = gdb.json("vm bt -full")["frames"][0]
    (name,) = [name for name, value in values(frame).items() if value == shown]
    return name


def result(gdb):
    return re.search("result (.*)", gdb("delete", "continue"))[1]


def test_set_changes_what_the_program_prints(build):
    with Gdb(build("stops.ml")) as gdb:
        gdb("break stopped", "run change")
        changes = {"7": "-4611686018427387904", "0": "true", "97": "'z'", "(5)": "None"}
        for name, typed in [(name_of(gdb, old), new) for old, new in changes.items()]:
            gdb(f"vm set {name} = {typed}")
        assert result(gdb) == "-4611686018427387904 true z 0 text"


@pytest.mark.parametrize("function", ["*caml_call_gc", "caml_garbage_collection"])
def test_set_reaches_a_register_live_or_saved(build, function):
    with Gdb(build("stops.ml")) as gdb:
        gdb(f"break {function}", "run collect", "vm set rbx = 99")
        assert result(gdb) == "yyy 99"


def test_set_refuses_with_the_reason_and_writes_nothing(build):
    with Gdb(build("stops.ml")) as gdb:
        gdb("break stopped", "run change")
        number, text = name_of(gdb, "7"), name_of(gdb, '"text"')
        for typed in ('"new"', "1.5", "Some 1", "[1]"):
            assert "allocated" in gdb(f"vm set {number} = {typed}")
        for typed in (2**62, -(2**62) - 1, 2**64 - 1, 10**30):
            assert "63-bit" in gdb(f"vm set {number} = {typed}")
        assert "holds a pointer" in gdb(f"vm set {text} = 3")
        assert result(gdb) == "7 false a 5 text"
