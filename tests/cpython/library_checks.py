"""Checks of a program that has reported through programs/samples.py."""

from cpython.harness import NOTHING, PROGRAMS, UNLIMITED, Python, poke


def stopped(folder, program, **options):
    with Python(folder, PROGRAMS / program, preload=NOTHING, **options) as gdb:
        assert "SIGTRAP" in gdb.stop, gdb.stop
        yield gdb


def value(gdb, path):
    return gdb.json(f"vm print {path}")["value"]


def differences(gdb, oracle):
    """Pairs of our text and Python's, among all the groups and paths."""
    gdb(*UNLIMITED)
    pairs = [(value(gdb, path), own) for path, own in oracle["paths"].items()]
    for group, expected in oracle["groups"].items():
        document = gdb.json(f'vm print -children -all held["{group}"]')
        assert document["problems"] == [], group
        pairs += zip((child["value"] for child in document["children"]), expected, strict=True)
    return [(ours, own) for ours, own in pairs if ours != own]


def assert_impostors_are_plain_instances(gdb):
    gdb("set print elements 20", "set print max-depth 2")
    for index, identity in enumerate(gdb.oracle()["identities"]):
        assert value(gdb, f"others[{index}]").startswith(identity)


def when_damaged(gdb, name, index, change):
    """How a value is shown with a word changed. Words are counted from the end of its header."""
    gdb(*UNLIMITED)
    address = int(gdb.json(f"vm print {name}")["word"], 16) + gdb.oracle()["header"] + 8 * index
    original = int(gdb(f"output/x *(unsigned long *) {address}"), 16)
    poke(gdb, address, change(original))
    shown = value(gdb, name)
    poke(gdb, address, original)
    return shown
