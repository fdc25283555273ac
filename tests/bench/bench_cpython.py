"""`vm bt -all` against CPython's `py-bt` and `py-spy dump`, each on one stopped process.

Both GDB commands list every frame with its function, file, line and source text. They are timed
inside GDB, with the output captured. A first call is the first `vm` or `py-` command of its GDB.
"""

import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from cpython.harness import PROGRAMS, Python
from support import run

DEPTHS = (3_000, 10_000)
PY_BT_SCRIPT = Path("/usr/share/gdb/auto-load/usr/bin/python3.11-gdb.py")
PY_BT_GOAL, PY_BT_AIM, PY_SPY_GOAL = 200, 1000, 10
SOURCE_TEXT = "return descend(depth - 1)"


def timed(gdb, command, depth):
    """Seconds that a command takes; it must show the source of every recursive call."""
    printed = gdb(
        "python import time; began = time.perf_counter(); "
        f"text = gdb.execute({command!r}, to_string=True); "
        f"print(time.perf_counter() - began, text.count({SOURCE_TEXT!r}))",
        timeout=900,
    )
    seconds, calls = printed.split()[-2:]
    assert int(calls) == depth - 2, printed
    return float(seconds)


def first_and_later(gdb, command, depth, repeats):
    first = timed(gdb, command, depth)
    return first, statistics.median(timed(gdb, command, depth) for _ in range(repeats))


def py_spy_seconds(gdb, depth):
    """The best of three dumps, or None if it fails. GDB keeps the process stopped meanwhile."""
    pid = re.search(r"process (\d+)", gdb("info inferiors")).group(1)
    times = []
    for _ in range(3):
        began = time.perf_counter()
        result = run("py-spy", "dump", "--nonblocking", "--pid", pid, check=False)
        times.append(time.perf_counter() - began)
        if result.stdout.count("descend (") != depth - 1:
            return None
    return min(times)


def stopped_at(folder, depth):
    return Python(folder, PROGRAMS / "deep.py", depth, options=("-iex", "set auto-load off"))


def report(name, ours, theirs, depth, goal):
    ratio = theirs / ours
    verdict = "" if ratio >= goal else ", MISSED"
    print(
        f"  {name:<26} {ours * 1e3:7.2f} ms ({ours / depth * 1e6:5.2f} µs a frame) against"
        f" {theirs * 1e3:8.1f} ms: {ratio:6.0f} times (goal {goal}{verdict})"
    )


def compare_with_py_spy(gdb, depth, ours, start_up):
    seconds = py_spy_seconds(gdb, depth)
    if seconds is None:
        print("  py-spy dump fails at this depth")
        return
    for call, own in zip(("first", "later"), ours):
        report(f"py-spy dump, {call} call", own, seconds - start_up, depth, PY_SPY_GOAL)


def py_spy_start_up(folder):
    """What py-spy takes whatever the depth, which is not charged to its frames."""
    if not shutil.which("py-spy"):
        print("py-spy is not on PATH, so is not compared")
        return None
    with stopped_at(folder, 2) as gdb:
        seconds = py_spy_seconds(gdb, 2)
    print(
        f"py-spy starts in {seconds * 1e3:.1f} ms, which is subtracted"
        if seconds
        else "py-spy fails"
    )
    return seconds


def main():
    if not PY_BT_SCRIPT.exists():
        sys.exit("py-bt is missing: install python3.11-dbg")
    print(f"CPython: vm bt -all; the aim against py-bt is {PY_BT_AIM} times")
    with tempfile.TemporaryDirectory() as name:
        start_up = py_spy_start_up(Path(name))
        for depth in DEPTHS:
            with stopped_at(Path(name), depth) as gdb:
                ours = first_and_later(gdb, "vm bt -all", depth, repeats=9)
                gdb(f"source {PY_BT_SCRIPT}")
                theirs = first_and_later(gdb, "py-bt", depth, repeats=1)
                print(f"depth {depth:,}")
                for call, own, peer in zip(("first", "later"), ours, theirs):
                    report(f"py-bt, {call} call", own, peer, depth, PY_BT_GOAL)
                if start_up:
                    compare_with_py_spy(gdb, depth, ours, start_up)


if __name__ == "__main__":
    main()
