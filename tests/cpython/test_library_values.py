"""The library's values against `repr`, on a stock Python."""

import pytest
from cpython.library_checks import (
    assert_impostors_are_plain_instances,
    differences,
    stopped,
    value,
    when_damaged,
)


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    yield from stopped(tmp_path_factory.mktemp("library"), "library.py")


def test_each_is_shown_as_repr_shows_it_live_and_in_a_core(gdb):
    assert differences(gdb, gdb.oracle()) == []
    with gdb.open_core() as core:
        assert differences(core, gdb.oracle()) == []


def test_a_repr_that_is_not_the_librarys_is_not_imitated(gdb):
    assert_impostors_are_plain_instances(gdb)
    assert value(gdb, "others[13]").endswith("> Sub(1, 2, 3)")


def test_fields_that_cannot_be_read_say_so(gdb):
    assert value(gdb, "unmade") == "Order.Line(price=<unbound>)"
    assert value(gdb, "lazy") == "Sub(number=<computed when it is read>, größe=None)"


def test_limits_cut_and_say_so(gdb):
    gdb("set print elements 5", "set print max-depth 1")
    assert {path: value(gdb, path) for path in ("queue", "counted", "order", "home")} == {
        "queue": "deque([0, 1, 2, 3, 4, ...], maxlen=300)",
        "counted": "Counter({6: 6, 13: 6, 20: 6, 27: 6, 34: 6, ...})",
        "order": "Order(number=1, größe=Pair(...))",
        "home": "PosixPath('/home'...)",
    }


@pytest.mark.parametrize(
    "name, index, change",
    [
        ("queue", 0, lambda length: length + 1),
        ("queue", 1, lambda block: block + 8),
        ("queue", 3, lambda first: 64),
        ("queue", 6, lambda bound: -2),
        ("moment", 1, lambda parts: parts | 0xFF << 24),
        ("moment", 3, lambda zone: 0),
        ("moment.tzinfo", 0, lambda offset: offset + 8),
        ("span", 1, lambda days_and_seconds: 86400 << 32),
        ("price", 1, lambda flags: flags | 6),
        ("price", 3, lambda digits: digits - 1),
        ("price", 3, lambda digits: digits + 1),
        ("price", 6, lambda limbs: 8),
    ],
)
def test_damage_is_reported(gdb, name, index, change):
    shown = when_damaged(gdb, name, index, change)
    assert shown.startswith(("<damaged ", "<unsettled collections.deque"))
