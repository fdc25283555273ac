"""Plain `bt` on deep stacks: with the frame filter, without it, and in a GDB without vmglass.

Each figure is the least CPU time of five, inside GDB, with the frames unwound anew each time.
"""

from support import SCRIPT, run
from support.debugger import Gdb
from support.examples import workspace

TIMER = """
import time
def timed(command):
    times = []
    for _ in range(5):
        gdb.invalidate_cached_frames()
        began = time.process_time()
        lines = gdb.execute(command, to_string=True).count("\\n")
        times.append(time.process_time() - began)
    print(min(times), lines)
class Idle:
    name, priority, enabled = "idle", 1, True
    def filter(self, frames):
        return frames
"""
PROGRAMS = {
    "deep.py": """
import os, sys
sys.setrecursionlimit(100000)
def through_c(n):
    return list(map(through_c, [n - 1])) if n else os.abort()
def plain(n):
    return plain(n - 1) if n else os.abort()
globals()[sys.argv[1]](int(sys.argv[2]))
""",
    "deep.ml": """
let rec f n = if n = 0 then (Unix.kill (Unix.getpid ()) Sys.sigabrt; 0) else 1 + f (n - 1)
let () = print_int (f 3000)
""",
    "deep.lua": """
local function f(n) return n == 0 and os.clock() + 0 or select(2, pcall(f, n - 1)) + 1 end
f(180)
""",
    "timer.py": TIMER,
}
NO_DEBUG_INFO = ("-iex", "set debug-file-directory /nonexistent")


def measure(script, arguments, *commands):
    with Gdb("-iex", "set auto-load off", *arguments, script=script, cwd=workspace()) as gdb:
        gdb("set breakpoint pending on", "break clock", "run", "set width 0", "source timer.py")
        if not script:
            gdb("python gdb.frame_filters['idle'] = Idle()")
        printed = (gdb(f"python timed({each!r})", timeout=900).split() for each in commands)
        return [(float(seconds), int(lines)) for seconds, lines in printed]


def compare(name, *arguments):
    (bare, c_lines), (idle, _) = measure(None, arguments, "bt -no-filters", "bt")
    (without, _), (ours, lines), (five, _) = measure(
        SCRIPT, arguments, "bt -no-filters", "bt", "bt 5"
    )
    print(
        f"  {name:28}{c_lines:6}{lines:6}{ours * 1e3:8.0f}{ours / without:9.2f}"
        f"{ours / lines / (without / c_lines):8.2f}{ours / bare:8.2f}{idle / bare:7.2f}"
        f"{five * 1e3:7.1f}"
    )


for file, text in PROGRAMS.items():
    (workspace() / file).write_text(text)
run("ocamlopt", "-g", "unix.cmxa", "deep.ml", "-o", "deep", cwd=workspace())
python = ("--args", "/usr/bin/python3.11", "deep.py")
print(f"{'':30}  lines: C   all   bt, ms  /no-filters  a line  /bare  idle filter/bare  bt 5, ms")
compare("Python through C, debug info", *python, "through_c", 200)
compare("Python through C, stripped", *NO_DEBUG_INFO, *python, "through_c", 500)
compare("Python alone", *NO_DEBUG_INFO, *python, "plain", 3000)
compare("OCaml", "deep")
compare("Lua through pcall", "--args", "lua5.4", "deep.lua")
print("goal: 1.5 times -no-filters")
