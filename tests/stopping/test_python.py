"""Breakpoints and steps in a stock CPython, against sys.settrace."""

import ast
import re
from collections import Counter

import pytest
from cpython.versions import IS_FREE_THREADED, SERIES, stripped
from stopping.harness import PROGRAMS, between_rounds, hit_counts, line_of, lines_in
from support import run
from support.debugger import Gdb
from support.examples import procedures

PYTHON = stripped(SERIES)
FLAGS = "-BS"


def at(mark):
    return line_of("rounds.py", mark)


@pytest.fixture(scope="module")
def events():
    return ast.literal_eval(run(PYTHON, FLAGS, "rounds.py", "trace", cwd=PROGRAMS).stdout)


@pytest.fixture
def gdb():
    with between_rounds(PYTHON, f"{FLAGS} rounds.py plain", "getppid") as session:
        yield session


def lines_seen(events, times=1):
    seen = Counter(f"vm break {file}:{n}" for kind, n, file, _ in events if kind == "line")
    return {command: count * times for command, count in seen.items()}


def calls_seen(events):
    modules = {"rounds.py": "__main__", "shelf.py": "shelf"}
    calls = [(modules[file], name) for kind, name, file, _ in events if kind == "call"]
    return Counter(f"vm break {module}.{name}" for module, name in calls)


def test_next_agrees_with_settrace(gdb, events):
    assert lines_in(gdb("vm next", "vm step"))[-1] == at("begins")
    expected = [n for kind, n, _, depth in events if kind == "line" and depth == events[0][3]]
    assert lines_in(gdb(f"vm next {len(expected) - 1}")) == expected[1:]


def test_step_agrees_with_settrace(gdb, events):
    expected = [n for kind, n, *_ in events if kind == "line"]
    assert lines_in(gdb("vm next", f"vm step {len(expected)}"))[1:] == expected


def test_catch_stops_once_where_it_is_raised(gdb):
    printed = gdb("vm catch LookupError", "continue")
    assert "Breakpoint 2, Empty(0)" in printed and lines_in(printed) == [at("raises")]
    assert procedures(gdb) == ["fail", "fail", "work", "<module>"]
    assert "left by an exception" in gdb("vm up", "vm finish")
    assert lines_in(gdb("vm frame")) == [at("handles")]
    gdb("delete 2", "continue")
    wanted = ["vm catch", "vm catch shelf.Empty", "vm catch Empt", "vm catch -uncaught"]
    assert list(hit_counts(gdb, wanted).values()) == [2, 1, 0, 0]


def test_uncaught_agrees_with_what_escapes():
    with Gdb(PYTHON, cwd=PROGRAMS) as gdb:
        printed = gdb("vm catch -uncaught", f"run {FLAGS} escapes.py")
        whole = []
        while "exited normally" not in printed:
            whole.append(procedures(gdb)[0] == "throw")
            printed += gdb("continue")
    stops = re.findall(r"^Breakpoint 1, (.*)", printed, re.M)
    assert stops == [f"Mine('{name}')" for name in re.findall(r"escaped from (\w+)", printed)]
    assert whole == [True, True, True, True, False, True]
    assert printed.count("the frame that raised it has been left") == 1


if IS_FREE_THREADED:

    def test_breakpoints_are_refused(gdb):
        assert "free-threaded" in gdb("vm break work")
        assert gdb("vm break") == "No `vm break` breakpoints.\n"

