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


def connection() -> object:
    inferior = gdb.selected_inferior()
    return inferior.num, inferior.connection_num


def has_breakpoint_commands() -> bool:
    return any(point.commands for point in gdb.breakpoints())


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
        self.in_command = False
        self.files: dict[object, str] = {}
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

    def may_execute(self) -> bool:
        """gdb.execute() ends by running the commands of the breakpoint that was just hit. From a
        printer, an unwinder or an event, that would resume the program under GDB's feet."""
        return self.in_command or not has_breakpoint_commands()

    def listing_of_files(self, is_safe: bool = False) -> str:
        """`info files`. While breakpoints have commands, it is fetched before it is needed."""
        key = connection()
        if key not in self.files and (is_safe or self.may_execute()):
            self.files[key] = output_of("info files")
            self.facts.clear()
        return self.files.get(key, "")

    def on_breakpoint_changed(self, point: gdb.Breakpoint) -> None:
        if point.is_valid() and point.commands:
            self.listing_of_files(is_safe=True)

    def on_file_loaded(self, _event: object) -> None:
        self.facts.clear()
        self.files.pop(connection(), None)
        if has_breakpoint_commands():
            self.listing_of_files(is_safe=True)

    def on_file_dropped(self, event: Any) -> None:
        self.facts.clear()
        suffix = f" in {event.objfile.username}"
        for key, text in self.files.items():
            self.files[key] = "\n".join(row for row in text.split("\n") if not row.endswith(suffix))

    def on_stop(self, _event: object) -> None:
        if not self.calling_target:
            for selection in self.selections.values():
                selection.reset()

    def forget_facts(self, _event: object) -> None:
        self.facts.clear()

    def on_new_program(self, _event: object) -> None:
        self.facts.clear()
        self.files.pop(connection(), None)
        self.selections.pop(gdb.selected_inferior().num, None)


state = State()
