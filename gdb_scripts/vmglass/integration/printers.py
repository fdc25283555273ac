"""Pretty-printers for the C types that a runtime describes."""

from functools import partial
from typing import Iterator, NamedTuple, Optional

import gdb

from .. import Error
from ..session import errors, expressions, native, queries, settings
from ..session.queries import Document
from ..session.state import state, untyped_gdb
from ..wire.text import printable
from . import carried, expanding
from .carried import TextPrinter
from .expanding import shown

LARGEST_STACK = 8 << 20


class Described(NamedTuple):
    runtime: int
    name: str
    by_address: bool
    by_pointer: bool
    has_slots: bool


def described_types(runtime: int) -> dict[str, Described]:
    def find() -> dict[str, Described]:
        wanted = queries.request("types", runtime=runtime)
        types = queries.document(wanted, on_host=True, may_switch=False)["types"]
        return {
            normalised(entry["name"]): Described(
                runtime, entry["name"], entry["by_address"], entry["by_pointer"], entry["has_slots"]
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
        if not found.by_address and expressions.wraps_a_word(bare) and not value.is_optimized_out:
            return found, gdb.Value(expressions.integer_of(value))
        if found.by_address and value.address is not None:
            return found, value.address
    if bare.code == gdb.TYPE_CODE_PTR:
        for name in names_of(bare.target()):
            pointed = types.get(name)
            chosen = types.get(name + "*") or (pointed if pointed and pointed.by_pointer else None)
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

    def engine(self) -> int:
        selection = state.selection
        return selection.engine if selection.runtime == self.described.runtime else -1

    def found(self) -> Document:
        if self._found is None:
            try:
                wanted = queries.request(
                    "object",
                    runtime=self.described.runtime,
                    engine=self.engine(),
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
        return shown(self.found()["value"] or "")

    def expandable(self) -> object:
        runtime = self.described.runtime
        if needs_target(runtime):
            return self
        node = expanding.Node(runtime, self.engine(), word=self.word, c_type=self.described.name)
        return expanding.Printer(node, self.to_string)


class PrinterWithSlots(Printer):
    def children(self) -> Iterator[tuple[str, str]]:
        found = self.found()
        for slot in found.get("saved", []) + found.get("slots", []):
            text = slot["value"] + (" (guess)" if slot["guess"] else "")
            yield shown(slot["name"] or "?"), shown(text)


class Misdescribed:
    """Shows the value as GDB would, after what is wrong with its description."""

    def __init__(self, described: Described, value: gdb.Value) -> None:
        name = shown(described.name)
        self.value = value
        self.fault = (
            f'<vmglass: VMG_PRINT_AS("{name}", ...) names no integer or pointer. For a value of '
            f'the language write VMG_PRINT_AS("{name}", VMG_VALUE_AT); for any other struct, '
            "VMG_RECORD>"
        )

    def to_string(self) -> str:
        return f"{self.fault} {self.value.format_string(raw=True)}"


class MisdescribedStruct(Misdescribed):
    def to_string(self) -> str:
        return self.fault

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        for field in self.value.type.strip_typedefs().fields():
            yield field.name or "<anonymous>", self.value[field]


def misdescribed(value: gdb.Value, types: dict[str, Described]) -> Optional[Misdescribed]:
    code = value.type.strip_typedefs().code
    for found in filter(None, map(types.get, names_of(value.type))):
        is_word = code in expressions.SCALARS or expressions.wraps_a_word(
            value.type.strip_typedefs()
        )
        if not found.by_address and not is_word:
            has_fields = code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
            return (MisdescribedStruct if has_fields else Misdescribed)(found, value)
    return None


def printer_for(value: gdb.Value) -> object:
    try:
        if (text := carried.unpack(value, carried.TEXT)) is not None:
            return TextPrinter(printable(text))
        if node := expanding.unpack(value):
            return expanding.Printer(node, partial(str, node.text))
        if state.calling_target or not native.has_process():
            return None
        for runtime in queries.runtimes():
            types = described_types(runtime["index"])
            matched = match(value, types)
            if not matched and (wrong := misdescribed(value, types)):
                return wrong
            if matched and not matched[1].is_optimized_out:
                described, word = matched
                if needs_target(described.runtime) and not survives_a_call(value):
                    return TextPrinter(f"{int(word):#x} <in target mode on GDB 13, use `vm print`>")
                if described.has_slots:
                    return PrinterWithSlots(described, int(word))
                return Printer(described, int(word)).expandable()
    except (Error, gdb.error):
        pass
    return None
