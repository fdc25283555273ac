"""What breakpoints and steps cost in a stock CPython and a stock Lua, beside GDB's own.

Each figure is CPU time, of GDB and the program together, from the start of a loop to its end."""

import os
import tempfile
from pathlib import Path

from support import run
from support.debugger import Gdb

SCRIPTS = {
    "loop.py": """import os, sys
def hot(n):
    return n + 1
def cold():
    a = 1
    b = 2
    c = 3
    return a + b + c
def loop():
    for n in range(int(sys.argv[1])): hot(n)
os.getppid()
loop()
os.getppid()
""",
    "loop.lua": """local function hot(n)
  return n + 1
end
local function cold()
  return 1
end
local function loop() for n = 1, tonumber(arg[1]) do hot(n) end end
os.clock()
loop()
os.clock()
""",
    "loop.c": """#include <stdlib.h>
#include <unistd.h>
__attribute__((noinline)) int hot(int n) { return n + 1; }
int main(int c, char **v) { getppid(); for (int n = atoi(v[1]); n--;) hot(n); getppid(); }
""",
}
PYTHON = ("/usr/bin/python3.11", "-S loop.py", "getppid")
LUA = ("/usr/bin/lua5.4", "loop.lua", "clock")
FEW, MANY = 1000, 3000000
REPEATS = int(os.environ.get("BENCH_REPEATS", 3))
CASES = [
    ("CPython", PYTHON, MANY, "no breakpoint", [], "continue"),
    ("CPython", PYTHON, MANY, "3 breakpoints elsewhere", [5, 6, 7], "continue"),
    ("CPython", PYTHON, MANY, "vm next over the loop", [], "vm next 2"),
    ("CPython", PYTHON, FEW, "4 breakpoints elsewhere", [5, 6, 7, 8], "continue"),
    ("CPython", PYTHON, FEW, "a false condition in the call", ["3 if 0"], "continue"),
    ("Lua", LUA, MANY, "no breakpoint", [], "continue"),
    ("Lua", LUA, MANY, "vm next over the loop", [], "vm next 2"),
    ("Lua", LUA, MANY, "a line elsewhere", [5], "continue"),
    ("Lua", LUA, FEW, "a name elsewhere", ["cold"], "continue"),
    ("Lua", LUA, FEW, "a false condition in the call", ["2 if 0"], "continue"),
]


def cpu_seconds(*pids):
    return sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in pids) / 1e9


def microseconds_a_call(folder, program, calls, commands, resume):
    executable, arguments, marker = program
    with Gdb(executable, cwd=folder) as gdb:
        gdb("set breakpoint pending on", f"break {marker}", f"run {arguments} {calls}", *commands)
        pids = gdb.process.pid, int(gdb("python print(gdb.selected_inferior().pid)"))
        before = cpu_seconds(*pids)
        printed = gdb(resume, timeout=600)
        assert "may be missed" not in printed and "exited" not in printed, printed
        return (cpu_seconds(*pids) - before) / calls * 1e6


def measure(folder, program, calls, commands, resume):
    costs = [microseconds_a_call(folder, program, calls, commands, resume) for _ in range(REPEATS)]
    return min(costs), max(costs)


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SCRIPTS.items():
            Path(folder, name).write_text(text)
        run("cc", "loop.c", "-o", "loop", cwd=folder)
        peer = measure(folder, ("./loop", "", "getppid"), FEW, ["break hot if 0"], "continue")
        print(f"C, GDB's own `break hot if 0`: {peer[0]:.0f} to {peer[1]:.0f} us a call")
        for runtime, program, calls, title, lines, resume in CASES:
            file = f"{program[1].split()[-1]}:"
            commands = [f"vm break {file * (line != 'cold')}{line}" for line in lines]
            low, high = measure(folder, program, calls, commands, resume)
            ratio = f"{low / peer[1]:.1f} to {high / peer[0]:.1f} times GDB's" * (calls == FEW)
            print(f"{runtime}, {title}: {low:.3g} to {high:.3g} us a call  {ratio}", flush=True)


if __name__ == "__main__":
    main()
