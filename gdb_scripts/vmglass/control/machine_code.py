"""Finishing a call, or reaching a choice point, by breakpoints in the runtime's machine code.

Recursion passes the same addresses many times, so each stop is first judged by the newest frames
alone, and a whole stack is read only when that is not enough."""

from contextlib import contextmanager
from typing import Iterator, Optional

import gdb

from .. import Error
from ..session import native, terminal
from ..session.queries import Document
from ..wire.protocol import Flag
from . import recorder, running
from .running import CALLS, choices, frames

NO_CALLS = "and the runtime reports no calls."
# A runtime may pop a choice point, and only then load its alternative and jump there.
INSTRUCTIONS_TO_JUMP = 2


def pc_of(frame: Document) -> int:
    return int(frame["pc"] or "0", 16)


def label_at(address: int) -> Document:
    label: Document = recorder.quietly("label", Flag.HAS_WORD, word=address)["labels"][0]
    return label


def machine_code(addresses: set[int]) -> set[int]:
    """A breakpoint anywhere else, as in bytecode, would corrupt the program."""
    return {address for address in addresses if label_at(address)["machine_code"]}


def stopped_at() -> int:
    return int(gdb.newest_frame().pc())


def returns_from_c(chain: list[Document]) -> set[int]:
    """Where the machine goes on when foreign code that has entered it is done."""
    pairs = zip(chain, chain[1:])
    return {pc_of(older) for newer, older in pairs if newer["kind"] == "transition"}


def is_newer_than_all(known: set[str]) -> bool:
    """Whether the newest choice point has been made since these addresses were listed."""
    return any(choice["address"] not in known for choice in choices(1))


class Call:
    """A call lasts while its caller waits at the same place, so last calls are part of it."""

    def __init__(self, index: int) -> None:
        chain = frames()
        own = [i for i, frame in enumerate(chain) if frame["index"] >= index]
        own = [i for i in own if chain[i]["kind"] in CALLS]
        if not own:
            raise Error("There is no call to finish here.")
        waiting = chain[own[0] + 1 :]
        if not waiting or not machine_code({pc_of(waiting[0])}):
            raise Error(f"That call does not return to machine code, {NO_CALLS}")
        self.caller = waiting[0]
        self.height = len(waiting)
        self.returns_to = pc_of(self.caller)
        self.waypoints = machine_code(returns_from_c(chain))
        self.known_choices: set[str] = set()
        # At its first instruction a call has no choice point of its own, so any redo leaves it.
        self.is_at_entry = index == 0 and label_at(stopped_at())["kind"] == "entry"

    def exits(self) -> set[int]:
        """Where the machine can be on leaving. Foreign code can change that at a waypoint."""
        existing = choices()
        self.known_choices = {choice["address"] for choice in existing}
        return {self.returns_to} | self.waypoints | machine_code(set(map(pc_of, existing)))

    def has_returned(self) -> bool:
        if stopped_at() != self.returns_to:
            return False
        if not self.caller["address"] or self.caller["kind"] == "transition":
            return len(frames()) <= self.height
        # An interpreter's entry may come first; it has no frame of its own.
        newest = next((frame for frame in frames(8) if frame["address"]), None)
        return newest is not None and newest["address"] == self.caller["address"]

    def is_abandoned(self) -> bool:
        here = stopped_at()
        if here not in self.waypoints:
            if here == self.returns_to or is_newer_than_all(self.known_choices):
                return False
            if self.is_at_entry:
                return True
        chain = frames()
        if len(chain) <= self.height:
            return True
        there = chain[-self.height]
        return any(there[key] != self.caller[key] for key in ("address", "pc", "identity"))


def finish(index: int) -> bool:
    call = Call(index)
    if call.caller["guess"]:
        raise Error("That call's caller is only a guess here. Run to a better place first.")
    while True:
        with running.traps(call.exits()) as planted:
            while True:
                if not running.resume(planted):
                    return False
                if call.has_returned():
                    return True
                if call.is_abandoned():
                    terminal.line("The call was left by backtracking or an exception.")
                    return True
                if stopped_at() in call.waypoints:
                    break


