"""Builds the OCaml test programs as a user would."""

import functools
import shutil
from pathlib import Path

import pytest
from support import BUILD, flags, run

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """`build("calls.ml", "-compact", name="dir/other.ml")` is the path of the executable."""

    @functools.cache
    def built(source, *options, name=None, debug=True, prepared=True):
        folder = tmp_path_factory.mktemp("ocaml")
        name = name or source
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(PROGRAMS / source, folder / name)
        for shared in ("probe.ml", "stubs.c"):
            shutil.copy(PROGRAMS / shared, folder)
        command = ["ocamlopt", *["-g"] * debug, "-w", "-24", "-I", BUILD / "include", *options]
        adapter = flags("ocaml") if prepared else ["-ccopt", "-DUNPREPARED"]
        run(*command, "stubs.c", "probe.ml", name, *adapter, "-o", "program", cwd=folder)
        return folder / "program"

    return built


@pytest.fixture(scope="session")
def stripped():
    def copy_without_symbols(program):
        copy = program.with_name("stripped")
        run("strip", "-o", copy, program)
        return copy

    return copy_without_symbols
