"""What vmglass remembers between commands, and when it forgets it."""

from __future__ import annotations

import gdb

TYPE_CHECKING = False  # `typing` takes longer to import than all of startup
if TYPE_CHECKING:
    from typing import Any, Callable, TypeVar

    T = TypeVar("T")

# For the parts of GDB 13's API that Debian's type stubs, made for GDB 12, lack or get wrong.
untyped_gdb: Any = gdb


def output_of(command: str) -> str:
    return gdb.execute(command, to_string=True) or ""


class Selection:
    """The user's position in one inferior."""

    def __init__(self) -> None:
        self.runtime = 0
        self.engine = -1
        self.choice = -1
        self.frame = 0
        self.thread: object = None

    def reset(self) -> None:
        self.engine = self.choice = -1
        self.frame = 0


class State:
    def __init__(self) -> None:
        self.selections: dict[int, Selection] = {}
        self.facts: dict[tuple[int, int, str], Any] = {}
        self.calling_target = False
        self.marks: dict[int, dict[int, int]] = {}  # by process, then by counter

    @property
    def selection(self) -> Selection:
        """Changing GDB's thread goes back to that thread's engine and newest frame."""
        selection = self.selections.setdefault(gdb.selected_inferior().num, Selection())
        thread = gdb.selected_thread()
        identity = thread and (thread.global_num, thread.ptid)
        if selection.thread != identity:
            selection.thread = identity
            selection.reset()
        return selection

    def loaded(self, name: str, compute: Callable[[], T]) -> T:
        """A fact about the loaded files, computed once."""
        inferior = gdb.selected_inferior()
        key = (inferior.num, inferior.pid, name)
        if key not in self.facts:
            self.facts[key] = compute()
        fact: T = self.facts[key]
        return fact

    def on_stop(self, _event: object) -> None:
        if not self.calling_target:
            for selection in self.selections.values():
                selection.reset()

    def on_files_changed(self, _event: object) -> None:
        self.facts.clear()

    def on_new_program(self, _event: object) -> None:
        self.facts.clear()
        self.selections.pop(gdb.selected_inferior().num, None)


state = State()
