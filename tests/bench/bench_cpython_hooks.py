"""What CPython's hooks add to each call, in callgrind instruction counts, beside cProfile."""

import re
import tempfile
from pathlib import Path

from support import ROOT, flags, run

PYTHON = "/usr/bin/python3.11"
PROGRAMS = ROOT / "tests" / "cpython_hooks" / "programs"
GOAL = 0.5


def steady_cost(folder, workload, peer=(), env=None):
    """The instructions between the workload's two marks, and the calls that cProfile saw there."""
    result = run(
        *("valgrind", "--tool=callgrind", "--dump-before=getppid"),
        f"--callgrind-out-file={folder}/counts",
        *(PYTHON, "-S", PROGRAMS / "workloads.py", workload, *peer),
        env={"PYTHONHASHSEED": "0", "VMGLASS_REPORT": f"{folder}/report", **(env or {})},
    )
    counts = Path(folder, "counts.2").read_text()
    return int(re.search(r"^totals: (\d+)", counts, re.MULTILINE)[1]), int(result.stdout)


def compare(folder, workload, empty_profile):
    (library,) = flags("cpython", "--hooks")
    plain, _ = steady_cost(folder, workload)
    peer, calls = steady_cost(folder, workload, ["cProfile"])
    costs = {"cProfile": peer}
    costs["an empty C profile function"], _ = steady_cost(folder, workload, [empty_profile])
    for switches in ("profile", "", "trace", "allocs"):
        env = {"LD_PRELOAD": library, "VMGLASS": switches}
        costs[f"hooks: {switches or 'off'}"], _ = steady_cost(folder, workload, env=env)
    print(f"{workload}: {calls} calls, {plain / calls:.0f} instructions a call with no profiler")
    for name, cost in costs.items():
        goal = f" (goal: at most {GOAL})" if name == "hooks: profile" else ""
        share = (cost - plain) / (peer - plain)
        print(
            f"  {name:28} adds {(cost - plain) / calls:5.0f} a call, {cost / plain:.2f}x in all; "
            f"{share:.2f} of cProfile's overhead{goal}",
            flush=True,
        )


def main():
    with tempfile.TemporaryDirectory() as folder:
        empty_profile = Path(folder, "empty_profile.so")
        source = PROGRAMS / "empty_profile.c"
        run(
            "cc",
            "-O2",
            "-shared",
            "-fPIC",
            "-I/usr/include/python3.11",
            source,
            "-o",
            empty_profile,
        )
        for workload in ("recursion", "objects", "library"):
            compare(folder, workload, empty_profile)


if __name__ == "__main__":
    main()
