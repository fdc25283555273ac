"""vm watch. Each one is a GDB watchpoint that decodes what it sees."""

import struct
from typing import Any, Callable, NamedTuple, Optional

import gdb

from .. import Error
from ..control import cells, hits, recorder, running
from ..control.cells import Cell
from ..control.scopes import Scope
from ..integration import printers
from ..session import expressions, names, native, queries, terminal
from ..session.queries import Document
from ..session.state import state, untyped_gdb
from ..wire import recordings
from ..wire.protocol import VALUE_TYPE, Flag
from ..wire.text import printable
from .options import Arguments, split_condition

SITE_COUNTS = ("calls", "exits", "fails", "redos")


class Watched(NamedTuple):
    name: str
    cell: Optional[Cell]
    read: Callable[[], dict[str, str]]
    type: int = VALUE_TYPE
    register: str = ""
    is_slot: bool = False
    is_in_window: bool = False


def memory_word(name: str, address: int, size: int) -> Watched:
    def read() -> dict[str, str]:
        word = cells.word_at(address, size)
        return {"": recorder.quietly("print", word=word, type=VALUE_TYPE, real=size)["value"]}

    return Watched(name, cells.at(address, size), read)


def shown(found: Document, words: list[int]) -> str:
    """A second location is the high half if the slot's size counts it, and otherwise its tag."""
    first, last = found["locations"][0], found["locations"][-1]
    second = words[1] if len(words) > 1 else int(last["at"], 16)
    is_wide = found["size"] > first["size"]
    printed = recorder.quietly(
        "print",
        word=words[0] | (second << 8 * first["size"] if is_wide else 0),
        type=found["type_number"],
        real=found["size"],
        real32=second,
        text=found.get("object_kind") or "",
    )
    return str(printed["value"])


def variable(name: str, found: Document) -> Watched:
    def read_register() -> dict[str, str]:
        now = recorder.quietly("variable", Flag.REGISTER_ONLY, name=name)
        return {"": now["value"]} if now["word"] else {}

    where = found["locations"][0]
    if found["register"] and where["storage"] == "machine":
        architecture = gdb.selected_inferior().architecture()
        register = native.register_name(architecture, int(where["at"], 16))
        return Watched(name, None, read_register, register=register or "")
    cell = cells.of_variable(found)
    if cell is None:
        raise Error(f"{name} does not stay in one place in memory here, so it cannot be watched.")
    if found["word"] is None:
        terminal.line(
            printable(f"{name} is {found['value']} now; its old value will be stale bits.")
        )
    words = cell.words
    read = read_register if found["register"] else lambda: {"": shown(found, words())}
    in_window = bool(found["kind"] and (found["in_frame"] or cell.base))
    return Watched(name, cell, read, found["type_number"], "", found["in_frame"], in_window)


def record(name: str, value: gdb.Value) -> Watched:
    address, kind = int(value.address), value.type

    def read() -> dict[str, str]:
        now = gdb.Value(address).cast(kind.pointer()).dereference()
        printer = printers.printer_for(now)
        slots = dict(printer.children()) if isinstance(printer, printers.PrinterWithSlots) else {}
        return slots or {field.name: str(now[field]) for field in kind.fields() if field.name}

    return Watched(name, cells.at(address, kind.sizeof), read)


def expression(typed: str, value: gdb.Value) -> Watched:
    kind = value.type.strip_typedefs()
    if (
        kind.code == gdb.TYPE_CODE_PTR
        and kind.target().strip_typedefs().code == gdb.TYPE_CODE_STRUCT
    ):
        value, kind = value.dereference(), kind.target().strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT and value.address is not None:
        return record(typed, value)
    if kind.code in expressions.SCALARS and value.address is not None:
        return memory_word(typed, int(value.address), kind.sizeof)
    address = expressions.integer_of(value)
    return memory_word(f"the word at {typed}", address, native.word_size())


