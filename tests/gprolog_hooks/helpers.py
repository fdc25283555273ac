"""What the tests of GNU Prolog's hooks share."""

import contextlib
from pathlib import Path

from gprolog.helpers import SMALL, listing
from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
TOURS = "arities cuts soft_cuts exceptions dynamic consulted foreign queries built_ins".split()


def start(tour):
    return f"run {tour} </dev/null"


@contextlib.contextmanager
def touring(program, tour, **environment):
    """A GDB that has stopped just before the tour. Breakpoint 2 is just after it."""
    with Gdb(program, env={**SMALL, **environment}) as gdb:
        gdb("tbreak *X0_start__a0", "break *X0_finished__a0")
        assert "Temporary breakpoint 1," in gdb(start(tour))
        yield gdb


def trace(gdb, options=""):
    return listing(gdb, f"vm trace {options}".strip(), "events")


def told(events):
    return [f"{event['event']} {event['procedure']}" for event in events]
