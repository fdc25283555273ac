"""Lua 5.5, from conda-forge: the oracles of tests/lua on a stripped copy, and embedded."""

import shutil
import sys

import pytest
from lua.harness import PROGRAMS, at_clock
from support import ROOT, flags, run
from support.conda import installed
from support.examples import compiled, procedures, stripped

ORACLES = [f"lua/test_{name}" for name in ("debug_library", "disassembly", "values", "tasks")]
ORACLES += ["heap/test_lua_heap"]


@pytest.fixture(scope="module")
def prefix():
    return installed("lua=5.5.0")


@pytest.mark.parametrize("oracle", ORACLES)
def test_a_stripped_interpreter(prefix, oracle, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "lib").symlink_to(prefix / "lib")
    shutil.copy(prefix / "bin/luac", tmp_path / "bin")
    run("strip", "-o", tmp_path / "bin/lua", prefix / "bin/lua")
    tests = ROOT / f"tests/{oracle}.py"
    chosen = {"VMGLASS_LUA": str(tmp_path / "bin/lua")}
    run(sys.executable, "-m", "pytest", "-q", tests, env=chosen, timeout=900)


def host(prefix, *options):
    library = (f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-llua")
    sources = (PROGRAMS / "host.c", "-O2", f"-I{prefix}/include")
    return stripped(compiled(*sources, *options, *library, library=None))


@pytest.mark.parametrize("is_prepared", [False, True])
def test_embedded(prefix, is_prepared):
    program = host(prefix, *(flags("lua-5.5") if is_prepared else ()))
    script = "local function f(...t) os.clock() return t[1] end call_back(function() f(7) end)"
    with at_clock(program, f"'{script}'") as gdb:
        assert procedures(gdb) == ["clock", "f", "function <script:1>", "call_back", "main chunk"]
        assert ("lua-5.5.profile" in gdb("vm info")) != is_prepared
        assert gdb("vm up", "vm print vararg1").endswith("\n7\n")
        assert "GETVARG" in gdb("vm disassemble")


def test_the_other_versions_description_is_refused(prefix):
    with at_clock(host(prefix, *flags("lua")), "'os.clock()'") as gdb:
        assert "Link it with `vmglass flags lua-5.5`" in gdb("vm bt")
