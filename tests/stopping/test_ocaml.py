"""Breakpoints in native OCaml, against the program's own counts by Printexc's names."""

import os
import shutil

import pytest
from ocaml.compilers import activated, stripped_copy
from stopping.harness import PROGRAMS, hit_counts, line_of, lines_in
from support import run
from support.debugger import Gdb
from support.examples import procedures

RELEASE = os.environ.get("VMGLASS_OCAML", "4.13")


def at(mark):
    return line_of("names.ml", mark)


def built(folder, *options):
    shutil.copy(PROGRAMS / "names.ml", folder)
    run("ocamlopt", "-g", *options, "names.ml", "-o", "names", cwd=folder, env=activated(RELEASE))
    return folder / "names"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return built(tmp_path_factory.mktemp("names"))


def own_counts(program):
    rows = [row.split(" ", 1) for row in run(program, check=False).stdout.splitlines()]
    assert len(rows) == 10
    return {f"vm break {name}": int(count) for count, name in rows}


def test_every_name_before_a_run_and_after_an_exit(program):
    expected = own_counts(program)
    expected[f"vm break names.ml:{at('repeats')}"] = 4
    expected[f"vm break names.ml:{at('inlined')}"] = expected["vm break Names.small"]
    expected["vm break Names.Make"] = 1
    with Gdb(program) as gdb:
        for _ in range(2):
            assert hit_counts(gdb, list(expected), "run") == expected
        assert "ambiguous" in gdb("vm break twin")
        assert "The next line that has one is 5" in gdb("vm break names.ml:4")
        assert "No code is from absent.ml" in gdb("vm break absent.ml:4")


def test_every_name_without_line_tables(program):
    expected = own_counts(program)
    with Gdb(stripped_copy(program)) as gdb:
        assert hit_counts(gdb, list(expected), "run") == expected


def test_the_names_that_dune_wraps(tmp_path):
    shutil.copy(PROGRAMS / "names.ml", tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/util.ml").write_text('let () = print_string ""\nlet[@inline never] f x = x\n')
    (tmp_path / "lib/dune").write_text("(library (name kit))")
    (tmp_path / "first.ml").write_text("let () = ignore (Kit.Util.f 1)\n")
    (tmp_path / "main.ml").write_text("include First\ninclude Names\n")
    (tmp_path / "dune-project").write_text("(lang dune 2.0)")
    (tmp_path / "dune").write_text("(executable (name main) (libraries kit) (flags (-w -a)))")
    run("dune", "build", "--root", ".", "./main.exe", cwd=tmp_path, env=activated(RELEASE))
    program = tmp_path / "_build/default/main.exe"
    expected = own_counts(program)
    expected["vm break Names.Outer.twin"] = expected["vm break Dune__exe__Names.Outer.twin"]
    expected.update({"vm break Kit.Util.f": 1, "vm break Kit__Util.f": 1})
    with Gdb(program) as gdb:
        assert hit_counts(gdb, list(expected), "run") == expected


def test_catch(program):
    with Gdb(program) as gdb:
        wanted = {"vm catch Config": 2, "vm catch Stdlib.Exit": 1, "vm catch -uncaught": 1}
        assert hit_counts(gdb, list(wanted), "run") == wanted
        assert "saw no Confg." in gdb("vm catch Confg", "run", "delete")
        printed = gdb("vm catch -uncaught", "run")
        assert '"lost", 4' in printed and lines_in(printed) == [at("raises")]
        assert procedures(gdb)[:2] == ["Names.throw", "Names.sift"]


def test_finish_past_an_exception_and_beside_a_false_condition(program):
    with Gdb(program) as gdb:
        gdb("vm tbreak Names.throw", "run", "vm break Names.sift if 0")
        assert "left by" in gdb("vm finish")
        assert procedures(gdb)[0] == "Names.sift"
        gdb("delete", "vm break Names.throw", "continue", "delete", "vm up")
        address = gdb.json("vm bt")["frames"][2]["pc"]
        printed = gdb(f"break *{address} if 0", "vm finish")
        assert "#0  Names " in printed and "left by" not in printed