def alternative_slot(index: int) -> Optional[Document]:
    listed = recorder.quietly("choices", Flag.NO_COUNTING, engine=-1, limit=index + 1)
    saved = listed["choices"][index]["saved"]
    return next((slot for slot in saved if slot["role"] == "alternative" and slot["address"]), None)


@contextmanager
def guard(slot: Optional[Document]) -> Iterator[list[gdb.Breakpoint]]:
    """A like choice point can take the place of one that was cut, with the very same alternative.
    GDB passes over writes that change nothing, so only an access watchpoint sees that happen."""
    planted: list[gdb.Breakpoint] = []
    try:
        if slot:
            word = f"*(char (*)[{slot['size']}]) {slot['address']}"
            with native.in_c():
                planted.append(gdb.Breakpoint(word, gdb.BP_WATCHPOINT, gdb.WP_ACCESS, True))
            planted[0].silent = True
    except gdb.error:
        pass
    if not planted:
        terminal.line(
            "Without a watchpoint, a like choice point in its place will be taken for it."
        )
    try:
        yield planted
    finally:
        for point in planted:
            if point.is_valid():
                point.delete()


def program_exit() -> set[int]:
    """The last chance to notice a cut that nothing has overwritten."""
    try:
        with native.in_c():
            return {int(gdb.parse_and_eval("&exit"))}
    except gdb.error:
        return set()


def jumps_to(address: int) -> bool:
    for _ in range(INSTRUCTIONS_TO_JUMP):
        if stopped_at() != address:
            gdb.execute("with suppress-cli-notifications on -- stepi", to_string=True)
    return stopped_at() == address


class Choice:
    def __init__(self, index: int) -> None:
        existing = choices()[index:]
        self.address = existing[0]["address"]
        self.alternative = pc_of(existing[0])
        if not machine_code({self.alternative}):
            raise Error(f"That alternative is not machine code, {NO_CALLS}")
        self.older = machine_code(set(map(pc_of, existing[1:])))
        self.known_choices = {choice["address"] for choice in existing}
        self.exit = program_exit()

    def position(self) -> Optional[int]:
        """None once it has gone. Follows a change of its alternative, unless foreign code has only
        borrowed the choice point."""
        for choice in choices():
            if choice["address"] == self.address and not choice["partial"]:
                if not label_at(pc_of(choice))["foreign"]:
                    self.alternative = pc_of(choice)
                return int(choice["index"])
        return None

    def outcome(self, was_touched: bool) -> Optional[bool]:
        """True if it is reached, False if it is gone, and None while it waits."""
        must_look = was_touched or stopped_at() in self.exit
        if not must_look and is_newer_than_all(self.known_choices):
            return None
        position = self.position()
        if position is None:
            return was_touched and jumps_to(self.alternative)
        return True if position == 0 and stopped_at() == self.alternative else None


def run_to(choice: Choice, guards: list[gdb.Breakpoint]) -> Optional[bool]:
    """None if something else stopped the program."""
    while True:
        awaited = choice.alternative
        with running.traps(machine_code({awaited}) | choice.older | choice.exit) as planted:
            while choice.alternative == awaited:
                touches = sum(point.hit_count for point in guards)
                if not running.resume(planted + guards):
                    return None
                outcome = choice.outcome(sum(point.hit_count for point in guards) > touches)
                if outcome is not None:
                    return outcome


def redo(index: int) -> bool:
    choice = Choice(index)
    with guard(alternative_slot(index)) as guards:
        reached = run_to(choice, guards)
    if reached is False:
        terminal.line(f"Choice point {index} was cut away before this point.")
    elif not native.has_process():
        terminal.line(f"The program ended without backtracking into choice point {index}.")
    return reached is not None
