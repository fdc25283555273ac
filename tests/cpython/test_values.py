"""Values against `repr`, and the PyObject pretty-printer."""

import pytest

from cpython.harness import INCLUDE, PROGRAMS, UNLIMITED, Python, select, variables
from support import run


def assert_variables_match(gdb, oracle):
    gdb(*UNLIMITED)
    select(gdb, "<lambda>")
    assert variables(gdb.json("vm locals")) == oracle["frames"][1]["variables"]


def test_fixed_random_and_unicode_values_match_repr(tmp_path):
    with Python(tmp_path, PROGRAMS / "values.py") as gdb:
        for least in (90, 400, 28):
            oracle = gdb.oracle()
            assert len(oracle["frames"][1]["variables"]) >= least
            assert_variables_match(gdb, oracle)
            with gdb.open_core() as core:
                assert_variables_match(core, oracle)
            gdb("continue")


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("instances"), PROGRAMS / "values.py") as gdb:
        gdb("continue", "continue", "continue")
        select(gdb, "instances")
        yield gdb


def value(gdb, expression):
    return gdb.json(f"vm print {expression}")["value"]


def test_instances_show_their_attributes(gdb):
    gdb(*UNLIMITED)
    oracle = gdb.oracle()
    reprs = oracle["frames"][1]["variables"]
    assert value(gdb, "point") == reprs["point"] + " {x=1, größe=[2]}"
    assert value(gdb, "materialised") == reprs["materialised"] + " {x='a', y=None}"
    assert value(gdb, "slotted") == reprs["slotted"] + " {right=2.5}"
    assert value(gdb, "knot") == f"{reprs['knot']} {{me={reprs['knot']} {{...}}}}"
    opaque = f"<__main__.Opaque object at {oracle['addresses'][3]}>"
    assert value(gdb, "opaque") == f"{opaque} {-(2**40)} {{unit='m'}}"
    assert value(gdb, "module") == "<module 'sys'>"
    assert value(gdb, oracle["huge"]) == "<negative int of 20001 bits>"
    assert value(gdb, "abyss") == "[" * 41 + "..." + "]" * 41


def test_print_limits(gdb):
    gdb("set print elements 4", "set print max-depth 2")
    assert value(gdb, "long_list") == "[0, 1, 2, 3, ...]"
    assert value(gdb, "long_text") == "'abab'..."
    assert value(gdb, "nested") == "[[[...]]]"


def test_pyobject_printer(tmp_path):
    extension = tmp_path / "extension.so"
    include = f"-I{INCLUDE}"
    run("cc", "-g", "-shared", "-fPIC", include, PROGRAMS / "extension.c", "-o", extension)
    program = (
        "import ctypes, signal; signal.raise_signal(signal.SIGTRAP); "
        f"ctypes.PyDLL('{extension}').inspect(ctypes.py_object(dict(a=[1.5, 'é'])), None)"
    )
    with Python(tmp_path, "-c", program) as gdb:
        stop = gdb("set width 0", "set breakpoint pending on", "break inspect", "continue")
        assert "object={'a': [1.5, 'é']}" in stop
        assert gdb("print object").strip() == "$1 = {'a': [1.5, 'é']}"
        assert "ob_type" in gdb("print *object")
        assert "no object" in gdb("print (PyObject *) $sp")


def test_legacy_strings_subtypes_and_unfilled_containers(tmp_path):
    include = f"-I{INCLUDE}"
    run("cc", "-shared", "-fPIC", include, PROGRAMS / "subtypes.c", "-o", tmp_path / "subtypes.so")
    with Python(tmp_path, PROGRAMS / "forms.py") as gdb:
        for count in (113, 2):
            expected = gdb.oracle()["expected"]
            gdb(*UNLIMITED, "continue")
            document = gdb.json("vm locals")
            assert list(variables(document).values()) == expected
            assert (len(expected), document["problems"], document["notes"]) == (count, [], [])
            gdb("continue")
