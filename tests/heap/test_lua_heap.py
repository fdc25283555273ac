"""Lua's heap, against collectgarbage("count")."""

import re

import pytest
from heap.helpers import PROGRAMS, address_of, by_type, checked_while_stepping, found_after
from lua.harness import IS_5_5, LUA, at_clock, host
from support import LAUNCHER, flags, run
from support.debugger import Gdb

MARKS = 9


@pytest.fixture(scope="module")
def gdb():
    with at_clock(LUA, PROGRAMS / "holders.lua") as gdb:
        yield gdb


def first_cell(gdb, path):
    return gdb.json(f"vm print {path}")["address"]


def test_bytes_are_luas_own_count_live_and_in_a_core(gdb, tmp_path):
    live, everything = (float(slot["value"]) for slot in gdb.json("vm locals")["slots"])
    census = gdb.json("vm heap")
    assert census["complete"] and census["notes"] == [] and census["bytes"] == everything
    # The weak table has grown by one cell since `live`.
    assert census["garbage_count"] == 10
    assert 0 < everything - census["garbage_bytes"] - live <= 16
    assert by_type(census)["table Point"]["count"] == 300
    with Gdb(LUA, gdb.core(tmp_path / "core")) as dead:
        assert dead.json("vm heap") | {"notes": []} == census


def test_paths_are_in_luas_words(gdb):
    upvalue, local, by_key, chain = gdb.output.split("Breakpoint 1,")[0].split()[-4:]
    assert gdb.json(f"vm why {upvalue}")["expression"] == "tick.hidden"
    assert gdb.json(f"vm why {local}")["expression"].startswith("parked<mine in ")
    assert gdb.json(f"vm why {by_key}")["expression"].startswith("owner<its value in the weak")
    assert gdb.json(f"vm why {chain}")["root"] == "a global"
    assert gdb.json("vm why cache[2.5][1]")["expression"] == "cache[2.5][1]"
    gdb("vm frame 1")
    assert gdb.json("vm why kept")["root"].startswith("a variable of frame 1 (stop at holders.lua")
    gdb("vm frame 0")


def test_a_weak_reference_is_listed_and_keeps_nothing(gdb):
    held = gdb.json("vm referrers cache")["objects"]
    assert {(each["step"], each["strength"]) for each in held} == {
        (".cache", "strong"),
        ("[1]", "weak"),
    }
    assert "it is garbage" in gdb("vm why weak[2]")


def test_a_cell_is_in_its_table(gdb):
    for table, step, part in [("cache[2.5]", "[1]", "array"), ("cache.by_name", ".k7", "hash")]:
        said = gdb(f"vm where {first_cell(gdb, table + step)}")
        assert f"into the {part} part of the table at {address_of(gdb, table):#x}" in said


def test_owners(gdb):
    first, second = gdb.json("vm heap -retained")["owners"][:2]
    assert (first["path"], first["retained_count"]) == ("chain, a global", 5001)
    assert second["mostly_in"]["path"] == "cache.by_name, where cache is a global"


def test_seeded_faults(gdb):
    point, cell = address_of(gdb, "cache.by_name.k7"), first_cell(gdb, "cache.by_name.k7.text")
    said = found_after(gdb, ("long", cell, 4096))
    assert f".text of the table Point at {point:#x} points to 0x1000, which is not alloc" in said
    assert "that is cache.by_name.k7, where cache is a global" in said
    assert "into the middle of the table Point" in found_after(gdb, ("long", cell, point + 8))
    assert "an object of another kind" in found_after(gdb, ("long", cell, point))
    assert "tag 0x4f, which is of no kind" in found_after(gdb, ("char", f"{cell} + 8", 0x4F))
    assert "has a header of no known kind" in found_after(gdb, ("char", point + 8, 0x3F))
    assert found_after(gdb) == ""


