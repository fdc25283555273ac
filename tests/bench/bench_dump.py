"""`vmglass dump -p` against `py-spy dump` and `pystack remote`, on stock Python processes.

Each figure is the median of whole commands, run in turn on one process. The pause is the longest
that a C thread of the target, which wakes every 30 µs, was held by a stop. It is taken in a second
process, so that the thread does not disturb the times.
"""

import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from support import LAUNCHER
from support.examples import compiled

PROGRAMS = Path(__file__).parent / "programs"
TOOLS = {
    "vmglass": [LAUNCHER, "dump", "-p"],
    "vmglass --all": [LAUNCHER, "dump", "--all", "-p"],
    "py-spy": ["py-spy", "dump", "-p"],
    "pystack": ["pystack", "remote"],
}
SHAPES = [
    ("an idle script", "idle", 0),
    ("100 threads of 100 frames, all alike", "alike", 100),
    ("100 threads of 100 frames, no two alike", "varied", 100),
    ("500 threads", "shallow", 500),
    ("2,000 threads", "shallow", 2000),
    ("2,500 tasks", "tasks", 2500),
    ("10,000 tasks", "tasks", 10000),
]
MOST_ROUNDS, FEWEST_ROUNDS, SECONDS_FOR_EACH = 31, 3, 2


@contextmanager
def waiting(*arguments):
    command = ["/usr/bin/python3.11", PROGRAMS / "waiting.py", *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as target:
        assert target.stdout.readline() == b"ready\n"
        yield target
        target.kill()


def seconds_of(command, target):
    began = time.perf_counter()
    result = subprocess.run([*command, str(target.pid)], capture_output=True)
    seconds = time.perf_counter() - began
    assert result.returncode == 0 and b"serve" in result.stdout, result
    return seconds


def longest_gap(target):
    time.sleep(0.01)
    target.stdin.write(b"\n")
    target.stdin.flush()
    return int(target.stdout.readline()) / 1e9


def pause_of(command, target):
    longest_gap(target)
    seconds_of(command, target)
    return longest_gap(target)


def medians(measure, tools, target):
    samples = {name: [] for name in tools}
    spent = dict.fromkeys(tools, 0.0)
    for done in range(MOST_ROUNDS):
        for name, command in tools.items():
            if done < FEWEST_ROUNDS or spent[name] < SECONDS_FOR_EACH:
                began = time.perf_counter()
                samples[name].append(measure(command, target))
                spent[name] += time.perf_counter() - began
    return {name: statistics.median(values) for name, values in samples.items()}


def main():
    tools = {name: command for name, command in TOOLS.items() if shutil.which(command[0])}
    if "py-spy" not in tools:
        sys.exit("py-spy is not on PATH. `make bench` fetches it and pystack with micromamba.")
    ticker = compiled("-shared", "-fPIC", PROGRAMS / "ticker.c", library=None)
    print(
        "vmglass dump: the whole command and the target's pause, each also as a share of py-spy's"
    )
    for title, shape, count in SHAPES:
        with waiting(shape, count) as target:
            times = medians(seconds_of, tools, target)
        with waiting(shape, count, ticker) as target:
            pauses = medians(pause_of, tools, target)
        print(title)
        for name in tools:
            print(
                f"  {name:<14} {times[name] * 1e3:8.1f} ms ({times[name] / times['py-spy']:6.2f})"
                f"   pause {pauses[name] * 1e3:8.2f} ms ({pauses[name] / pauses['py-spy']:6.2f})"
            )


if __name__ == "__main__":
    main()
