"""At every line of varied programs, the listings agree with Lua's own debug library."""

import json

import pytest
from lua.harness import IS_5_5, LUA, at_clock
from support.examples import procedures


def as_the_oracle_shows(slot):
    text = slot["value"]
    if text.startswith('"'):
        return text if len(text) < 102 else "long"
    if text.startswith(("<userdata", "<light userdata")):
        return "userdata"
    if text.startswith(("{", "<")):
        return slot["word"]
    is_float = text not in ("nil", "true", "false") and not text.lstrip("-").isdigit()
    return f"float {float(text):.17g}" if is_float else text


def agree(frame, seen):
    name, source, line, is_tail_call, variables, _ = seen
    assert frame["procedure"] == name or name is None
    assert (frame["kind"] == "native") == (source == "[C]")
    assert (frame["file"], frame["line"] or -1) == (
        None if source in ("[C]", "?") else source,
        line,
    )
    assert (frame["note"] == "after a tail call") == is_tail_call
    slots = [slot for slot in frame["slots"] if slot["role"] in ("variable", "argument")]
    assert [[slot["name"], as_the_oracle_shows(slot)] for slot in slots] == variables
    assert not frame["guess"] and not any(slot["guess"] for slot in slots)


@pytest.mark.parametrize("script", ["functions", "events", "coroutines"] + ["since_5_5"] * IS_5_5)
def test_every_line(script):
    stops = 0
    with at_clock(LUA, f"oracle.lua {script}.lua") as gdb:
        printed = gdb.output
        while "VIEW " in printed:
            seen = json.loads(printed.split("VIEW ")[1].splitlines()[0])
            document = gdb.json("vm bt -full -all")
            assert (
                document["problems"] == document["notes"] == gdb.json("vm check")["problems"] == []
            )
            # The two newest are os.clock and the hook.
            for frame, own in zip(document["frames"][2:], seen, strict=True):
                agree(frame, own)
            if seen[0][5]:
                gdb("vm frame 2")
                children = gdb.json("vm print -children -all subject")["children"]
                shown = [as_the_oracle_shows(each) for each in children if not each["internal"]]
                assert shown == [value for _, value in seen[0][5]]
            stops += 1
            printed = gdb("continue")
    assert "exited normally" in printed and stops >= (20 if script == "since_5_5" else 70)


def test_a_call_that_has_no_name_is_called_as_a_traceback_calls_it():
    script = """function named() pcall(string.gsub, "a", "a", function() os.clock() end) end"""
    with at_clock(LUA, f"-e '{script} pcall(named)'") as gdb:
        anonymous = "function <(command line):1>"
        expected = ["clock", anonymous, "string.gsub", "pcall", "named", "pcall", "main chunk"]
        assert procedures(gdb)[:7] == expected


def test_a_finaliser_is_named():
    script = "setmetatable({}, {__gc = function() os.clock() end}) collectgarbage()"
    with at_clock(LUA, f"-e '{script}'") as gdb:
        assert procedures(gdb)[:3] == ["clock", "__gc", "collectgarbage"]
