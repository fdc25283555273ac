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
    assert found["alarms"] == [] and found["depths"] >= 4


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
    ("vm.frames[0].cells = vm.top + 1", "vm bt", "which is impossible"),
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


IN_ENGINE = ("VMG_HEAP(V(vm.objects))", "VMG_HEAP(VMG_ENGINE_FIELD(machine, objects))")
FOUND = "VMG_FOUND_ENGINES, VMG_USED_WHEN(VMG_INLINE(machine, frames)), VMG_IS(VMG_ADDRESS(&vm)),"
HOLDER = """enum { CODE };
int __real_main(int, char **);
int __wrap_main(int n, char **v) { machine *volatile m = &vm; return __real_main(n, v) + !m; }
"""


@pytest.mark.parametrize("engines", ["VMG_ENGINES(VMG_ADDRESS(&vm)),", FOUND])
def test_break_where_the_heap_hangs_on_an_engine(engines):
    edits = (IN_ENGINE, ("  VMG_GLOBALS", engines + "VMG_GLOBALS"), ("enum { CODE };", HOLDER))
    program = textbook("-Wl,--wrap=main", edits=edits)
    with stopped(program, ACCOUNTS, at="interpret") as gdb:
        gdb("vm break open", "continue")
        assert gdb.json("vm bt")["frames"][0]["procedure"] == "open"


def test_notations_and_keys_that_are_spelt_alike(tmp_path):
    edits = (
        ("VMG_FLOAT, 0, 0),", "VMG_FLOAT, 0, 0), VMG_WITHOUT_POINT,"),
        ("list, LIST),", 'list, LIST), VMG_WRITTEN("(", ")"),'),
        (
            'VMG_OBJECT_KIND("set", set, SET),',
            'VMG_OBJECT_KIND("keyword", string, SET), VMG_WRITTEN(":", ""),'
            "VMG_CHARACTERS(VMG_INLINE(string, text)),",
        ),
    )
    (tmp_path / "keys.lisp").write_text('(set my-table (table "a?" (list 1 2.5) "b?" 20))(trace)')
    with stopped(textbook(edits=edits), tmp_path / "keys.lisp") as gdb:
        assert gdb("vm print my-table.a?") == "(1, 2.5)\n"
        key = gdb.json('vm print my-table["b?"]')["address"] + " - 8"
        gdb(
            f"set $key = *(string **)({key})",
            "set var $key->header.kind = SET, $key->text[0] = 'a'",
        )
        assert gdb("vm print my-table[:a?]", 'vm print my-table["a?"]') == "20\n(1, 2.5)\n"
        assert "a key of another kind is spelt the same" in gdb("vm print my-table.a?")


def test_a_whole_number_finds_a_key_that_is_a_float():
    keyed = (
        "VMG_COUNT(F(list, count)),",
        "VMG_COUNT(F(list, count)), VMG_KEYED_BY(VMG_VALUE, VMG_ROW(value)),",
    )
    with stopped(textbook(edits=(keyed,)), ACCOUNTS) as gdb:
        assert gdb("vm print bank.rates[7]") == "7.0\n"


def test_frames_that_keep_their_callers_base():
    own = 'VMG_WINDOW("cell", F(frame, cells)),'
    callers = own + "VMG_CALLERS_WINDOW(VMG_THE_WORD), VMG_MINUS(VMG_NUMBER(32)),"
    with stopped(textbook(edits=((own, callers),)), ACCOUNTS) as gdb:
        assert gdb("set var vm.frames[1].cells = 0", "vm up", "vm print times").endswith("\n2.0\n")


def test_code_by_its_address_and_a_jump_from_its_own_instruction():
    edit = ('"j", VMG_AS_JUMP,', '"j", VMG_AS_JUMP_FROM_HERE,')
    with stopped(textbook(edits=(edit,)), ACCOUNTS) as gdb:
        address = gdb.json("vm label pay-all")["labels"][0]["address"]
        listed = gdb.json(f"vm disassemble {address}")["instructions"]
    (jump,) = [each for each in listed if each["mnemonic"] == "JUMP_UNLESS"]
    assert jump["comment"] == f"to {jump['offset'] + int(jump['operands'])}"


def test_a_position_that_lags_is_marked_everywhere():
    edit = ("F(frame, ip)),", "F(frame, ip)), VMG_POSITION_LAGS(VMG_NUMBER(1)),")
    with stopped(textbook(edits=(edit,)), ACCOUNTS) as gdb:
        assert [
            gdb(command).count("last saved") for command in ("vm bt", "bt", "vm disassemble")
        ] == [1, 1, 1]


def test_a_union_of_one_word_prints_as_a_value_and_a_pointer_as_a_pointer():
    union = "typedef union { value bits; double number; } boxed;\nboxed half = {.number = 0.5};\n"
    edits = (
        ("enum { CODE };", union + "enum { CODE };"),
        ('"value", VMG_VALUE)', '"boxed", VMG_VALUE)'),
    )
    with stopped(textbook(edits=edits), ACCOUNTS) as gdb:
        assert gdb("print half", "vm print -c half") == "$1 = 0.5\n0.5\n"
    with stopped(textbook(tagged=True), ACCOUNTS) as gdb:
        assert "(value *) 0x" in gdb("print vm.top") and gdb("print vm.top[-1]").endswith("= 5.0\n")
