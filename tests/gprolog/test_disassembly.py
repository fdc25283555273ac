"""The bytecode of consulted predicates, against pl2wam."""

import contextlib
import os
import re
import shutil
import subprocess

import pytest
from gprolog.helpers import PROGRAMS, SMALL, address_of, frames, names, stopped
from support import ROOT, run
from support.debugger import Gdb

TOP_LEVEL = shutil.which("gprolog")
SOURCE = PROGRAMS / "instructions.pl"
# pl2wam has no use for this instruction in bytecode, but the loader takes it.
BY_HAND = """predicate(arithmetic/0,1,static,private,monofile,global,1).

clause(arithmetic,[
    math_load_value(x(3),1),
    math_load_value(y(300),2),
    proceed]).
"""


@contextlib.contextmanager
def attached(*goals, env=None):
    """The installed top level, which is stripped, waiting in linger/0."""
    goals = f"consult('{SOURCE}')", *goals, "main"
    with subprocess.Popen(
        [TOP_LEVEL, *(word for goal in goals for word in ("--init-goal", goal))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **SMALL, **(env or {})},
    ) as process:
        try:
            assert "waiting\n" in process.stdout
            with Gdb("-p", process.pid) as gdb:
                yield gdb
        finally:
            process.kill()


@pytest.fixture(scope="module")
def waiting():
    with attached() as gdb:
        yield gdb


def bare(instruction):
    """pl2wam puts every functor's name in brackets, and not only an operator's."""
    return re.sub(r"^(\w+\()\((.*)\)(/\d+)", r"\1\2\3", instruction)


def compiled(source, folder):
    run("pl2wam", "--wam-for-byte-code", "-o", folder / "code.wbc", source)
    return (folder / "code.wbc").read_text()


def clauses_by_predicate(text):
    found = {}
    for line in text.splitlines():
        if line.startswith("predicate("):
            clauses = found[re.match(r"predicate\((.*?/\d+),\d", line)[1]] = []
        elif line.startswith("clause("):
            clauses.append([])
        elif line.startswith("    "):
            clauses[-1].append(bare(re.sub(r"(,|\]\)\.)$", "", line.strip())))
    return found


def instructions(gdb, name=""):
    document = gdb.json(f"vm disassemble {name}")
    assert document["problems"] == []
    return document["instructions"]


def spelt(row):
    return row["mnemonic"] + (f"({row['operands']})" if row["operands"] else "")


def listed(gdb, name):
    clauses = []
    for row in instructions(gdb, name):
        if row["offset"] == 0:
            clauses.append([])
        clauses[-1].append(bare(spelt(row)))
    return clauses


def current(gdb):
    return [spelt(row) for row in instructions(gdb) if row["current"]]


def test_every_instruction_live_and_in_a_core(tmp_path):
    (tmp_path / "hand.wbc").write_text(BY_HAND)
    expected = clauses_by_predicate(compiled(SOURCE, tmp_path) + BY_HAND)
    del expected["empty/0"], expected["fleeting/0"]
    opcodes = set()
    # An atom's number is its hash, so a larger table brings the long forms.
    for atoms in ("32768", "500000"):
        with attached(f"load('{tmp_path}/hand.wbc')", env={"MAX_ATOM": atoms}) as gdb:
            assert {name: listed(gdb, name) for name in expected} == expected
            places = [row["address"] for name in expected for row in instructions(gdb, name)]
            opcodes |= {int(gdb(f"output *(char *) {place} + 0")) for place in places}
            core = gdb.core(tmp_path / "core")
    needs_over_16_million_atoms = 36
    assert set(range(56)) - opcodes == {needs_over_16_million_atoms}
    with Gdb(TOP_LEVEL, core) as gdb:
        assert {name: listed(gdb, name) for name in expected} == expected


def test_a_whole_program(tmp_path):
    source = ROOT / "c_helpers/runtimes/gprolog/demo/queens.pl"
    expected = clauses_by_predicate(compiled(source, tmp_path))
    del expected["main/0"]  # the other file redefines it
    with attached(f"consult('{source}')", f"consult('{SOURCE}')") as gdb:
        assert {name: listed(gdb, name) for name in expected} == expected


def test_a_waiting_frame_is_at_its_call(waiting):
    assert names(frames(waiting))[:4] == ["get_char/1", "linger/0", "fleeting/0", "waits/2"]
    for frame, call in enumerate(["get_char/1", "linger/0", "fleeting/0"], 1):
        waiting(f"vm frame {frame}")
        assert current(waiting) == [f"call({call})"]
    comments = [row["comment"] for row in instructions(waiting) if row["comment"]]
    assert [comment.split("(")[0] for comment in comments] == [
        f"clause {number}: waits" for number in (1, 2, 3)
    ]
    assert not any(row["current"] for row in instructions(waiting, "waits/2"))


def test_an_erased_clause_is_listed_only_for_its_frame(waiting):
    waiting("vm frame 2")
    assert instructions(waiting)[0]["comment"].startswith("erased clause: fleeting :- ")
    assert "fleeting/0 has no clauses" in waiting("vm disassemble fleeting/0")


def test_asserted_clauses_have_no_bytecode(waiting):
    assert "only_asserted/1 has no bytecode" in waiting("vm disassemble only_asserted/1")
    assert "2 left out, from clause 2 on" in waiting("vm disassemble mixed/1")
    assert "empty/0 has no clauses" in waiting("vm disassemble empty/0")


def test_consulted_predicates_are_labels_but_not_machine_code(waiting):
    (label,) = waiting.json("vm label waits")["labels"]
    assert (label["name"], label["line"], label["machine_code"]) == ("waits/2", 9, False)
    assert "not machine code" in waiting("vm break waits/2")
    assert "No procedure" in waiting("vm disassemble ','/2")
    assert waiting.json("vm disassemble get_char/1")["machine_code"]


def test_damaged_bytecode_is_a_problem():
    with attached() as gdb:
        rows = instructions(gdb, "waits/2")
        gdb(f"set *(char *) {rows[4]['address']} = 99")
        document = gdb.json("vm disassemble waits/2")
        assert document["instructions"] == rows[:4] and document["problems"]


def test_the_running_instruction(search):
    with stopped(search, "consulted", PROGRAMS / "consulted.pl", at="Pl_BC_Emulate_Pred") as gdb:
        gdb("delete", "break Pl_Put_Float", "continue")
        assert current(gdb) == ["put_float(2.5,1)"]


@pytest.mark.parametrize("has_symbols", [True, False])
def test_a_compiled_dynamic_clause_is_a_jump_to_machine_code(search, stripped, has_symbols):
    with stopped(
        search if has_symbols else stripped, "kinds", at=address_of(search, "here")
    ) as gdb:
        rows = instructions(gdb, "colour/2")
        assert [spelt(row) for row in rows] == ["execute(colour/2)"] * 3
        assert re.match(r"to '\$colour/2_\$aux\d'/2, for clause 1: colour", rows[0]["comment"])
