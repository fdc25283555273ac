"""What breakpoints and steps cost in a stock CPython and a stock Lua, beside GDB's own.

Each figure is CPU time from the start of a loop of calls to its end."""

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


def cpu_seconds(pid):
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def measure(folder, program, calls, commands, resume):
    """The seconds of GDB and of the program."""
    executable, arguments, marker = program
    with Gdb(executable, cwd=folder) as gdb:
        gdb("set breakpoint pending on", f"break {marker}", f"run {arguments} {calls}", *commands)
        pids = gdb.process.pid, int(gdb("python print(gdb.selected_inferior().pid)"))
        before = [cpu_seconds(pid) for pid in pids]
        printed = gdb(resume, timeout=600)
        assert "may be missed" not in printed and "exited" not in printed, printed
        return [cpu_seconds(pid) - start for pid, start in zip(pids, before)]


def spread(numbers):
    return f"{min(numbers):.3g} to {max(numbers):.3g}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SCRIPTS.items():
            Path(folder, name).write_text(text)
        run("cc", "loop.c", "-o", "loop", cwd=folder)
        in_c = ("./loop", "", "getppid"), FEW, ["break hot if 0"], "continue"
        peer = min(sum(measure(folder, *in_c)) for _ in range(REPEATS))
        print(f"C, GDB's own `break hot if 0`: {peer / FEW * 1e6:.0f} us a call")
        alone = {}
        for runtime, program, calls, title, lines, resume in CASES:
            file = f"{program[1].split()[-1]}:"
            commands = [f"vm break {file * (line != 'cold')}{line}" for line in lines]
            runs = [measure(folder, program, calls, commands, resume) for _ in range(REPEATS)]
            own = alone.setdefault(runtime, min(seconds for _, seconds in runs))
            if calls == FEW:
                result = f"a call costs {spread([sum(each) / peer for each in runs])} times GDB's"
            else:
                result = f"the program takes {spread([each[1] / own for each in runs])} times as "
                result += f"long, and GDB {spread([each[0] for each in runs])} s in all"
            print(f"{runtime}, {title}: {result}", flush=True)


if __name__ == "__main__":
    main()
