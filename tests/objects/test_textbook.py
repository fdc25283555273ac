"""The textbook machine, described by data alone, against its own account of its calls."""

import json
from pathlib import Path

import pytest
from support import LAUNCHER, run
from support.cores import crash_core, engines, report
from support.debugger import Gdb
from support.examples import EXAMPLES, compiled, messages, sources, stopped, stripped, textbook

PROGRAMS = Path(__file__).parent / "programs"
ACCOUNTS = EXAMPLES / "textbook/accounts.lisp"


def as_it_traces(frame):
    """It does not list captured variables, which are outside the window."""
    cells = [slot for slot in frame["slots"] if slot["role"] in ("variable", "argument")]
    shown = [(s["name"], "object" if s["value"][0] in "[{<" else s["value"]) for s in cells]
    return " ".join(["call", frame["procedure"], str(frame["line"]), *map("=".join, shown)])


@pytest.mark.parametrize("tagged", [False, True])
def test_every_stop(tagged):
    stops = 0
    with stopped(textbook("-O2", tagged=tagged), PROGRAMS / "varied.lisp") as gdb:
        printed = gdb.output
        while own := [line for line in printed.splitlines() if line.startswith("call ")]:
            document = gdb.json("vm bt -full -all")
            assert [as_it_traces(frame) for frame in document["frames"]] == own
            assert document["problems"] == gdb.json("vm check")["problems"] == []
            stops += 1
            printed = gdb("continue")
    assert stops == 12


@pytest.mark.parametrize("tagged", [False, True])
def test_no_false_alarm_while_the_stacks_grow_and_move(tagged):
    with stopped(textbook("-O2", tagged=tagged), PROGRAMS / "varied.lisp") as gdb:
        gdb("ignore 1 3", "continue", "delete")
        found = json.loads(gdb(f"source {PROGRAMS}/steps.py").splitlines()[-1])
    assert found["alarms"] == [] and found["depths"] > 4


def test_the_innermost_of_two_variables_of_one_name_is_meant():
    with stopped(textbook(), PROGRAMS / "varied.lisp") as gdb:
        assert "call shadow 9 x=1.0 x=2.0" in gdb("ignore 1 5", "continue")
        assert gdb("vm print x") == "2.0\n"


def test_a_stripped_core(tmp_path):
    (tmp_path / "bad.lisp").write_text('(def (add a b)\n (+ a b))\n(add 1 "x")')
    program = stripped(textbook("-O2"))
    (engine,) = engines(report(program, crash_core(tmp_path, program, "bad.lisp")))
    assert [(f["procedure"], f["line"]) for f in engine["frames"]] == [("add", 2), ("script", 3)]


def test_a_profile_gives_the_same_listings(tmp_path):
    *machine, description = sorted(sources("textbook"), key=lambda path: path.stem == "describe")
    profile = tmp_path / "textbook.profile"
    profile.write_text(run(LAUNCHER, "make-profile", description).stdout)
    commands = ("vm bt", "vm locals", "vm disassemble", "vm print bank.rates")
    with stopped(textbook(), ACCOUNTS) as gdb:
        prepared = gdb(*commands)
    with stopped(compiled(*machine, library=None), ACCOUNTS) as gdb:
        gdb(f"vm runtime -profile {profile}")
        assert gdb(*commands) == prepared and "GET_UPVALUE" in prepared


DAMAGE = [
    ("vm.frames[1].ip = 8", "vm bt", "frame 1 has a position outside its bytecode"),
    ("vm.frames[0].closure = 8", "vm bt", "cannot read"),
    ("vm.frames[0].closure = (closure *)vm.globals", "vm bt", "runs nothing that has bytecode"),
    ("vm.frames[0].cells = vm.top + 1", "vm bt", "has a window that is impossible"),
    ("vm.frame_count = -1", "vm bt", "claims 4294967295 frames"),
    ("vm.globals->capacity = -1", "vm print -children bank", "impossible"),
    ("vm.frames[2].closure->function->code[2] = 200", "vm disassemble", "no opcode is described"),
    ("vm.frames[1].closure->header.kind = 99", "vm check", "runs nothing"),
    ("vm.frames[2].closure->function->runs = 8", "vm bt", "cannot read the lines"),
]


@pytest.mark.parametrize("change, command, complaint", DAMAGE)
def test_damage_is_named(change, command, complaint):
    with stopped(textbook(), ACCOUNTS) as gdb:
        assert complaint in gdb(f"set var {change}", command)


def test_an_object_of_no_kind_is_shown_so_and_reported():
    with stopped(textbook(), ACCOUNTS) as gdb:
        gdb("set var ((object *)(vm.frames[2].cells[1] & 0xffffffffffff))->kind = 99")
        assert "<bad object 0x" in gdb("vm print account")
        assert "account of the call" in messages(gdb.json("vm check"))


def test_before_the_program_runs_there_are_no_frames():
    with Gdb(textbook()) as gdb:
        assert gdb("start", "vm bt").endswith("No frames.\n")
