"""The hidden breakpoints and watchpoints that an adapter asks for, kept in step with its wishes."""

from enum import IntEnum
from typing import Callable, Iterable, NamedTuple

import gdb

from ..session import loaded, native
from ..session.state import state
from ..wire.protocol import Ask, Question
from .cells import C_TYPES

DEBUG_REGISTERS = 4
HARDWARE = (gdb.BP_HARDWARE_WATCHPOINT, gdb.BP_READ_WATCHPOINT, gdb.BP_ACCESS_WATCHPOINT)
MOST_SPARE = 24


class Kind(IntEnum):
    CODE = 0
    WRITE = 1
    ACCESS = 2


class Spot(NamedTuple):
    kind: int
    address: int
    size: int = 0


class Trap(gdb.Breakpoint):
    def __init__(self, spot: Spot, handler: Callable[["Trap"], bool]) -> None:
        if spot.kind == Kind.CODE:
            super().__init__(f"*{spot.address:#x}", internal=True)
        else:
            word = f"*({C_TYPES[spot.size]} *) {spot.address:#x}"
            access = gdb.WP_WRITE if spot.kind == Kind.WRITE else gdb.WP_ACCESS
            super().__init__(word, gdb.BP_WATCHPOINT, access, True)
        self.silent = True
        self.spot, self.handler = spot, handler
        self.has_stopped = False

    def stop(self) -> bool:
        self.has_stopped = self.enabled and not state.calling_target and self.handler(self)
        return self.has_stopped


def entries_of(*functions: str) -> list[Spot]:
    """Of those C functions that the program has. GDB would read debug info to find them."""
    questions = [Question(Ask.SYMBOL_NAMED, text=name) for name in functions]
    answers = filter(None, map(loaded.program().answer, questions))
    return [Spot(Kind.CODE, answer.first) for answer in answers]


def free_debug_registers() -> int:
    if not gdb.parameter("can-use-hw-watchpoints"):
        return 0
    watches = [p for p in gdb.breakpoints() if p.enabled and p.type in HARDWARE]
    watches = [p for p in watches if not isinstance(p, Trap)]
    return max(0, DEBUG_REGISTERS - sum(getattr(p, "debug_registers", 1) for p in watches))


class Traps:
    """GDB may still refer to a trap that was just hit, so one that is not wanted is only disabled,
    and is deleted once many have been since."""

    def __init__(self, handler: Callable[[Trap], bool]) -> None:
        self.handler = handler
        self.active: dict[Spot, Trap] = {}
        self.spare: dict[Spot, Trap] = {}

    def keep_only(self, spots: Iterable[Spot]) -> None:
        wanted = set(spots)
        if wanted == self.active.keys():
            return
        while len(self.spare) > MOST_SPARE:
            delete(self.spare.pop(next(iter(self.spare))))
        for spot in self.active.keys() - wanted:
            trap = self.spare[spot] = self.active.pop(spot)
            if trap.is_valid():
                trap.enabled = False
        with native.in_c():
            for spot in wanted - self.active.keys():
                spare = self.spare.pop(spot, None)
                if spare and spare.is_valid():
                    spare.enabled = True
                self.active[spot] = (
                    spare if spare and spare.is_valid() else Trap(spot, self.handler)
                )

    def rest(self) -> None:
        """While the program is stopped its debug registers are the user's. Traps in code stay, so
        that GDB steps over the one that the program is at."""
        self.keep_only([spot for spot in self.active if spot.kind == Kind.CODE])

    def delete_all(self) -> None:
        for traps in (self.active, self.spare):
            while traps:
                delete(traps.popitem()[1])


def delete(trap: Trap) -> None:
    if trap.is_valid():
        trap.delete()
