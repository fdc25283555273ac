"""Builds each test program once."""

import functools

import pytest
from gprolog_hooks.helpers import PROGRAMS
from support import flags, run


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gprolog_hooks")
    foreign = folder / "foreign.o"
    run("gplc", "-c", "-C", "-g", PROGRAMS / "foreign.c", "-o", foreign)

    @functools.cache
    def build_program(name, *options, hooks=True):
        program = folder / "".join([name, *options, "-hooked" * hooks])
        adapter = flags("gprolog", *["--hooks"] * hooks)
        run("gplc", *options, "-o", program, PROGRAMS / f"{name}.pl", foreign, *adapter)
        # consult/1 would do the same through a temporary file, whose name differs in each run.
        run("pl2wam", "-w", "-o", f"{program}.wbc", PROGRAMS / f"{name}_consulted.pl")
        return program

    return build_program


@pytest.fixture(scope="session")
def tours(build):
    return build("tours")
