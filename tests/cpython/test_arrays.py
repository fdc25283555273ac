"""NumPy's arrays against its own account of them, on a stock Python."""

import pytest
from cpython.library_checks import (
    assert_impostors_are_plain_instances,
    differences,
    stopped,
    value,
    when_damaged,
)
from cpython.versions import SERIES, with_numpy


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    yield from stopped(tmp_path_factory.mktemp("arrays"), "arrays.py", python=with_numpy(SERIES))


def test_shape_dtype_and_elements_live_and_in_a_core(gdb):
    assert differences(gdb, gdb.oracle()) == []
    with gdb.open_core() as core:
        assert differences(core, gdb.oracle()) == []


def test_namesakes_and_masked_arrays_are_not_imitated(gdb):
    assert_impostors_are_plain_instances(gdb)


def test_elements_that_cannot_be_read_say_so(gdb):
    assert value(gdb, "records").startswith("array(<elements not read>, shape=(2,), dtype=<numpy.")
    assert "dtype are not listed" in gdb("vm print records[0]")


def test_only_the_first_elements_are_read(gdb):
    gdb("set print elements 5")
    assert [value(gdb, "grid"), value(gdb, "huge")] == [
        "array([[0.0, 4.0, 8.0], [1.0, 5.0, ...]], shape=(4, 3), dtype=float64)",
        "array([[1, 1, 1, 1, 1, ...]], shape=(1000000000, 1000000000), dtype=int64)",
    ]


@pytest.mark.parametrize("index, word", [(0, 8), (1, 3), (5, 0)], ids=["data", "axes", "dtype"])
def test_damage_is_reported(gdb, index, word):
    assert when_damaged(gdb, "grid", index, lambda _: word).startswith("<damaged numpy.ndarray")
