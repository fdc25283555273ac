"""Paths, globals and coroutines in Debian's lua5.4, live and from a core."""

import pytest
from lua.harness import LUA, at_clock
from support.cores import engines, names, report
from support.debugger import Gdb
from support.examples import procedures, values

PATHS = {
    "timezone": '"ours"',
    "config.sizes": '{10, 20, [100] = "far"}',
    "config.sizes[2]": "20",
    "config.sizes[100]": '"far"',
    'config["two words"]': "2",
    "config[1.5]": '"x"',
    "config[true]": "0",
    "account.metatable.__name": '"Account"',
    "_ENV": "<globals>",
    "_ENV.config.name": '"demo"',
    "vararg1": '"extra"',
}


def look(gdb):
    chain = ["clock", "measure", "function <parked.lua:20>", "resume", "function <parked.lua:23>"]
    assert procedures(gdb)[:5] == chain and procedures(gdb)[6] == "main chunk"
    gdb("vm up")
    assert {path: gdb.json(f"vm print {path}")["value"] for path in PATHS} == PATHS
    assert "config.sizes has no [3]" in gdb("vm print config.sizes[3]")
    listed = gdb.json("vm engines")["engines"]
    states = ["running", "normal", "dead, by an error", "suspended", "normal"]
    assert [engine["state"] for engine in listed] == states
    gdb("vm engine 3", "vm frame 1")
    assert values(gdb.json("vm locals"))["doubled"] == "42"
    gdb("vm engine 2")
    assert [frame["line"] for frame in gdb.json("vm bt")["frames"]] == [10]
    gdb("vm engine 1")
    assert procedures(gdb)[:2] == chain[3:] and "main chunk" in procedures(gdb)


def test_live_and_from_a_core(tmp_path):
    with at_clock(LUA, "parked.lua") as gdb:
        look(gdb)
        core = gdb.core(tmp_path / "core")
    with Gdb(LUA, core) as gdb:
        look(gdb)
    dumped = engines(report(LUA, core))
    assert names(dumped[0]["frames"])[:2] == ["clock", "measure"] and len(dumped) == 5


def test_a_frames_own_environment_hides_the_globals():
    script = "x = 1 local clock = os.clock local _ENV = {x = 2} clock()"
    with at_clock(LUA, f"-e '{script}'") as gdb:
        assert gdb("vm print x") == "1\n" and gdb("vm up", "vm print x").endswith("\n2\n")


@pytest.mark.parametrize("typed", ["nil", "false", "-12", "2.5"])
def test_set_changes_the_payload_and_the_tag(typed):
    with at_clock(LUA, "parked.lua") as gdb:
        gdb("vm up", f"vm set limit = {typed}", f"vm set account.balance = {typed}")
        assert f"limit\t{typed}\t{typed}" in gdb("continue")


def test_where_finds_a_variable_in_a_window():
    with at_clock(LUA, "parked.lua") as gdb:
        address = gdb("vm up") and gdb.json("vm print limit")["address"]
        assert "slot limit = 7" in gdb(f"vm where {address}")


def test_check_finds_a_bad_tag_and_a_wild_object():
    with at_clock(LUA, "parked.lua") as gdb:
        gdb("vm up")
        limit, account = (gdb.json(f"vm print {name}")["address"] for name in ("limit", "account"))
        gdb(f"set *(char *)({limit} + 8) = 14", f"set *(long *){account} = {limit}")
        printed = gdb("vm check")
        assert "limit of the Lua call" in printed and "account of the Lua call" in printed


def test_an_escape_that_paths_do_not_know_is_not_guessed():
    with at_clock(LUA, "-e 't = {[\"61\"] = 1, a = 2} os.clock()'") as gdb:
        assert gdb('vm print t["\\x61"]') == "2\n"
        assert "knows only the escapes" in gdb('vm print t["\\61"]')


def test_a_global_of_a_function_that_has_no_environment_is_marked():
    with at_clock(LUA, "-e 'x = 1 local clock = os.clock; (function() clock() end)()'") as gdb:
        assert "the frame has no _ENV" in gdb("vm up", "vm print x")
        assert gdb("vm up", "vm print x").endswith("\n1\n")


def test_keys_and_upvalues_that_could_be_misread():
    script = "local code = 404 t = {[16] = 1} function f() return code end os.clock()"
    with at_clock(LUA, f"-e '{script}'") as gdb:
        assert gdb("vm print f.code", "vm print t[0x10]") == "404\n1\n"
        assert "no variable or expression is evaluated" in gdb("vm print t[code]")


def test_set_makes_no_float_of_an_integer():
    with at_clock(LUA, "parked.lua") as gdb:
        assert "Cannot build" in gdb("vm up", "vm set limit = 0xffffffffffffffff")


def test_a_watch_says_when_its_variable_has_left_the_cell():
    script = "do local w = 5 os.clock() w = #arg end local z = #arg + 77 print(z)"
    with at_clock(LUA, f"-e '{script}'") as gdb:
        first = gdb("vm up", "vm watch w", "continue")
        later = gdb("continue", "continue")
    assert "w changed" in first and "Note" not in first and "w seems to have left" in later
