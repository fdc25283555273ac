"""`vm check` on deep SWI-Prolog stacks against a raw read of them."""

import statistics
import tempfile
from pathlib import Path

from bench_gprolog import CHECK, LATER_CALLS, READ, RUNS, peak_megabytes, spread
from swipl.session import SWIPL, started

DEPTH = 1_000_000
SHAPES = ("frames", "choices", "branches", "exited", "catches")


def seconds(gdb, statement):
    """Of GDB's processor time, which includes the kernel's reading."""
    timed = f"timeit.timeit(lambda: {statement}, number=1, timer=time.process_time)"
    return float(gdb(f"python import time, timeit; print({timed})"))


def used(gdb):
    """The local stack and the trail, which are what a check reads."""
    zones = [zone for zone in gdb.json("vm zones")["zones"] if zone["zone"] in ("local", "trail")]
    return [(int(zone["start"], 16), int(zone["start"], 16) + 8 * zone["used"]) for zone in zones]


def measure(folder, shape):
    with started(SWIPL, folder, "deep.pl", f"'deep({shape},{DEPTH})'") as gdb:
        spans = used(gdb)
        read = " + ".join(READ.format(start=start, top=top) for start, top in spans)
        before = peak_megabytes(gdb)
        times = [(seconds(gdb, CHECK), seconds(gdb, read)) for _ in range(1 + LATER_CALLS)]
        added = peak_megabytes(gdb) - before
        result = gdb.json("vm check")
    assert result["problems"] == result["notes"] == [] and result["checked"]["frames"] >= DEPTH
    checks, reads = zip(*times)
    ratios = [check / statistics.median(reads) for check in checks]
    return ratios, sum(top - start for start, top in spans) / 2**20, added


def main():
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            ratios, sizes, added = zip(*(measure(Path(folder), shape) for _ in range(RUNS)))
            first = spread([each[0] for each in ratios], 1)
            later = spread([ratio for each in ratios for ratio in each[1:]], 1)
            print(f"{shape}, {DEPTH:,} deep: {sizes[0]:.0f} MB")
            print(f"  vm check, in reads: first call {first}, later calls {later} (goal: under 4)")
            print(f"  at most {max(added):.1f} MB more in GDB")


if __name__ == "__main__":
    main()
