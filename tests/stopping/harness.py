"""Programs that repeat one round of work, with a call of a C function between rounds."""

import re
from pathlib import Path

from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
MANY = 100000


def number_in(printed):
    return int(re.search(r"reakpoint (\d+) (?:stops at|is pending)", printed)[1])


def hit_counts(gdb, commands, resume="continue"):
    """How often each is hit before the program next stops for something else."""
    numbers = [number_in(gdb(command)) for command in commands]
    gdb(*(f"ignore {number} {MANY}" for number in numbers))
    printed = gdb(resume)
    assert "may be missed" not in printed, printed
    left = gdb("python print({p.number: p.ignore_count for p in gdb.breakpoints() if p.visible})")
    counts = [MANY - int(re.search(rf"\b{number}: (\d+)", left)[1]) for number in numbers]
    gdb("delete " + " ".join(map(str, numbers)))
    return dict(zip(commands, counts))


def lines_in(printed):
    """The line of the newest frame, at each stop."""
    return [int(line) for line in re.findall(r"^#0 .*?\.(?:py|lua|ml):(\d+)  ", printed, re.M)]


def line_of(program, mark):
    """The line that ends in a comment with this word."""
    rows = (PROGRAMS / program).read_text().splitlines()
    (found,) = [n for n, row in enumerate(rows, 1) if re.search(rf"(#|--|\(\*) {mark}\b", row)]
    return found


def between_rounds(program, arguments, marker):
    gdb = Gdb(program, cwd=PROGRAMS)
    printed = gdb("set breakpoint pending on", f"break {marker}", f"run {arguments}")
    assert "Breakpoint 1" in printed.rsplit("Starting program", 1)[1], printed
    return gdb
