"""`vm disassemble` of machine code, against GDB's own `disassemble`."""

import re
from contextlib import contextmanager

from specimens import gprolog, mercury, ocaml
from support import flags, run
from support.debugger import Gdb


@contextmanager
def at_stop(runtime, folder):
    specimen = next(runtime.specimens(folder))
    with Gdb(specimen.program) as gdb:
        gdb("set width 0", *specimen.commands)
        yield gdb


def gdbs_own(gdb, what):
    return re.findall(r"0x0*([0-9a-f]+) <\+\d+>:\t(\S+)", gdb(f"disassemble {what}"))


def ours(code):
    return [(each["address"][2:], each["mnemonic"].split()[0]) for each in code["instructions"]]


def current(code):
    return [each for each in code["instructions"] if each["current"]]


def test_ocaml_has_lines_and_names_its_callees(tmp_path):
    with at_stop(ocaml, tmp_path) as gdb:
        frame = gdb.json("vm frame 3")["frames"][0]
        code = gdb.json("vm disassemble")
        assert ours(code) == gdbs_own(gdb, frame["pc"])
        assert [(each["address"], each["line"]) for each in current(code)] == [(frame["pc"], 11)]
        assert code["notes"] == code["problems"] == [] and not code["omitted"]
        text = gdb("vm disassemble")
        assert re.search(r"jmp +<Calls.leaf>\n", text) and "camlCalls" not in text
        assert frame["pc"] in gdb("with vm raw-addresses on -- vm disassemble")
        assert not current(gdb.json("vm disassemble Calls.leaf"))
        assert "No procedure" in gdb("vm disassemble Calls.absent")


def test_gnu_prolog_names_alternatives_and_a_core_is_the_same(tmp_path):
    with at_stop(gprolog, tmp_path) as gdb:
        alternative = gdb.json("vm choices")["choices"][0]["alternative"]
        text = gdb("vm disassemble pick/1")
        assert f"<{alternative}>" in text and f"\n{alternative}" in text
        gdb("vm frame 1")
        code = gdb.json("vm disassemble")
        assert ours(code) == gdbs_own(gdb, "X0_probe__a1")
        assert {each["line"] for each in code["instructions"]} == {None}
        before = code["instructions"][code["instructions"].index(current(code)[0]) - 1]
        assert before["mnemonic"] == "jmp" and before["operands"].endswith(" <here/0>")
        core = gdb.core(tmp_path / "core")
    with Gdb(tmp_path / "everything", core) as gdb:
        assert gdb("vm disassemble pick/1") == text


def test_a_mercury_procedure_in_pieces(tmp_path):
    with Gdb(mercury.compiled(tmp_path, "machine", "-O1", "-falign-functions=64")) as gdb:
        gdb("set width 0", "break stop_here", "run", "vm frame 1")
        pieces = [gdbs_own(gdb, f"mercury__list__append_3_1{end}") for end in ("", "_i12")]
        code = gdb.json("vm disassemble")
        assert set(ours(code)) >= {*pieces[0], *pieces[1]} and code["notes"] == []
        assert [each["label"] for each in current(code)] == ["list.append/3-1_i12"]
        assert ours(gdb.json("vm disassemble list.append/3-1")) == ours(code)
        gdb("vm frame 2")
        assert "where this code starts is not known" in gdb("vm disassemble")


def test_a_long_procedure_is_cut_but_keeps_the_current_instruction(tmp_path):
    goals = "".join(f"atom_length(a{n}, _), " for n in range(400))
    (tmp_path / "long.pl").write_text(f"long :- {goals}halt, nl.\n:- initialization(long).\n")
    run("gplc", "long.pl", *flags("gprolog"), "-o", "long", cwd=tmp_path)
    with Gdb(tmp_path / "long") as gdb:
        gdb("set width 0", "break X0_halt__a0", "run", "vm frame 1")
        cut, whole = gdb.json("vm disassemble"), gdb.json("vm disassemble -all")
        assert cut["omitted"] and not whole["omitted"] and current(cut) == current(whole) != []
        assert ours(whole) == gdbs_own(gdb, "X0_long__a0")
        assert "left out" in gdb("vm disassemble")
