"""Builds each test program once."""

import functools
from pathlib import Path

import pytest
from support import BUILD, flags, run

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gprolog")
    foreign = folder / "foreign.o"
    run("gplc", "-c", "-C", f"-g -I{BUILD / 'include'}", PROGRAMS / "foreign.c", "-o", foreign)

    @functools.cache
    def build_program(name, *others):
        sources = [PROGRAMS / f"{source}.pl" for source in (name, *others)]
        run("gplc", "-o", folder / name, *sources, foreign, *flags("gprolog"))
        return folder / name

    return build_program


@pytest.fixture(scope="session")
def search(build):
    return build("search", "probe")


@pytest.fixture(scope="session")
def stripped(search):
    run("strip", "-o", f"{search}-stripped", search)
    return Path(f"{search}-stripped")


@pytest.fixture(scope="session")
def programs():
    return PROGRAMS
