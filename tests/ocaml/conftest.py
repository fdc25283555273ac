import pytest
from ocaml import compilers


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return compilers.builder("4.13", tmp_path_factory)


@pytest.fixture(scope="session")
def stripped():
    return compilers.stripped_copy
