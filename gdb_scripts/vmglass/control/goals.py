"""Breakpoints that have no one address in machine code.

The user has a GDB catchpoint that never fires, as a handle for `condition`, `ignore`, `commands`
and the rest. Hidden traps find each hit, which is judged here as GDB would judge it. Where hooks
may yet be loaded, the handle is instead a pending breakpoint on them, which stops if they are."""

import itertools
import re
from enum import IntEnum
from typing import Optional

import gdb

from ..session import terminal
from ..session.state import state
from ..wire.text import printable
from . import pending

UNSAFE_IN_A_PATTERN = re.compile(r"[^\w :/<>#@=-]", re.A)


class Kind(IntEnum):
    """As in vmglass_stops.h."""

    PROCEDURE = 0
    LINE = 1
    RAISE = 2
    UNCAUGHT = 3
    STEP = 4
    NEXT = 5
    FINISH = 6


class Goal:
    """A step has no handle."""

    ids = itertools.count(1)
    all: list["Goal"] = []

    def __init__(self, kind: Kind, name: str = "", number: int = 0) -> None:
        self.id, self.kind, self.name, self.number = next(Goal.ids), kind, name, number
        self.inferior, self.runtime = gdb.selected_inferior().num, state.selection.runtime
        self.handle: Optional[gdb.Breakpoint] = None
        self.slot: Optional[int] = None  # of the hooks, if those prove to be there
        self.is_left_to_hooks = False
        self.is_pending, self.description = True, "no runtime is loaded yet"
        self.told = ""
        self.was_placed = False  # in this run
        self.hits = 0
        self.has_outlived_run = False
        self.text = ""  # what the adapter says of its last hit
        self.notes: list[str] = []

    @property
    def is_wanted(self) -> bool:
        return self.handle is None or pending.is_enabled(self.handle)

    @property
    def title(self) -> str:
        assert self.handle
        word = "Temporary breakpoint" if self.handle.temporary else "Breakpoint"
        return f"{word} {self.handle.number}"

    @property
    def as_typed(self) -> str:
        return (
            f"{self.name}:{self.number}"
            if self.kind == Kind.LINE
            else self.name or self.description
        )

    @property
    def standing(self) -> str:
        return f"{'is pending:' if self.is_pending else 'stops at'} {self.description}"

    def become(self, is_pending: bool, description: str) -> None:
        self.is_pending, self.description = is_pending, description
        self.was_placed |= not is_pending

    def tell(self) -> None:
        """Says what it has become, unless the user knows."""
        if self.handle and self.handle.is_valid() and self.told != self.standing:
            self.told = self.standing
            terminal.line(printable(f"{self.title} {self.standing}."))

    def meets_condition(self) -> bool:
        assert self.handle
        try:
            return not self.handle.condition or bool(gdb.parse_and_eval(self.handle.condition))
        except gdb.error as error:
            terminal.line(printable(f"Error in testing the condition of {self.title}: {error}"))
            return True

    def stops(self) -> bool:
        """Counts a hit, and returns whether the program is to stop for it."""
        handle = self.handle
        if handle is None:
            return True
        if not self.is_wanted or handle.thread not in (None, gdb.selected_thread().global_num):
            return False
        if not self.meets_condition():
            return False
        self.hits += 1
        if handle.ignore_count:
            handle.ignore_count -= 1
            return False
        return True


def make_handle(command: str, is_temporary: bool) -> gdb.Breakpoint:
    """A catchpoint on a library that no program has, whose name `info breakpoints` shows. GDB would
    disable a pending breakpoint as soon as it had a condition."""
    pattern = UNSAFE_IN_A_PATTERN.sub(".", command)
    gdb.execute(f"{'tcatch' if is_temporary else 'catch'} load ^{pattern}$", to_string=True)
    return max(gdb.breakpoints(), key=lambda point: point.number)