else:

    def test_each_name_and_line_alone_is_hit_as_often_as_settrace_sees(gdb, events):
        """After a few rounds the instructions are specialised, and some are fused."""
        expected = {**calls_seen(events), **lines_seen(events)}
        assert len(expected) > 60
        assert {each: hit_counts(gdb, [each])[each] for each in expected} == expected

    def test_more_breakpoints_than_debug_registers_in_two_threads(events):
        expected = dict(list(lines_seen(events, 2).items())[::4])
        expected["vm break Cart.add"] = 4
        with between_rounds(PYTHON, f"{FLAGS} rounds.py threads", "getppid") as gdb:
            assert hit_counts(gdb, list(expected)) == expected
            assert hit_counts(gdb, ["vm break price"]) == {"vm break price": 8}

    def test_pending_breakpoints_say_what_they_become():
        with Gdb(PYTHON, cwd=PROGRAMS) as gdb:
            printed = gdb("vm tbreak shelf.price", "vm break shelf.py:3", "vm break absent")
            assert printed.count("is pending") == 3
            printed = gdb(f"run {FLAGS} rounds.py trace")
            assert re.search(r"Temporary breakpoint 1 stops at price \(.*shelf.py:1\)", printed)
            assert "shelf.py has no code at line 3" in printed
            assert procedures(gdb)[:2] == ["price", "add"]
            printed = gdb("continue")
            assert "Breakpoint 3 stayed pending" in printed and "exited normally" in printed
            gdb("delete", f"vm break rounds.py:{at('bottom')} if 0", "condition 4 1")
            assert lines_in(gdb(f"run {FLAGS} rounds.py plain")) == [at("bottom")]

    def test_across_a_fork_a_failed_exec_and_an_exec():
        with Gdb(PYTHON, cwd=PROGRAMS) as gdb:
            counts = hit_counts(gdb, ["vm break marked"], f"run {FLAGS} execs.py")
            assert counts == {"vm break marked": 3}

    def test_a_condition_given_while_hooks_might_still_come():
        with Gdb(PYTHON, cwd=PROGRAMS) as gdb:
            gdb("set exec-wrapper env LD_PRELOAD=libm.so.6", "vm break price", "condition 1 0")
            gdb('vm break Cart.add if $_strlen("yes")')
            printed = gdb(f"run {FLAGS} rounds.py trace")
            assert "Error" not in printed and procedures(gdb)[0] == "add"
            gdb("condition 1 1", "disable 2", "continue")
            assert procedures(gdb)[0] == "price"
            assert "exited normally" in gdb("condition 1 0", "continue")
            assert re.search(r"(?m)^1 +breakpoint +keep y", gdb("info breakpoints"))
            gdb("condition 1 1", "run")
            assert procedures(gdb)[0] == "price"

    def test_gdb_manages_them(gdb):
        gdb("delete", 'vm break factorial if $_streq($vm_value("n"), "2")')
        assert "n = 2" in gdb("continue")
        assert "Error in testing" in gdb('condition 2 $vm_slot("absent")', "continue")
        assert "n = 2" in gdb("condition 2", "ignore 2 1", "continue")
        assert "(hit 4 times)" in gdb("vm break")
        gdb.type("commands 2\nsilent\nvm print n\ncontinue\nend")
        gdb.answer()
        printed = gdb(f"vm tbreak rounds.py:{at('ends')}", "continue")
        assert "\n1\n" in printed and "Breakpoint 2," not in printed
        assert lines_in(printed) == [at("ends")]
        assert "n = " not in gdb("disable 2", "vm tbreak outer", "continue")

    def test_finish_and_next_beside_breakpoints(gdb):
        gdb("delete", f"vm break rounds.py:{at('bottom')}", "continue", "vm break factorial if 0")
        assert "n = 2" in gdb("vm finish")
        assert len(procedures(gdb)) == 4
        gdb("vm break weigh")
        assert "Breakpoint 4, weigh" in gdb("vm up 2", "vm finish")
        assert "word = 'c'" in gdb("delete", "vm finish")
        gdb("vm tbreak squares", "continue", "vm finish")
        assert procedures(gdb)[0] == "work"
        gdb(f"vm tbreak rounds.py:{at('begins')}", "continue", "vm break shelf.price")
        assert "Breakpoint 7, price" in gdb("vm next 3")

    def test_a_watch_leaves_enough_registers_or_says_so(gdb):
        gdb("delete", "vm break outer", "continue", "vm next 3", "vm watch total")
        printed = gdb("vm next 4")
        assert "New value = 1" in printed and "may be missed" not in printed
        gdb("vm watch x", "vm watch inner")
        assert "debug registers" in gdb("vm next")
