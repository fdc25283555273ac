"""Terms against writeq/1, and setting them."""

import pytest
from gprolog.helpers import frames, stopped, values


@pytest.mark.parametrize("family, count", [("listed", 95), ("generated", 40)])
def test_terms_are_written_as_writeq_writes_them(build, family, count):
    compared = 0
    with stopped(build("terms"), family, at="look") as gdb:
        gdb("set print elements unlimited")
        printed = gdb.printed
        while "term\t" in printed:
            expected = printed.split("term\t")[1].split("\n")[0]
            assert gdb.json("vm print term")["value"] == expected
            compared += 1
            printed = gdb("continue")
        assert "exited normally" in printed
    assert compared >= count


def test_cyclic_and_huge_terms_are_cut(build):
    with stopped(build("terms"), "unwritable", at="look") as gdb:
        gdb("set print elements 4", "set print max-depth 2")
        shown = []
        for _ in range(3):
            shown.append(gdb.json("vm print term")["value"])
            gdb("set print elements unlimited", "set print max-depth unlimited")
            unlimited = gdb.json("vm print term")["value"]
            assert "..." in unlimited or unlimited.endswith(",99999,100000]")
            gdb("set print elements 4", "set print max-depth 2", "continue")
    assert shown == ["[a,a,a,a|...]", "f(f(...,...),f(...,...))", "[1,2,3,4|...]"]


def test_words_that_are_not_terms(search):
    with stopped(search, "sizes") as gdb:
        for word, expected in [
            ("6", "<not a term: 0x6>"),
            ("0", "<not a term: 0x0>"),
            ("0x1001", "<not a term: 0x1001>"),
            ("0xffffffff3", "<not a term: 0xffffffff3>"),
            ("$r15 + 64", "<above H>"),
        ]:
            assert gdb.json(f"vm print {word}")["value"] == expected
        gdb("set ((long *) $r15)[-1] = $r15 - 16", "set ((long *) $r15)[-2] = $r15 - 8")
        assert "loop of references" in gdb.json("vm print $r15 - 8")["value"]


def test_plain_print_shows_terms_code_and_frames(search):
    with stopped(search, "look", at="look") as gdb:
        assert "term=f(a,[1,2],'A b')" in gdb.printed
        assert "f(a,[1,2],'A b')" in gdb("print term")
        assert "pick/1+" in gdb("print ((CodePtr *) $r14)[-1]")
        choice = gdb("print (WamWordP) $r14")
        assert "choice point" in choice and "A1 = a" in choice


def test_convenience_functions_in_a_condition(search):
    with stopped(search, "queens") as gdb:
        assert gdb('output $vm_reg("B") == $r14') == "1"
        gdb("delete", 'break *X0_safe__a3 if $_streq($vm_value("A1"), "[1,3]")', "continue")
        assert values(frames(gdb)[0]["slots"])["A1"] == "[1,3]"


@pytest.mark.parametrize("typed", ["-12", "1152921504606846975", "b", "'A b'", "[]", "=.."])
def test_the_program_sees_what_is_set(search, typed):
    with stopped(search, "set") as gdb:
        gdb("vm frame 1", f"vm set Y0 = {typed}")
        assert values(frames(gdb)[1]["slots"]) == {"Y0": typed}
        assert f"holds({typed})" in gdb("continue")


def test_what_needs_memory_is_not_set(search):
    with stopped(search, "set") as gdb:
        gdb("vm frame 1")
        for typed, reason in [
            ("never_mentioned", "has no atom"),
            ("f(x)", "need the heap"),
            ("Variable", "need the heap"),
            ("1.5", "need the heap"),
            ("1152921504606846976", "61 bits"),
        ]:
            assert reason in gdb(f"vm set Y0 = {typed}")
        assert "holds(a)" in gdb("continue")
