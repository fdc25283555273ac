"""`vm check` on deep GNU Prolog stacks against a raw read of them, and the cost of loading."""

import re
import statistics
import tempfile
import time
from pathlib import Path

from support import BUILD, ROOT, SCRIPT, flags, run
from support.debugger import GDB, Gdb

PROGRAMS = ROOT / "tests" / "gprolog" / "programs"
DEMO = ROOT / "c_helpers" / "runtimes" / "gprolog" / "demo" / "queens.pl"
DEPTH = 1_000_000
RUNS, LATER_CALLS, REPEATS = 3, 3, 5
SIZES = {"LOCALSZ": "524288", "GLOBALSZ": "131072"}
SHAPES = (
    "choices",
    "choices_with_environments",
    "choices_in_a_recursion",
    "environments",
    "consulted",
)
CHECK = "gdb.execute('vm check', to_string=True)"
READ = (
    "[len(gdb.selected_inferior().read_memory(at, min(1 << 20, {top} - at)))"
    " for at in range({start}, {top}, 1 << 20)]"
)


def seconds(gdb, statement):
    """Timed inside GDB, so that the pipe to it does not count."""
    return float(gdb(f"python import timeit; print(timeit.timeit(lambda: {statement}, number=1))"))


def peak_megabytes(gdb):
    status = Path(f"/proc/{gdb.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def measure(program, shape):
    """In a new GDB: the seconds of each check and of the median read, and megabytes."""
    with Gdb(program, env=SIZES) as gdb:
        gdb("break here", f"run {shape} {DEPTH} {PROGRAMS / 'deep_consulted.pl'} </dev/null")
        start = int(gdb("output/d ((long *) &pl_stk_tbl)[3 * 6 + 5]"))
        top = max(int(gdb(f"output/d {top}")) for top in ("$r14", "((long *) $r12)[258]"))
        before = peak_megabytes(gdb)
        checks, reads = [], []
        for _ in range(1 + LATER_CALLS):
            checks.append(seconds(gdb, CHECK))
            reads.append(seconds(gdb, READ.format(start=start, top=top)))
        added = peak_megabytes(gdb) - before
        result = gdb.json("vm check")
    assert result["problems"] == [] and result["notes"] == []
    assert result["checked"]["frames" if shape == "environments" else "choices"] >= DEPTH
    return checks, statistics.median(reads), (top - start) / 2**20, added


def spread(numbers, digits):
    return f"{min(numbers):.{digits}f} to {max(numbers):.{digits}f}"


def report_shape(program, shape):
    runs = [measure(program, shape) for _ in range(RUNS)]
    checks, reads, sizes, added = zip(*runs)
    first = [times[0] / read for times, read in zip(checks, reads)]
    later = [time / read for times, read in zip(checks, reads) for time in times[1:]]
    print(f"{shape.replace('_', ' ')}, {DEPTH:,} deep: {sizes[0]:.0f} MB")
    print(f"  read_memory in 1 MB pieces: {spread([read * 1e3 for read in reads], 0)} ms")
    print(f"  vm check, in reads: first call {spread(first, 1)}, later calls {spread(later, 1)}")
    print(f"  at most {max(added):.1f} MB more in GDB")
    return first + later


def report_heap(program):
    """A list of pairs, of which each element and each cell is an object."""
    ratios = {"vm heap": [], "vm check -heap": []}
    for _ in range(RUNS):
        with Gdb(program, env=SIZES) as gdb:
            gdb("break here", f"run terms {DEPTH // 2} </dev/null")
            start = int(gdb("output/d ((long *) &pl_stk_tbl)[2 * 6 + 5]"))
            read = READ.format(start=start, top=int(gdb("output/d $r15")))
            for command, found in ratios.items():
                whole = seconds(gdb, f"gdb.execute('{command}', to_string=True)")
                found.append(whole / statistics.median(seconds(gdb, read) for _ in range(REPEATS)))
            census = gdb.json("vm heap")
        assert census["complete"] and census["count"] - census["garbage_count"] >= DEPTH
    for command, found in ratios.items():
        print(f"{command} on {DEPTH:,} live terms: {spread(found, 0)} reads of the global stack")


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
        ratios = [ratio for shape in SHAPES for ratio in report_shape(deep, shape)]
        print(f"every shape and call: {spread(ratios, 1)} reads (goal: under 4, toward 1.5)")
        report_heap(deep)
        report_loading(demo)


if __name__ == "__main__":
    main()
