import os
from contextlib import contextmanager
from pathlib import Path

from support import run
from support.debugger import Gdb
from support.examples import compiled

PROGRAMS = Path(__file__).parent / "programs"
# Another Lua can be named, with its compiler beside it.
LUA = Path(os.environ.get("VMGLASS_LUA", "/usr/bin/lua5.4"))
LUAC = LUA.with_name(LUA.name.replace("lua", "luac"))
IS_5_5 = run(LUA, "-v").stdout.startswith("Lua 5.5")


@contextmanager
def at_clock(program, arguments):
    with Gdb(program, cwd=PROGRAMS) as gdb:
        gdb.output = gdb("set breakpoint pending on", "break clock", f"run {arguments}")
        assert "Breakpoint 1" in gdb.output.rsplit("Starting program", 1)[1], gdb.output
        yield gdb


def host(*options, library="-llua5.4"):
    sources = (PROGRAMS / "host.c", "-O2", "-I/usr/include/lua5.4")
    return compiled(*sources, *options, library, "-lm", library=None)