def site(typed: str) -> Watched:
    callee, _, origin = (part.strip() for part in typed.partition(" from "))
    sites = queries.ask("profile", name=callee, type=1)["sites"]
    sites = [found for found in sites if not origin or origin in (found["site"], found["caller"])]
    names = [found["site"] or found["caller"] or "<unknown caller>" for found in sites]
    if len(sites) != 1:
        choices = f"Add `from` and one of: {', '.join(names)}." if sites else "See `vm profile`."
        raise Error(printable(f"{len(sites)} call sites match. {choices}"))
    address = int(sites[0]["record"], 16) + recordings.PROFILE_COUNTS

    def read() -> dict[str, str]:
        data = gdb.selected_inferior().read_memory(address, 8 * len(SITE_COUNTS))
        return dict(zip(SITE_COUNTS, map(str, struct.unpack(native.byte_order() + "4Q", data))))

    cell = cells.at(address, 8 * len(SITE_COUNTS))
    return Watched(f"calls of {callee} from {names[0]}", cell, read)


def resolve(arguments: Arguments) -> Watched:
    typed = arguments.expect("a slot, a register or an expression")
    if "site" in arguments:
        return site(typed)
    if "c" in arguments:
        return expression(typed, gdb.parse_and_eval(typed))
    if found := names.variable(typed, "register" in arguments):
        return variable(typed, found)
    watched = expression(typed, names.c_value(typed))
    if names.may_be_mistaken(typed):
        terminal.line(printable(f"Note: {names.c_note(typed)}."))
    return watched


class Watch(gdb.Breakpoint):
    active: list["Watch"] = []
    is_in_call = False

    def __init__(self, watched: Watched) -> None:
        self.old = watched.read()
        cell = watched.cell
        self.words = cell.words() if cell and cell.base else []
        with native.in_c():
            super().__init__(
                cell.expression() if cell else f"${watched.register}", gdb.BP_WATCHPOINT
            )
        self.silent = True
        self.watched = watched
        self.first_tenant = self.tenant()
        self.scope: Optional[Scope] = None
        self.owner = gdb.selected_inferior().num
        self.report: list[str] = []
        self.debug_registers = len(cell.parts) + bool(cell.base) if cell else 0
        self.hits_before: Optional[int] = None  # a change at which GDB was free to stop
        self.still_to_ignore: Optional[int] = None
        Watch.active.append(self)

    @property
    def stop(self) -> Callable[[], bool]:
        """GDB refuses a condition on a breakpoint that has this, but it honours both."""
        thread = gdb.selected_thread()
        if (thread is None or thread.is_stopped()) and not Watch.is_in_call:
            raise AttributeError("stop")
        return self.judge

    def judge(self) -> bool:
        self.restore_ignore_count()
        is_change = self.has_changed()
        self.hits_before = self.hit_count if is_change and not self.ignore_count else None
        if not is_change and self.ignore_count:
            self.still_to_ignore = self.ignore_count
        return is_change

    def restore_ignore_count(self) -> None:
        """GDB counts even the hits that `stop` has turned down."""
        if self.still_to_ignore is not None:
            self.ignore_count, self.still_to_ignore = self.still_to_ignore, None

    @property
    def has_stopped(self) -> bool:
        return not self.is_valid() or self.hits_before not in (None, self.hit_count)

    def tenant(self) -> Optional[str]:
        """A cell of a shared stack serves one variable after another."""
        if not self.watched.is_in_window or not self.watched.cell:
            return None
        try:
            name: Optional[str] = recorder.quietly("where", word=self.watched.cell.address())[
                "slot"
            ]
        except (Error, gdb.error):
            return None
        return name

    def has_only_moved(self) -> bool:
        """The allocator writes into the old storage, or unmaps it, before the base is updated."""
        cell = self.watched.cell
        if not cell or not cell.base:
            return False
        try:
            words = self.words if cells.is_in_allocator() else cell.words()
        except gdb.error:
            return True
        before, self.words = self.words, words
        return words == before

    def is_slot_of(self, frame: Document) -> bool:
        """Recognises the frame when the array that holds it has moved."""
        scope = {"engine": -1, "choice": -1, "frame": frame["index"]}
        try:
            found = recorder.quietly("variable", Flag.SLOT_ONLY, name=self.watched.name, **scope)
        except Error:
            return False
        return cells.of_variable(found) == self.watched.cell

    def has_changed(self) -> bool:
        if self.has_only_moved():
            return False
        try:
            if self.scope and self.scope.has_ended():
                return True
        except (Error, gdb.error):
            pass  # In the middle of a push; the write is reported.
        try:
            new = self.watched.read() or self.old
            call = recorder.call_number()
        except (Error, gdb.error) as error:
            new, call = {"": f"<{error}>"}, None
        if new == self.old and self.watched.register:
            return False
        when = "" if call is None else f" after call {call}"
        self.report = [f"Watchpoint {self.number}: {self.watched.name} changed{when}."]
        for part, value in new.items():
            if not part:
                self.report += [f"Old value = {self.old.get(part)}", f"New value = {value}"]
            elif value != self.old.get(part):
                self.report.append(f"  {part}: {self.old.get(part)} -> {value}")
        if self.tenant() != self.first_tenant:
            self.report.append(
                f"Note: {self.first_tenant} seems to have left this cell of the stack, "
                "so that may be some other value."
            )
        self.old = new
        return True


