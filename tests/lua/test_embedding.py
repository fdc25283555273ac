"""Lua inside other programs, and versions that must be refused."""

import pytest
from lua.harness import at_clock, host
from support import BUILD, flags, run
from support.cores import crash_core, dump, engines, names, report
from support.debugger import Gdb
from support.examples import procedures, stripped, values

STATIC = "-l:liblua5.4.a"
BUILDS = {
    "shared": host,
    "static": lambda: host(library=STATIC),
    "static and stripped": lambda: stripped(host(library=STATIC)),
    "prepared": lambda: host(*flags("lua"), library=STATIC),
}


@pytest.mark.parametrize("build", BUILDS)
def test_a_crash_in_a_c_function(build, tmp_path):
    program = BUILDS[build]()
    script = "local function risky(n) crash() end call_back(function() risky(1) end)"
    core = crash_core(tmp_path, program, script)
    expected = ["crash", "risky", "function <script:1>", "call_back", "main chunk"]
    assert names(engines(report(program, core))[0]["frames"]) == expected
    with Gdb(program, core) as gdb:
        assert procedures(gdb) == expected
        assert ("profile" in gdb("vm info")) == (build != "prepared")
        assert "[vm] risky (n=1)" in gdb("bt")


def test_with_symbols_each_call_lies_at_its_interpreter():
    script = "coroutine.wrap(function() call_back(function() os.clock() end) end)()"
    with at_clock(host(library=STATIC), f"'{script}'") as gdb:
        frames = gdb.json("vm bt -mixed -all")["frames"]
    order = [
        f["procedure"] for f in frames if f["file"] == "script" or f["procedure"] == "luaV_execute"
    ]
    anonymous, interpreter = "function <script:1>", "luaV_execute"
    assert order == [anonymous, interpreter, anonymous, interpreter, "main chunk", interpreter]


def test_the_program_dumps_itself():
    with at_clock(BUILDS["prepared"](), "'local function f() os.clock() end f()'") as gdb:
        assert "main chunk" in gdb("call (int)vmg_dump_backtrace(1)")


def test_each_thread_has_its_own_state():
    with at_clock(stripped(host()), "") as gdb:
        running = [each for each in gdb.json("vm engines")["engines"] if each["state"] == "running"]
        assert sorted(each["thread"] for each in running) == [2, 3, 4]
        for thread in 2, 3, 4:
            gdb(f"thread {thread}", "vm frame 1")
            assert values(gdb.json("vm locals"))["id"] == str(thread - 2)
            assert procedures(gdb)[-1] == "main chunk"


def test_of_two_states_on_one_thread_the_newer_is_selected():
    with at_clock(host(), "'sandbox(\"os.clock()\")'") as gdb:
        assert gdb.json("vm bt")["frames"][1]["file"] == "inner"
        gdb("vm engine 1")
        assert procedures(gdb) == ["sandbox", "main chunk"]


def test_a_coroutine_that_calls_into_the_main_thread():
    script = "coroutine.wrap(function() call_in_main(function() os.clock() end) end)()"
    with at_clock(host(), f"'{script}'") as gdb:
        listed = gdb.json("vm engines")["engines"]
        assert [(each["name"].split()[0], each["procedure"]) for each in listed] == [
            ("main", "clock"),
            ("coroutine", "call_in_main"),
        ]


def test_an_idle_state_has_its_globals_and_a_closed_one_is_gone():
    with at_clock(stripped(host()), "'answer = {42}'") as gdb:
        assert [each["state"] for each in gdb.json("vm engines")["engines"]] == ["idle"]
        assert gdb("vm print answer[1]") == "42\n"
        assert "has no engine" in gdb("continue", "vm bt")


def test_another_version_is_refused_by_name(tmp_path):
    with at_clock("/usr/bin/lua5.3", "-e 'os.clock()'") as gdb:
        assert "This is Lua 5.3.6" in gdb("vm bt")
        core = gdb.core(tmp_path / "core")
    refused = dump("/usr/bin/lua5.3", core)
    assert refused.returncode and "This is Lua 5.3.6" in refused.stdout + refused.stderr


def test_numbers_of_32_bits_are_refused():
    with at_clock(host(), "'math.maxinteger = 0x7fffffff os.clock()'") as gdb:
        assert "numbers of 32 bits" in gdb("vm bt")


def test_the_description_is_data():
    sizes = run("size", "-A", BUILD / "lib/vmglass/runtimes/lua/descriptor.o").stdout
    assert [row.split()[1] for row in sizes.splitlines() if row.startswith(".text")] == ["0"]


def test_a_coroutine_that_is_called_and_not_resumed():
    with at_clock(host(), "'call_in_new(function() os.clock() end)'") as gdb:
        assert procedures(gdb) == ["clock", "function <script:1>", "call_in_new", "main chunk"]
        assert "is a guess" in gdb("vm bt")