def test_garbage_must_be_whole_since_it_will_be_freed():
    script = "collectgarbage('stop') weak = setmetatable({{x = 1}}, {__mode = 'v'}) os.clock()"
    with at_clock(LUA, f'-e "{script}"') as gdb:
        dead = address_of(gdb, "weak[1]")
        nodes = ("long", dead + 24, 8)
        said = found_after(gdb, nodes)
        assert said.startswith(f"the table at {dead:#x} has a part at 0x10 that cannot be read")
        assert "has a header of no known kind" in found_after(gdb, ("char", dead + 8, 0x3F))
        metatable = ("long", dead + (32 if IS_5_5 else 40), 4096)  # which a sweep may have freed
        assert found_after(gdb, metatable) == ""
        assert found_after(gdb, metatable, nodes) == said


def test_what_a_damaged_object_held_is_not_called_garbage(gdb):
    point, cell = address_of(gdb, "cache.by_name.k7"), first_cell(gdb, "cache.by_name.k7")
    gdb(f"set *(long *){cell} = 4096")
    said, census = gdb(f"vm where {point}"), gdb.json("vm heap")
    gdb(f"set *(long *){cell} = {point}")
    assert said.endswith("[not reached]\n") and not census["garbage_is_certain"]


def test_a_broken_list_gives_the_census_so_far(gdb):
    whole, link = gdb.json("vm heap"), address_of(gdb, "cache.by_name.k7")
    gdb(f"set $link = *(long *){link}", f"set *(long *){link} = 8")
    census = gdb.json("vm heap")
    gdb(f"set *(long *){link} = $link")
    assert not census["complete"] and 5000 < census["count"] < whole["count"]
    assert "the list of Lua's objects" in census["problems"][0]["message"]


def test_a_missed_barrier_is_found():
    script = "collectgarbage('generational') old = {false} collectgarbage() young = {} os.clock()"
    with at_clock(LUA, f'-e "{script}"') as gdb:
        assert found_after(gdb) == ""
        cell = int(first_cell(gdb, "old[1]"), 16)
        tag = ("char", cell + (12 if IS_5_5 else 8), 0x45)
        said = found_after(gdb, ("long", cell, address_of(gdb, "young")), tag)
    assert said.startswith("[1] of the table") and "from old to young" in said


def test_an_object_left_unmarked_is_found():
    with at_clock(LUA, PROGRAMS / "sweeping.lua") as gdb:
        assert found_after(gdb) == ""
        marks = address_of(gdb, "kept[1]") + MARKS
        own_white = f"*(char *){address_of(gdb, 'fresh') + MARKS}"
        said = found_after(gdb, ("char", marks, f"{own_white} ^ 0x18"))
    assert "was left unmarked" in said and "that is kept[1]" in said


@pytest.mark.parametrize("mode", ["incremental", "generational"])
def test_no_false_alarm_while_it_collects(mode):
    with at_clock(LUA, f"{PROGRAMS}/churn.lua {mode}") as gdb:
        gdb("break free", "break realloc")
        found = checked_while_stepping(gdb, 80, 60)
    assert found["alarms"] == []
    assert any("the collector is at work" in note for note in found["notes"])


def test_a_damaged_size_in_the_description_is_refused():
    with at_clock(host(*flags("lua")), "'os.clock()'") as gdb:
        assert gdb("set 'descriptor.c'::constants[1] = 0") == ""  # of a value
        for command in ("vm heap", "vm bt", "vm tasks"):
            assert "description of Lua is damaged" in gdb(command, timeout=20)


def instructions_of_census(folder, local_count, operand_count):
    """With 100 frames that each have so many, in a core."""
    names = ", ".join(f"v{i}" for i in range(local_count + 1))
    call = f"math.max({'1, ' * operand_count}deep(n - 1))"
    body = f"local {names} if n == 0 then return os.clock() end return {call}"
    (folder / "wide.lua").write_text(f"local function deep(n) {body} end deep(100)")
    with at_clock(LUA, folder / "wide.lua") as gdb:
        command = (LAUNCHER, "dump", "--heap", LUA, gdb.core(folder / "core"))
    counted = run("valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *command)
    return int(re.search(r"Collected : (\d+)", counted.stderr)[1])


def test_locals_and_operands_cost_their_sum_and_not_their_product(tmp_path):
    neither, only_locals, only_operands, both = (
        instructions_of_census(tmp_path, *counts) for counts in [(0, 0), (99, 0), (0, 99), (99, 99)]
    )
    assert both - neither < 1.5 * (only_locals + only_operands - 2 * neither)
