"""What vmglass remembers between commands, and when it forgets it."""

from __future__ import annotations

import gdb

TYPE_CHECKING = False  # `typing` takes longer to import than all of startup
if TYPE_CHECKING:
    from typing import Any, Callable, TypeVar

    T = TypeVar("T")

# For the parts of GDB 13's API that Debian's type stubs, made for GDB 12, lack or get wrong.
untyped_gdb: Any = gdb
_kept_connections: set[int] = set()


def raw(ask: Callable[[], object], charset: str = "") -> bytes:
    """The bytes behind a text from GDB, which refuses to give one that it cannot decode."""
    try:
        return str(ask() or "").encode(charset or gdb.host_charset(), "surrogateescape")
    except UnicodeDecodeError as error:
        return bytes(error.object)


def output_of(command: str) -> bytes:
    return raw(lambda: gdb.execute(command, to_string=True), "utf-8")


def connection_type() -> str:
    current = untyped_gdb.selected_inferior().connection
    if current and id(current) not in _kept_connections:
        # GDB 13 fails an assertion if it frees this object while it quits on a signal.
        import ctypes

        ctypes.pythonapi.Py_IncRef(ctypes.py_object(current))
        _kept_connections.add(id(current))
    return str(current.type) if current else ""


def connection() -> tuple[int, object]:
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
        self.profiles: list[bytes] = []

    def reset(self) -> None:
        self.engine = self.choice = -1
        self.frame = 0


class State:
    def __init__(self) -> None:
        self.selections: dict[int, Selection] = {}
        self.facts: dict[tuple[int, int, str], Any] = {}
        self.calling_target = False
        self.in_command = False
        self.files: dict[tuple[int, object], bytes] = {}
        self.last_program: object = None
        self.stops = 0
        self.bound_at = 0  # the stop at which the profiles were last tried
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

    def listing_of_files(self, is_safe: bool = False) -> bytes:
        """`info files`. Only a remote target needs it while a program may be running."""
        key = connection()
        is_running = connection_type() != "core" and gdb.selected_inferior().pid
        if key not in self.files and (is_safe or not is_running or self.may_execute()):
            self.files[key] = output_of("info files")
        return self.files.get(key, b"")

    def list_files_early(self) -> None:
        """While breakpoints have commands, it is fetched before it is needed."""
        if connection_type() not in ("native", "core", "") and has_breakpoint_commands():
            self.listing_of_files(is_safe=True)

    def on_breakpoint_changed(self, point: gdb.Breakpoint) -> None:
        if point.is_valid() and point.commands:
            self.list_files_early()

    def on_file_loaded(self, _event: object) -> None:
        self.facts.clear()
        self.files.pop(connection(), None)
        self.list_files_early()

    def on_file_dropped(self, event: Any) -> None:
        self.facts.clear()
        suffix = b" in " + raw(lambda: event.objfile.username)
        owners = [each.num for each in gdb.inferiors() if each.progspace == event.objfile.progspace]
        for key, text in self.files.items():
            if key[0] in owners:
                rows = text.split(b"\n")
                self.files[key] = b"\n".join(row for row in rows if not row.endswith(suffix))

    def on_stop(self, _event: object) -> None:
        if not self.calling_target:
            self.stops += 1
            for selection in self.selections.values():
                selection.reset()

    def forget_facts(self, _event: object) -> None:
        self.facts.clear()
        self.files.clear()  # A run leaves the files where it loaded them.

    def on_new_program(self, _event: object) -> None:
        self.facts.clear()
        self.files.pop(connection(), None)
        self.selections.pop(gdb.selected_inferior().num, None)


state = State()
