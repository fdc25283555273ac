"""Breakpoints and steps in a stock Lua, against debug.sethook."""

import re
from collections import Counter

import pytest
from lua.harness import LUA
from stopping.harness import PROGRAMS, between_rounds, hit_counts, line_of, lines_in
from support import run
from support.debugger import Gdb
from support.examples import procedures


def at(mark):
    return line_of("rounds.lua", mark)


@pytest.fixture(scope="module")
def events():
    rows = run(LUA, "rounds.lua", "trace", cwd=PROGRAMS).stdout.splitlines()
    return [(e, int(n), int(depth), name) for e, n, depth, name in (r.split("\t") for r in rows)]


@pytest.fixture
def gdb():
    with between_rounds(LUA, "rounds.lua", "clock") as session:
        yield session


def test_each_line_is_hit_as_often_as_a_hook_sees(gdb, events):
    expected = Counter(f"vm break rounds.lua:{n}" for event, n, *_ in events if event == "line")
    assert len(expected) > 25
    assert {each: hit_counts(gdb, [each])[each] for each in expected} == expected
    assert hit_counts(gdb, list(expected)) == expected


def test_each_name_is_hit_as_often_as_a_hook_sees(gdb, events):
    calls = [(n, name) for event, n, _, name in events if event != "line"]
    expected = Counter(f"vm break function <rounds.lua:{n}>" for n, _ in calls)
    # The traced coroutine has one more function, which names its body.
    expected += Counter(f"vm break {name}" for _, name in calls if name not in ("", "body"))
    expected.update({"vm break Account.deposit": 1, "vm break table.sort": 1, "vm break pcall": 1})
    assert hit_counts(gdb, list(expected)) == expected


def test_step_and_next_agree_with_a_hook(gdb, events):
    lines = [(n, depth) for event, n, depth, _ in events if event == "line"]
    gdb("delete", "vm break work", "continue")
    assert lines_in(gdb(f"vm step {len(lines)}")) == [n for n, _ in lines]
    own = [n for n, _ in lines if at("begins") <= n <= at("ends") and n != at("compares")]
    gdb("continue")
    assert lines_in(gdb(f"vm next {len(own)}")) == own


def test_finish(gdb):
    gdb("delete", f"vm tbreak rounds.lua:{at('bottom')}", "continue", "vm break factorial if 0")
    assert "n = 2" in gdb("vm finish")
    gdb("vm up", "vm finish")
    assert procedures(gdb)[0] == "work"
    gdb("vm tbreak last", "continue", "vm finish")
    assert procedures(gdb)[0] == "work"
    gdb(f"vm tbreak rounds.lua:{at('raises')}", "continue")
    assert "left by an error" in gdb("vm finish")
    assert procedures(gdb)[0] == "work"


def test_catch():
    with Gdb(LUA, cwd=PROGRAMS) as gdb:
        printed = gdb("vm catch -uncaught", "run rounds.lua escapes")
        assert "error: rounds.lua" in printed and lines_in(printed) == [at("escapes")]
        assert "t = {}" in printed and "exited with code 01" in gdb("continue")
        gdb("delete")
        counts = hit_counts(gdb, ["vm catch", "vm catch empty shelf"], "run")
        assert list(counts.values()) == [5, 3]


def test_pending_breakpoints_and_the_programs_own_hook():
    with Gdb(LUA, cwd=PROGRAMS) as gdb:
        assert "finaliser" in gdb("vm break __gc")
        gdb(f"vm break rounds.lua:{at('bottom')}", "vm break rounds.lua:1", "vm break absent")
        printed = gdb("run rounds.lua hooks")
        assert "rounds.lua has no code at line 1" in printed
        assert re.search(r"(?s)1 is pending: the program has set a debug hook.*1 stops at", printed)
        assert lines_in(printed) == [at("bottom")]
        assert "Breakpoint 3 stayed pending" in gdb("continue")


def test_no_hook_is_left_in_a_program_that_is_detached(tmp_path):
    script = (
        "local function f() end f() io.open(os.getenv('OUT'), 'w'):write(tostring(debug.gethook()))"
    )
    with Gdb(LUA, env={"OUT": str(tmp_path / "fifo")}) as gdb:
        run("mkfifo", tmp_path / "fifo")
        assert "Breakpoint 1, f" in gdb("vm break f", f'run -e "{script}"', "detach")
        assert (tmp_path / "fifo").read_text() == "nil"
