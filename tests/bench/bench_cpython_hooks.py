"""What CPython's hooks add to each call, in callgrind instruction counts, beside cProfile."""

import re
import sys
import tempfile
from pathlib import Path

from cpython.versions import adapter, headers, stripped
from support import ROOT, flags, run

PROGRAMS = ROOT / "tests" / "cpython_hooks" / "programs"
GOALS = {"hooks: profile": "at most 0.5 of cProfile's", "hooks: off": "at most 5 a call"}


def steady_cost(folder, series, workload, peer=(), env=None):
    """The instructions between the workload's two marks, and the calls that cProfile saw there."""
    result = run(
        *("valgrind", "--tool=callgrind", "--dump-before=getppid"),
        f"--callgrind-out-file={folder}/counts",
        *(stripped(series), "-S", PROGRAMS / "workloads.py", workload, *peer),
        env={"PYTHONHASHSEED": "0", "VMGLASS_REPORT": f"{folder}/report", **(env or {})},
        timeout=900,
    )
    counts = Path(folder, "counts.2").read_text()
    return int(re.search(r"^totals: (\d+)", counts, re.MULTILINE)[1]), int(result.stdout)


def hooked(series, switches):
    (library,) = flags(adapter(series), "--hooks")
    return {"LD_PRELOAD": library, "VMGLASS": switches}


def compare(folder, series, workload, empty_profile):
    plain, _ = steady_cost(folder, series, workload)
    peer, calls = steady_cost(folder, series, workload, ["cProfile"])
    costs = {"cProfile": peer}
    costs["an empty C profile function"], _ = steady_cost(folder, series, workload, [empty_profile])
    for switches in ("profile", "", "trace", "allocs"):
        env = hooked(series, switches)
        costs[f"hooks: {switches or 'off'}"], _ = steady_cost(folder, series, workload, env=env)
    print(f"{series}, {workload}: {calls} calls, {plain / calls:.0f} instructions a call")
    for name, cost in costs.items():
        goal = f" (goal: {GOALS[name]})" if name in GOALS else ""
        print(
            f"  {name:28} adds {(cost - plain) / calls:6.1f} a call, {cost / plain:.2f}x in all; "
            f"{(cost - plain) / (peer - plain):.2f} of cProfile's overhead{goal}",
            flush=True,
        )


def count_new_code(folder, series):
    for before in (1000, 100_000):
        plain, traced = (
            steady_cost(folder, series, "fresh_code", env={**env, "FRESH": str(before)})[0]
            for env in ({}, hooked(series, "trace"))
        )
        added = (traced - plain) / 1000
        print(f"{series}: tracing adds {added:.0f} to a new code object, after {before} others")


def main():
    for series in sys.argv[1:] or ("3.11", "3.14"):
        with tempfile.TemporaryDirectory() as folder:
            empty_profile = Path(folder, "empty_profile.so")
            options = ("-O2", "-shared", "-fPIC", f"-I{headers(series)}")
            run("cc", *options, PROGRAMS / "empty_profile.c", "-o", empty_profile)
            for workload in ("recursion", "objects", "library"):
                compare(folder, series, workload, empty_profile)
            count_new_code(folder, series)


if __name__ == "__main__":
    main()
