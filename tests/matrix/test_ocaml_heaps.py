"""The tests of OCaml's heap and waits, on 4.14 and 5.3."""

import pytest
from ocaml import compilers
from ocaml.test_heap import *  # noqa: F401, F403
from ocaml.test_waits import *  # noqa: F401, F403

# Dynlink fails by itself in conda-forge's 4.14. test_ocaml_fibers.py runs this on 5.3.
del test_the_globals_of_a_plugin_are_roots  # noqa: F821


@pytest.fixture(scope="module", params=["4.14", "5.3"])
def build(request, tmp_path_factory):
    return compilers.builder(request.param, tmp_path_factory)
