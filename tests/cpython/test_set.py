"""`vm set`, proved by what the program then prints."""

import pytest

from cpython.harness import FUNCTION, PROGRAMS, Python, select, slot_named
from cpython.versions import MINOR

ONLY_3_11 = [
    ("compute", "count", "None", "reference-counted"),
    ("<listcomp>", ".0", "1", "cannot be written"),
]


def test_locals_cells_and_globals_change_the_result(tmp_path):
    with Python(tmp_path, PROGRAMS / "change.py") as gdb:
        select(gdb, "compute")
        for change in ("count = -5", "letter = 'z'", "items = ()", "data = b''", "shared = 256"):
            gdb(f"vm set {change}")
        select(gdb, "<module>")
        gdb("vm set scale = 3")
        assert "result -15 'z' () b'' 256\n" in gdb("continue")
        assert gdb("print $_exitcode").strip() == "$1 = 0"


def test_none_is_set_where_it_is_immortal(tmp_path):
    with Python(tmp_path, PROGRAMS / "change.py") as gdb:
        select(gdb, "compute")
        gdb("vm set items = None", "vm set letter = ''")
        assert ("'' [1]" if MINOR == 11 else "'' None") in gdb("continue")


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("refusals"), PROGRAMS / "change.py") as gdb:
        yield gdb


@pytest.mark.parametrize(
    "procedure, name, value, reason",
    [
        ("compute", "count", "1025" if MINOR >= 15 else "257", "no allocation"),
        ("compute", "count", "-6", "no allocation"),
        ("compute", "count", "1.5", "no allocation"),
        ("compute", "count", "'ab'", "no allocation"),
        ("compute", "count", "'", "no allocation"),
        ("compute", FUNCTION, "1", "relies on the type"),
        *(ONLY_3_11 if MINOR == 11 else []),
    ],
)
def test_unsafe_changes_are_refused(gdb, procedure, name, value, reason):
    select(gdb, procedure)
    before = slot_named(gdb, name)
    assert reason in gdb(f"vm set {name} = {value}")
    assert slot_named(gdb, name) == before


def test_a_raw_word_is_accepted(gdb):
    select(gdb, "compute")
    gdb(f"vm set -raw letter = {slot_named(gdb, 'data')['word']}")
    assert slot_named(gdb, "letter")["value"] == "b'old'"


def test_a_core_is_refused(gdb):
    with gdb.open_core() as core:
        select(core, "compute")
        assert "core" in core("vm set count = 1")
        assert slot_named(core, "count")["value"] == "1000"
