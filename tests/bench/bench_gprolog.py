"""`vm check` on deep GNU Prolog stacks against a raw read of them, and the cost of loading."""

import re
import tempfile
import time
from pathlib import Path

from support import BUILD, ROOT, SCRIPT, flags, run
from support.debugger import GDB, Gdb

PROGRAMS = ROOT / "tests" / "gprolog" / "programs"
DEMO = ROOT / "c_helpers" / "runtimes" / "gprolog" / "demo" / "queens.pl"
DEPTH = 1_000_000
REPEATS = 5
SIZES = {"LOCALSZ": "262144", "GLOBALSZ": "65536"}


def best_time(gdb, statement):
    """Timed inside GDB, so that the pipe to it does not count."""
    timings = f"timeit.repeat(lambda: {statement}, number=1, repeat={REPEATS})"
    return float(gdb(f"python import timeit; print(min({timings}))"))


def peak_megabytes(gdb):
    status = Path(f"/proc/{gdb.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def measure(program, shape, depth):
    """Seconds for the check and for the raw read, and the megabytes that the check added."""
    with Gdb(program, env=SIZES) as gdb:
        gdb("break here", f"run {shape} {depth} </dev/null")
        before = peak_megabytes(gdb)
        result = gdb.json("vm check")
        memory = peak_megabytes(gdb) - before
        assert result["problems"] == []
        assert result["checked"]["choices" if "choices" in shape else "frames"] >= depth
        check = best_time(gdb, "gdb.execute('vm check', to_string=True)")
        start = int(gdb("output/d ((long *) &pl_stk_tbl)[3 * 6 + 5]"))
        top = max(int(gdb(f"output/d {top}")) for top in ("$r14", "((long *) $r12)[258]"))
        read = best_time(gdb, f"gdb.selected_inferior().read_memory({start}, {top - start})")
    return check, read, memory


def report_depth(program, shape, has_goals):
    check, read, memory = measure(program, shape, DEPTH)
    shallow = measure(program, shape, DEPTH // 10)[0]
    goals = ("at most 8, toward 1.5", "at most 64", "at most 12")
    ratio, growth, scaling = (f" (goal: {goal})" if has_goals else "" for goal in goals)
    print(f"{DEPTH:,} {shape.replace('_', ' ')}")
    print(f"  vm check: {check * 1e3:.0f} ms; read_memory: {read * 1e3:.0f} ms")
    print(f"  {check / read:.2f} times the read{ratio}")
    print(f"  {memory:.1f} MB more in GDB{growth}")
    print(f"  {check / shallow:.1f} times the time of a tenth of the depth{scaling}")


def report_loading(program):
    timed = (
        f"python import time; start = time.perf_counter(); gdb.execute('source {SCRIPT}'); "
        "print(time.perf_counter() - start)"
    )
    starts, loads = [], []
    for _ in range(2 * REPEATS):
        began = time.perf_counter()
        run(GDB, "-nx", "-batch", program)
        starts.append(time.perf_counter() - began)
        loads.append(float(run(GDB, "-nx", "-batch", "-ex", timed, program).stdout))
    start, load = min(starts), min(loads)
    print(f"loading the script: {load * 1e3:.1f} ms; GDB's own start: {start * 1e3:.0f} ms")
    print(f"  {load / start:.3f} of the start (goal: under 0.1)")


def main():
    with tempfile.TemporaryDirectory() as folder:
        deep, demo = Path(folder, "deep"), Path(folder, "queens")
        sources = PROGRAMS / "deep.pl", PROGRAMS / "foreign.c"
        run("gplc", "-C", f"-I{BUILD / 'include'}", "-o", deep, *sources, *flags("gprolog"))
        run("gplc", "--no-top-level", "-o", demo, DEMO, *flags("gprolog"))
        report_depth(deep, "choices", has_goals=True)
        report_depth(deep, "choices_with_environments", has_goals=True)
        report_depth(deep, "environments", has_goals=False)
        report_loading(demo)


if __name__ == "__main__":
    main()
