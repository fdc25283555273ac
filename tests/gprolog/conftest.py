"""Builds each test program once."""

import functools
from pathlib import Path

import pytest
from gprolog.helpers import stripped_copy
from support import BUILD, flags, run

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gprolog")
    foreign = folder / "foreign.o"
    run("gplc", "-c", "-C", f"-g -I{BUILD / 'include'}", PROGRAMS / "foreign.c", "-o", foreign)

    @functools.cache
    def build_program(name, *others, prepared=True):
        sources = [PROGRAMS / f"{source}.pl" for source in (name, *others)]
        program = folder / (name if prepared else f"{name}-plain")
        run("gplc", "-o", program, *sources, foreign, *(flags("gprolog") if prepared else ()))
        return program

    return build_program


@pytest.fixture(scope="session")
def search(build):
    return build("search", "probe")


@pytest.fixture(scope="session")
def stripped(search):
    return stripped_copy(search)


@pytest.fixture(scope="session")
def programs():
    return PROGRAMS
