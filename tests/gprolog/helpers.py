"""What the GNU Prolog tests share."""

import contextlib
import json
import re
from pathlib import Path

from support import run
from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
# Small stacks keep cores small.
SMALL = {"GLOBALSZ": "4096", "LOCALSZ": "256", "TRAILSZ": "256", "CSTRSZ": "256"}
FROM_C = "<called from C>"


@contextlib.contextmanager
def stopped(program, *arguments, at="here", env=None):
    """A GDB at the program's first stop; `gdb.printed` is the output so far."""
    with Gdb(program, env={**SMALL, "LD_BIND_NOW": "1", **(env or {})}) as gdb:
        if at:
            gdb(f"break {at}")
        gdb.printed = gdb(f"run {' '.join(map(str, arguments))} </dev/null")
        assert re.search("Breakpoint 1,|received signal", gdb.printed), gdb.printed
        yield gdb


def symbols(program):
    rows = map(str.split, run("nm", "--defined-only", program).stdout.splitlines())
    return {name: int(address, 16) for address, _, name in rows}


def address_of(program, symbol):
    """As a place to break at, which serves a stripped copy too."""
    return f"*{symbols(program)[symbol]:#x}"


def stripped_copy(program):
    run("strip", "-o", f"{program}-stripped", program)
    return Path(f"{program}-stripped")


def survey(gdb, end, options):
    gdb("delete", f"source {PROGRAMS / 'survey.py'}")
    return json.loads(gdb(f"python survey({end}, {options})", timeout=600).splitlines()[-1])


def listing(gdb, command, key):
    """The rows of a listing that must have found nothing wrong."""
    document = gdb.json(f"{command} -all")
    assert document["problems"] == []
    return document[key]


def choices(gdb):
    return listing(gdb, "vm choices", "choices")


def frames(gdb, options=""):
    return listing(gdb, f"vm bt -full {options}", "frames")


def names(rows):
    return [row["procedure"] for row in rows]


def values(slots):
    return {slot["name"]: slot["value"] for slot in slots}


def registers(gdb):
    return values(gdb.json("vm regs")["registers"])


def anonymous(text):
    """Without the numbers of variables."""
    return re.sub(r"\b_L?\d+", "_", text)


def own_view(printed):
    rows = [line.split("\t") for line in printed.splitlines() if line.startswith("choice\t")]
    return [(int(offset), name, arguments) for _, offset, name, *arguments in rows]


def assert_agrees(gdb, printed):
    expected, shown = own_view(printed), choices(gdb)
    assert shown.pop()["offset"] == 8
    assert [(row["offset"], row["procedure"]) for row in shown] == [row[:2] for row in expected]
    for row, (_, _, arguments) in zip(shown, expected):
        ours = [slot["value"] for slot in row["slots"]][: len(arguments)]
        if any("_L" in value for value in ours):  # writeq moves these variables to the heap
            ours, arguments = list(map(anonymous, ours)), list(map(anonymous, arguments))
        assert ours == arguments
    return shown


def line_of(source, start):
    lines = (PROGRAMS / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.startswith(start))
