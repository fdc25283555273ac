"""`vm check` on deep Mercury stacks against a raw read of them, on the tests' asm_fast machine."""

import statistics
import tempfile
from pathlib import Path

from bench_gprolog import CHECK, LATER_CALLS, READ, RUNS, peak_megabytes, seconds, spread
from specimens.mercury import stock
from support.debugger import Gdb

DEPTH = 1_000_000
SHAPES = {
    "det frames": (f"{DEPTH} 1 0", "frames"),
    "choice points": (f"0 {DEPTH} {DEPTH - 1}", "choices"),
    "nondet calls": (f"0 {DEPTH} {DEPTH - 1}", "frames"),
}


def measure(program, arguments, counted):
    with Gdb(program) as gdb:
        gdb(f"run {arguments}")
        registers = {slot["name"]: slot for slot in gdb.json("vm regs")["registers"]}
        stretches = []
        for register in ("sp", "maxfr"):
            top = int(registers[register]["word"], 16)
            stretches.append((top - 8 * int(registers[register]["value"].split("+")[1]), top))
        read = " + ".join(READ.format(start=start, top=top) for start, top in stretches)
        before = peak_megabytes(gdb)
        times = [(seconds(gdb, CHECK), seconds(gdb, read)) for _ in range(1 + LATER_CALLS)]
        added = peak_megabytes(gdb) - before
        result = gdb.json("vm check")
    assert result["problems"] == [] and result["notes"] == []
    assert result["checked"][counted] >= DEPTH
    checks, reads = zip(*times)
    return [check / statistics.median(reads) for check in checks], added


def main():
    with tempfile.TemporaryDirectory() as folder:
        plain = stock(Path(folder, "plain"), "-s")
        debug = stock(Path(folder, "debug"), "-s", "-DDEBUG")
        for shape, (arguments, counted) in SHAPES.items():
            program = debug if shape == "nondet calls" else plain
            ratios, added = zip(*(measure(program, arguments, counted) for _ in range(RUNS)))
            first = spread([each[0] for each in ratios], 1)
            later = spread([ratio for each in ratios for ratio in each[1:]], 1)
            print(f"{shape}, {DEPTH:,} deep (goal: under 4 reads, toward 1.5)")
            print(f"  vm check, in reads: first call {first}, later calls {later}")
            print(f"  at most {max(added):.1f} MB more in GDB")


if __name__ == "__main__":
    main()
