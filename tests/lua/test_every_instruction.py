"""A healthy Lua, stopped at any machine instruction, is not called damaged."""

import json

from lua.harness import LUA, PROGRAMS, at_clock


def test_no_false_alarm():
    with at_clock(LUA, "steps.lua") as gdb:
        printed = gdb("finish", "break exit", f"source {PROGRAMS}/stepper.py", timeout=3600)
    found = json.loads(printed.splitlines()[-1])
    print(found)
    assert found["alarms"] == [] and found["steps"] > 500
    assert {"select", "grow", "yield", "error"} <= set(found["procedures"])


def test_a_coroutine_that_is_being_made_in_dirty_memory(monkeypatch):
    monkeypatch.setenv("STRIDE", "1")
    monkeypatch.setenv("MALLOC_PERTURB_", "85")
    with at_clock(LUA, "-e 'os.clock() coroutine.create(print)'") as gdb:
        gdb("break lua_newthread", "continue", "break lua_xmove")
        printed = gdb(f"source {PROGRAMS}/stepper.py", timeout=3600)
    found = json.loads(printed.splitlines()[-1])
    assert found["alarms"] == [] and found["steps"] > 100


def test_moments_that_last_two_instructions():
    with at_clock(LUA, "-e 'local function f() os.clock() end f()'") as gdb:
        state = gdb.json("vm engines")["engines"][0]["context"]
        call = gdb.json("vm bt")["frames"][1]["address"]
        # The state has its new stack, and not yet that stack's end.
        gdb(f"set *(long *)({state} + 40) = 4096")
        assert "no problems" in gdb("vm check")
        # f returns: a result's payload is over the function, and its tag is not yet.
        gdb(f"set *(long *)({state} + 32) = {call}", f"set **(long **){call} = 2")
        document = gdb.json("vm bt")
    assert document["problems"] == [] and document["frames"][0]["note"] == "unsettled"


def test_a_call_whose_top_has_become_an_offset():
    with at_clock(LUA, "-e 'os.clock()'") as gdb:
        state = gdb.json("vm engines")["engines"][0]["context"]
        call = gdb.json("vm bt")["frames"][1]["address"]
        # From 5.4.6, a stack's move starts so.
        gdb(f"set *(long *)({state} + 16) = 128", f"set *(long *)({call} + 8) = 256")
        gdb(f"set *(long *)({state} + 32) = {call}")
        document = gdb.json("vm bt")
    assert document["problems"] == [] and document["frames"][0]["note"] == "unsettled"


def test_a_loop_that_saves_no_position_is_found_in_a_register(tmp_path):
    (tmp_path / "spin.lua").write_text("os.clock()\nlocal n = 0\nwhile true do\nn = n + 1 end")
    with at_clock(LUA, tmp_path / "spin.lua") as gdb:
        gdb("finish", "stepi 1000")
        frames = [gdb("stepi") and gdb.json("vm bt -full")["frames"][0] for _ in range(40)]
    found = [frame for frame in frames if frame["note"] == "position guessed from a register"]
    assert len(found) > 20 and {frame["line"] for frame in found} <= {3, 4}
    assert all(frame["lags"] for frame in frames)
    assert all(frame["slots"][0]["name"] == "n" and frame["slots"][0]["guess"] for frame in found)
