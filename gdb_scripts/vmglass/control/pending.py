"""Breakpoints on the hooks' functions, while no library has those.

GDB disables a pending breakpoint that has been given a `condition` as soon as it loads a file that
lacks the function. It spares one that is disabled, so these are, while the program runs."""

import contextlib
from typing import Any

import gdb

from ..session import native
from .traps import entries_of

_kept: list[gdb.Breakpoint] = []
_parked: list[gdb.Breakpoint] = []


def keep(point: gdb.Breakpoint) -> None:
    if point.pending:
        _kept.append(point)


def is_enabled(point: gdb.Breakpoint) -> bool:
    return point.is_valid() and (point.enabled or point in _parked)


def park(_event: object = None) -> None:
    _kept[:] = [point for point in _kept if point.is_valid() and point.pending]
    for point in _kept:
        if point.enabled and point.condition:
            _parked.append(point)
            point.enabled = False


def release(_event: object = None) -> None:
    while _parked:
        if (point := _parked.pop()).is_valid():
            # At an exit GDB enables it, and then fails to put watchpoints into the dead process.
            with contextlib.suppress(gdb.error):
                point.enabled = True


def on_new_thread(event: Any) -> None:
    """A process has its first before any of its files."""
    if event.inferior_thread.num == 1:
        park()


def on_new_file(_event: object) -> None:
    if _parked and native.has_process() and entries_of("vmg_stop_0"):
        release()


gdb.events.new_thread.connect(on_new_thread)
gdb.events.cont.connect(park)
gdb.events.new_objfile.connect(on_new_file)
gdb.events.stop.connect(release)
gdb.events.exited.connect(release)
