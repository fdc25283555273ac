"""Watching, setting and expanding the values of a machine that is described by data alone."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from commands.test_expanding import children, create
from support.examples import EXAMPLES, compiled, procedures, sources, stopped, textbook

SOURCE = Path(__file__).parent / "programs" / "growing.lisp"
EITHER = pytest.mark.parametrize("tagged", [False, True])


@contextmanager
def in_read(program):
    with stopped(program, SOURCE) as gdb:
        gdb("delete")
        yield gdb


def changes(gdb):
    """The new value at each stop, until the watch ends with its call."""
    seen = []
    while "has ended" not in (printed := gdb("continue")):
        seen += re.findall(r"New value = (.*)", printed)
        assert "x changed" in printed and len(seen) < 9, printed
    return seen


@EITHER
def test_a_watch_follows_the_stack_and_sees_the_tag(tagged):
    with in_read(textbook(tagged=tagged)) as gdb:
        assert "Hardware watchpoint" in gdb("vm watch x")
        assert changes(gdb)[:3] == ["nil", "false", "true"]
        assert "exited normally" in gdb("continue")


def test_what_realloc_writes_is_no_change_and_hooks_are_not_needed(tmp_path):
    folder = EXAMPLES / "textbook"
    text = (folder / "machine.c").read_text()
    for old, new in (
        ("calloc(2 * size + 8, sizeof(value))", "realloc(old, (2 * size + 8) * sizeof(value))"),
        ("memcpy(larger, old, size * sizeof(value))", "(void)0"),
        ("free(old);", ""),
    ):
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "machine.c").write_text(text)
    others = [path for path in sources("textbook") if path.name != "machine.c"]
    with in_read(compiled(tmp_path / "machine.c", *others, "-I", folder, "-w")) as gdb:
        gdb("vm watch x")
        for value in ("nil", "false", "true"):
            assert f"New value = {value}\n" in gdb("continue")


@EITHER
def test_a_watch_on_a_path(tagged):
    with in_read(textbook(tagged=tagged)) as gdb:
        gdb("vm watch box.size")
        assert "Old value = 1.0\nNew value = 2.0\n" in gdb("continue")
        assert ("Only a word" in gdb("vm watch -log box.size")) == tagged


@EITHER
def test_set_takes_numbers_and_constants(tagged):
    with in_read(textbook(tagged=tagged)) as gdb:
        for typed, shown in (("nil", "nil"), ("2.5", "2.5"), ("-3", "-3.0"), ("true", "true")):
            assert gdb(f"vm set x = {typed}").startswith(f"x = {shown} (was")
        assert "= 1000.0 (was 7.0)" in gdb("vm set box.items[1] = 1e3")
        for typed in ("nan", "1e999", "vm.frame_count", "puts(0)"):
            assert "Cannot build" in gdb(f"vm set x = {typed}")


@EITHER
def test_values_print_and_expand(tagged):
    with in_read(textbook(tagged=tagged)) as gdb:
        assert gdb("output vm.stack[2]") == "0.0"
        create(gdb, "box", '$vm_variable("box")')
        items = children(gdb, children(gdb, "box")["items"][1])
        assert [value for value, _ in items.values()] == ["5.0", "7.0"]


@pytest.mark.parametrize("tagged", [False, True])
def test_a_c_variable_expands_to_any_depth(tagged):
    with in_read(textbook(tagged=tagged)) as gdb:
        gdb("break store", "continue")
        create(gdb, "in_c", "vm.top[-3]")
        assert children(gdb, children(gdb, "in_c")["items"][1])["[1]"][0] == "7.0"


@EITHER
def test_functions_and_where_take_the_whole_value(tagged):
    with in_read(textbook(tagged=tagged)) as gdb:
        assert gdb('output $vm_value("box.items[0]")') == '"5.0"'
        assert gdb.json("vm where &x")["slot"] == "x"
        assert gdb("complete vm print box.it") == "vm print box.items\n"


def test_break_takes_the_languages_function_before_it_is_defined():
    with stopped(textbook(), SOURCE, at="main") as gdb:
        gdb("vm break read", "continue")
        assert procedures(gdb) == ["read", "script"]
        gdb("delete", "vm engine 0")
        assert "proceed read" in gdb("vm finish")
