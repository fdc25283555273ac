"""What the GNU Prolog tests share."""

import contextlib
import re
from pathlib import Path

from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
# Small stacks keep cores small.
SMALL = {"GLOBALSZ": "4096", "LOCALSZ": "256", "TRAILSZ": "256", "CSTRSZ": "256"}
FROM_C = "<called from C>"


@contextlib.contextmanager
def stopped(program, *arguments, at="here"):
    """A GDB at the program's first stop; `gdb.printed` is the output so far."""
    with Gdb(program, env={**SMALL, "LD_BIND_NOW": "1"}) as gdb:
        if at:
            gdb(f"break {at}")
        gdb.printed = gdb(f"run {' '.join(map(str, arguments))} </dev/null")
        assert re.search("Breakpoint 1,|received signal", gdb.printed), gdb.printed
        yield gdb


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


def line_of(source, start):
    lines = (PROGRAMS / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.startswith(start))