def on_stop(event: object) -> None:
    lines = []
    for point in list(Watch.active):
        point.restore_ignore_count()
        if point in hits.causes(event) and not hits.is_silenced(point):
            lines += point.report
        point.report = []
        if point.scope and point.scope.ended and point.is_valid():
            lines.append(
                f"Watchpoint {point.number} is deleted: "
                f"the frame of {point.watched.name} has ended."
            )
            point.delete()
    for line in lines:
        terminal.line(printable(line))
    if lines:
        running.announce()


def on_call(event: object) -> None:
    Watch.is_in_call = isinstance(event, untyped_gdb.InferiorCallPreEvent)


def on_deleted(deleted: gdb.Breakpoint) -> None:
    for point in [point for point in Watch.active if point is deleted]:
        Watch.active.remove(point)
        if point.scope:
            point.scope.close()


def on_exit(event: Any) -> None:
    """An address means nothing in the next run."""
    for point in list(Watch.active):
        if point.is_valid() and point.owner == event.inferior.num:
            point.delete()


def log(arguments: Arguments) -> None:
    hooks = recorder.require()
    slots = [hooks.at("watches") + i * recordings.WATCH_SIZE for i in range(recordings.WATCHES)]
    if arguments.rest == "off":
        for slot in slots:
            recorder.write(slot, 0)
        hooks.change()
        return
    watched = resolve(arguments)
    free = [slot for slot in slots if not recorder.read(slot)]
    cell = watched.cell
    if not cell or len(cell.parts) > 1 or cell.parts[0].size > native.word_size():
        raise Error("Only a word in memory can be logged.")
    if not free:
        raise Error(f"Only {len(slots)} words can be logged. `vm watch -log off` frees them.")
    recorder.write(free[0], cell.address(), cell.parts[0].size, watched.type, cell.words()[0])
    hooks.change(switches=hooks.get("switches") | recordings.TRACE)
    terminal.line(printable(f"Changes to {watched.name} go into the trace, which is on."))
    if cell.base:
        terminal.line("Note: if its stack is reallocated, the log stays with the old address.")


def watch(arguments: Arguments) -> None:
    recorder.require_live()
    arguments.rest, condition = split_condition(arguments.rest)
    if "log" in arguments and condition:
        raise Error("-log never stops, so it takes no condition.")
    if "log" in arguments:
        log(arguments)
        return
    watched = resolve(arguments)
    selection = state.selection
    scoped = watched.is_slot and running.is_own_chain_selected()
    point = Watch(watched)
    try:
        point.condition = condition or None
        point.scope = Scope(selection.frame, point, point.is_slot_of) if scoped else None
    except (Error, gdb.error):
        point.delete()
        raise
    hooks = recorder.find()
    if hooks:
        hooks.change()  # A thread publishes its call number once it has looked at the settings.


gdb.events.stop.connect(on_stop)
gdb.events.breakpoint_deleted.connect(on_deleted)
gdb.events.exited.connect(on_exit)
gdb.events.inferior_call.connect(on_call)
