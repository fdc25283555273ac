"""`vmglass dump --tasks` and `vm tasks` against `python -m asyncio ps`, on one stock process.

Each figure is the median CPU time of whole commands, run in turn. That of `vm tasks` includes
starting GDB and attaching.
"""

import resource
import statistics
import subprocess
from pathlib import Path

from cpython.versions import stripped
from support import LAUNCHER

PROGRAM = Path(__file__).parent / "programs" / "many_tasks.py"
COUNTS = [100, 10000, 40000]
ROUNDS = 3
PEER = "asyncio ps"


def tools(python):
    gdb = [LAUNCHER, "-q", "-nx", "-batch", "-iex", "set debug-file-directory /nonexistent"]
    return {
        PEER: [python, "-m", "asyncio", "ps"],
        "dump --tasks": [LAUNCHER, "dump", "--tasks", "-p"],
        "dump --tasks --all": [LAUNCHER, "dump", "--tasks", "--all", "-p"],
        "dump --tasks --json": [LAUNCHER, "dump", "--tasks", "--json", "-p"],
        "GDB and vm tasks": [*gdb, "-ex", "vm tasks", "-p"],
    }


def spent():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_of(command, pid, count):
    before = spent()
    result = subprocess.run([*command, str(pid)], capture_output=True, check=True)
    listed = result.stdout.count(b"Event.wait")
    assert listed >= count or b"\n%d tasks (waiting)" % count in result.stdout, result.stdout[-999:]
    return spent() - before


def measure(python, count):
    samples = {name: [] for name in tools(python)}
    with subprocess.Popen([python, PROGRAM, str(count)], stdout=subprocess.PIPE) as target:
        try:
            assert target.stdout.readline() == b"ready\n"
            for _ in range(ROUNDS):
                for name, command in tools(python).items():
                    samples[name].append(seconds_of(command, target.pid, count))
        finally:
            target.kill()
    return {name: statistics.median(values) for name, values in samples.items()}


def main():
    for series in ("3.14", "3.15"):
        for count in COUNTS:
            times = measure(stripped(series), count)
            print(f"CPython {series}, {count:,} tasks")
            for name, seconds in times.items():
                print(
                    f"  {name:<20} {seconds * 1e3:8.1f} ms {seconds / count * 1e6:8.1f} µs a task"
                    f"   {times[PEER] / seconds:6.2f} times the speed of {PEER}"
                )


if __name__ == "__main__":
    main()
