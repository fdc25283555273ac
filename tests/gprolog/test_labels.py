"""Names and addresses of code."""

import re

import pytest
from gprolog.helpers import stopped
from support import run
from support.debugger import Gdb


def symbols(program):
    rows = [line.split() for line in run("nm", "-n", program).stdout.splitlines()]
    return [(int(row[0], 16), row[2]) for row in rows if len(row) == 3 and row[1] in "tT"]


def unquoted(name):
    return name.replace("'", "").replace("\\\\", "\\")


def found(gdb, typed):
    labels = gdb.json(f"vm label {typed}")["labels"]
    return sorted((label["name"], label["kind"], int(label["address"], 16)) for label in labels)


@pytest.mark.parametrize("is_running", [False, True])
def test_names_as_people_type_them(search, is_running):
    address = {name: at for at, name in symbols(search)}
    sel = [("sel/3", "entry", address["X0_sel__a3"])]
    with Gdb(search) as gdb:
        if is_running:
            gdb("break here", "run sizes </dev/null")
        for typed in ("sel/3", "'sel'/3", "sel", "X0_sel__a3", hex(address["X0_sel__a3"])):
            assert found(gdb, typed) == sel
        assert [name for name, _, _ in found(gdb, "write")] == ["write/1", "write/2"]
        assert found(gdb, "'$call'/4") == [("'$call'/4", "entry", address["X1_2463616C6C__a4"])]
        assert [name for name, _, _ in found(gdb, "#\\=/2")] == ["#\\=/2"]
        assert found(gdb, "colour/2") == [("colour/2", "entry", address["X0_colour__a2"])]
        assert found(gdb, "X0_sel__a3 + 7") == [("sel/3+7", "internal", sel[0][2] + 7)]


def test_a_stripped_program_names_all_its_code_as_the_symbols_did(search, stripped):
    """Covers every predicate of the library, so every instruction that the compiler emits."""
    everything = symbols(search)
    foreign = next(at for at, name in everything if name == "here")
    expected, last = {}, {}
    for at, name in everything:
        if mangled := re.fullmatch(r"X([01])_(.*)__a(\d+)", name):
            kind, text, arity = mangled.groups()
            text = text if kind == "0" else bytes.fromhex(text).decode()
            procedure = f"{text}/{arity}"
            entry, expected[at] = at, procedure
        elif name.startswith("Lpred"):
            last[entry] = at, f"{procedure}+{at - entry}"
    expected = dict([*list(expected.items())[::10], *last.values()])
    with stopped(stripped, "sizes", at=f"*{foreign}") as gdb:
        for at, name in expected.items():
            assert unquoted(found(gdb, hex(at))[0][0]) == unquoted(name)
        for at, name in everything:
            if name in ("Pl_Allocate", "Pl_Between_3", "User_Directives", "here"):
                assert found(gdb, hex(at))[0][1] == "unnamed"
        assert found(gdb, "X0_sel__a3")[0][0] == "sel/3"
    assert len(expected) > 300


def test_code_that_is_not_in_the_predicate_table_is_named_without_symbols(search, stripped):
    everything = symbols(search)
    address = {name: at for at, name in reversed(everything)}
    directive = min(at for at, name in everything if name.startswith("directive_"))
    with stopped(stripped, "sizes", at=f"*{address['here']}") as gdb:
        stub = address["X0_colour__a2"]
        assert found(gdb, hex(stub)) == [("colour/2", "entry", stub)]
        assert found(gdb, hex(stub + 4)) == [("colour/2+4", "internal", stub + 4)]
        assert found(gdb, hex(directive)) == [("<directive>", "entry", directive)]
