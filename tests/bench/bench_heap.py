"""A census and `vm why` against Python's own Counter(map(type, gc.get_objects())).

Each figure is the least CPU time of three runs, taken in turn. `dump --heap` is a whole command;
the others are timed as they are typed into a GDB that has attached.
"""

import os
import subprocess
import sys
from pathlib import Path

from support import LAUNCHER
from support.debugger import Gdb

PROGRAM = Path(__file__).parent / "programs" / "many_objects.py"
CASES = [(form, 10**6) for form in ("instances", "lists", "mixed", "scattered")]
CASES += [("instances", 10**7)]
ROUNDS = 3


def dump(pid):
    """Its seconds, and its peak memory in bytes."""
    command = [LAUNCHER, "dump", "--heap", "-p", str(pid)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert b" live in " in child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def typed(gdb, command, expected):
    gdb("python import time; started = time.process_time()")
    assert expected in gdb(command, timeout=600)
    return float(gdb("python print(time.process_time() - started)"))


def measure(target):
    last = int(target.stdout.readline())
    samples = {"Counter": [], "dump --heap": [], "vm heap": [], "vm why": []}
    for _ in range(ROUNDS):
        print(file=target.stdin, flush=True)
        samples["Counter"].append(float(target.stdout.readline()))
        seconds, memory = dump(target.pid)
        samples["dump --heap"].append(seconds)
        with Gdb("-iex", "set debug-file-directory /nonexistent", "-p", target.pid) as gdb:
            samples["vm heap"].append(typed(gdb, "vm heap", " live in "))
            samples["vm why"].append(typed(gdb, f"vm why {last}", "held["))
    return {name: min(values) for name, values in samples.items()}, memory


def main():
    for form, count in CASES:
        if sys.argv[1:] and sys.argv[1] != f"{form},{count}":
            continue
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["/usr/bin/python3", PROGRAM, form, str(count)], **pipes) as target:
            try:
                seconds, memory = measure(target)
            finally:
                target.kill()
        peer = seconds.pop("Counter")
        ratios = ", ".join(f"{name} {value / peer:.1f}x" for name, value in seconds.items())
        print(f"{count:>8} {form:9}: Counter {peer:.3f} s; {ratios}; {memory / count:.0f} B each")


if __name__ == "__main__":
    main()
