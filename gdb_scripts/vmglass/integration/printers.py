"""Pretty-printers for the C types that a runtime describes."""

from typing import Iterator, NamedTuple, Optional, Union

import gdb

from .. import Error
from ..session import errors, expressions, native, queries, settings, terminal
from ..session.queries import Document
from ..session.state import state, untyped_gdb
from ..wire.text import printable

LARGEST_STACK = 8 << 20
TEXT_MARK = b"\xffvmglass\xff"


class Described(NamedTuple):
    runtime: int
    name: str
    by_address: bool
    has_slots: bool


def described_types(runtime: int) -> dict[str, Described]:
    def find() -> dict[str, Described]:
        wanted = queries.request("types", runtime=runtime)
        types = queries.document(wanted, on_host=True, may_switch=False)["types"]
        return {
            normalised(entry["name"]): Described(
                runtime, entry["name"], entry["by_address"], entry["has_slots"]
            )
            for entry in types
            if entry["name"]
        }

    return state.loaded(f"types of {runtime}", find)


def normalised(name: str) -> str:
    return "".join(word for word in name.split() if word not in ("struct", "union"))


def names_of(kind: gdb.Type) -> Iterator[str]:
    """Through each typedef, down to the struct's tag."""
    while True:
        name = kind.unqualified().name
        if name:
            yield name
        if kind.code != gdb.TYPE_CODE_TYPEDEF:
            return
        kind = kind.target()


def match(value: gdb.Value, types: dict[str, Described]) -> Optional[tuple[Described, gdb.Value]]:
    """The description of the value's type, and the value that is its word."""
    bare = value.type.strip_typedefs()
    for found in filter(None, map(types.get, names_of(value.type))):
        if bare.code in expressions.SCALARS:
            return found, value
        if found.by_address and value.address is not None:
            return found, value.address
    if bare.code == gdb.TYPE_CODE_PTR:
        for name in names_of(bare.target()):
            pointed = types.get(name)
            chosen = types.get(name + "*") or (pointed if pointed and pointed.by_address else None)
            if chosen:
                return chosen, value
    return None


def needs_target(index: int) -> bool:
    """A call while GDB is printing disturbs it, so a printer makes one only if it would change
    the result."""
    runtime = next(found for found in queries.runtimes() if found["index"] == index)
    return settings.helpers.value == "target" and (
        runtime["prints_itself"] or not runtime["readable"]
    )


def survives_a_call(value: gdb.Value) -> bool:
    """GDB 13 aborts if a call is made while it lists the variables of a frame."""
    if not untyped_gdb.VERSION.startswith("13."):
        return True
    stack = native.unsigned(gdb.newest_frame().read_register("sp"))
    return value.address is not None and abs(int(value.address) - stack) > LARGEST_STACK


class Printer:
    def __init__(self, described: Described, word: int) -> None:
        self.described, self.word = described, word
        self._found: Optional[Document] = None

    def found(self) -> Document:
        if self._found is None:
            selection = state.selection
            engine = selection.engine if selection.runtime == self.described.runtime else -1
            try:
                wanted = queries.request(
                    "object",
                    runtime=self.described.runtime,
                    engine=engine,
                    name=self.described.name,
                    word=self.word,
                )
                self._found = queries.document(
                    wanted, not needs_target(self.described.runtime), may_switch=False
                )
            except Exception as failure:
                self._found = {"value": f"{self.word:#x} <{errors.describe(failure)}>"}
        return self._found

    def to_string(self) -> str:
        return terminal.showable(printable(self.found()["value"] or ""))


class PrinterWithSlots(Printer):
    def children(self) -> Iterator[tuple[str, str]]:
        found = self.found()
        for slot in found.get("saved", []) + found.get("slots", []):
            text = slot["value"] + (" (guess)" if slot["guess"] else "")
            yield terminal.showable(printable(slot["name"] or "?")), terminal.showable(
                printable(text)
            )


class TextPrinter:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def text_value(text: str) -> gdb.Value:
    """A value that prints as `text`, with no quotes, for where GDB insists on a value."""
    data = TEXT_MARK + text.encode()
    byte = gdb.selected_inferior().architecture().integer_type(8, False)
    value: gdb.Value = untyped_gdb.Value(data, byte.array(len(data) - 1))
    return value


def marked_text(value: gdb.Value) -> Optional[TextPrinter]:
    # Asking for the address of such an array would make GDB allocate a copy in the target.
    if value.type.code != gdb.TYPE_CODE_ARRAY or value.is_lazy:
        return None
    if value.type.sizeof < len(TEXT_MARK) or value.type.target().sizeof != 1:
        return None
    if any(int(value[index]) != byte for index, byte in enumerate(TEXT_MARK)):
        return None
    text = bytes(int(value[index]) & 0xFF for index in range(len(TEXT_MARK), value.type.sizeof))
    return TextPrinter(printable(text.decode(errors="backslashreplace")))


def printer_for(value: gdb.Value) -> Union[Printer, TextPrinter, None]:
    try:
        if text := marked_text(value):
            return text
        if state.calling_target or not native.has_process():
            return None
        for runtime in queries.runtimes():
            matched = match(value, described_types(runtime["index"]))
            if matched and not matched[1].is_optimized_out:
                described, word = matched
                if needs_target(described.runtime) and not survives_a_call(value):
                    return TextPrinter(f"{int(word):#x} <in target mode on GDB 13, use `vm print`>")
                kind = PrinterWithSlots if described.has_slots else Printer
                return kind(described, int(word))
    except (Error, gdb.error):
        pass
    return None
