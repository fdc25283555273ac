"""Tells a watch when the call that owns its slot is over."""

from typing import Callable, Optional

import gdb

from .. import Error
from ..session import native
from ..session.queries import Document
from ..wire import recordings
from . import by_events, machine_code, recorder, running


class Trap(gdb.Breakpoint):
    def __init__(self, address: int, handler: Callable[[], bool]) -> None:
        with native.in_c():
            super().__init__(f"*{address:#x}", internal=True)
        self.silent = True
        self.thread = gdb.selected_thread().global_num
        self.handler = handler

    def stop(self) -> bool:
        try:
            self.has_stopped = self.handler()
        except (Error, gdb.error):
            self.has_stopped = False
        return self.has_stopped


# A scope closes while GDB is deleting breakpoints, and deleting more just then would crash it.
_spent: list[gdb.Breakpoint] = []


def delete_spent_traps() -> None:
    while _spent:
        trap = _spent.pop()
        if trap.is_valid():
            trap.delete()


class Scope:
    """With hooks or machine code to stop on, the end is seen as it happens. Otherwise it is seen at
    the next write, unless a like frame has taken this one's place by then."""

    active: list["Scope"] = []

    def __init__(self, index: int, watch: gdb.Breakpoint, owns: Callable[[Document], bool]) -> None:
        delete_spent_traps()
        chain = running.calls()
        position = running.position_of_index(chain, index)
        self.frame = running.identify(chain, position)
        self.procedure = chain[position]["procedure"]
        self.thread = gdb.selected_thread()
        self.ended = False
        self.watch, self.owns = watch, owns
        self.traps: list[Trap] = []
        hooks = recorder.find()
        self.hooks = hooks if hooks and hooks.reports_ends else None
        Scope.active.append(self)
        if self.hooks:
            self.traps = [Trap(self.hooks.stop_function(recordings.SCOPE_STOP), self.on_event)]
            self.arm()
            return
        try:
            exits = machine_code.Call(index).exits()
        except Error:
            exits = set()
        # A last call of the same procedure would build a like frame in this one's place.
        entry = machine_code.label_at(machine_code.pc_of(chain[position]))["entry"]
        exits |= machine_code.machine_code({int(entry, 16)}) if entry else set()
        self.traps = [Trap(address, self.on_exit_point) for address in exits]

    def position(self) -> Optional[int]:
        chain = running.calls()
        position = len(chain) - self.frame.height
        if position < 0 or chain[position]["procedure"] != self.procedure:
            return None
        there = chain[position]
        return position if there["address"] == self.frame.address or self.owns(there) else None

    def has_ended(self) -> bool:
        if gdb.selected_thread() == self.thread and not self.ended:
            self.ended = self.position() is None
        return self.ended

    def on_exit_point(self) -> bool:
        return self.has_ended() and self.watch.enabled

    def on_event(self) -> bool:
        event = recorder.current_event()
        if event and not event["lost_depth"] and self.position() in (0, None):
            self.ended = True
        self.has_ended()
        self.arm()
        return self.ended and self.watch.enabled

    def arm(self) -> None:
        """The target follows one call: the newest of those that are watched."""
        assert self.hooks
        mine = [scope for scope in Scope.active if scope.thread == self.thread and not scope.ended]
        positions = [position for position in map(Scope.position, mine) if position is not None]
        self.hooks.change(
            scope_serial=self.hooks.get("scope_serial") + 1,
            scope_thread=recorder.thread_id() if positions else 0,
            scope_depth=by_events.is_leaving() - min(positions, default=0),
        )

    def close(self) -> None:
        self.ended = True
        Scope.active.remove(self)
        for trap in self.traps:
            if trap.is_valid():
                trap.enabled = False
                _spent.append(trap)
        try:
            if self.hooks and self.thread.is_valid() and gdb.selected_thread() == self.thread:
                self.arm()
        except (Error, gdb.error):
            pass  # The process has gone.
