"""Values that MI and DAP expand into their children, a level at a time."""

import json
from collections import Counter
from functools import cached_property
from typing import Any, Callable, Iterator, NamedTuple, Optional

import gdb

from .. import Error
from ..session import errors, queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire.protocol import VALUE_TYPE, Flag
from ..wire.text import printable
from . import carried

PAGE = 500
LONGEST_TEXT = 8192  # GDB limits the size of a value
ValuePrinter: Any = getattr(gdb, "ValuePrinter", object)


class Node(NamedTuple):
    """How to find a value again, and how it looked, which tells whether it has been found."""

    runtime: int
    engine: int
    choice: int = -1
    frame: int = 0
    path: str = ""
    word: int = 0
    address: Optional[str] = None
    text: str = ""
    c_type: str = ""  # if it is a C variable of a described type
    skipped: int = 0  # the children on earlier pages
    type: int = VALUE_TYPE  # with the next two, what the word lacks to be the whole value
    tag: int = 0
    object_kind: str = ""

    def ask(self, query: str, flags: int = 0, **fields: Any) -> Document:
        scope = {name: getattr(self, name) for name in ("runtime", "engine", "choice", "frame")}
        wanted = queries.request(query, flags, **scope, **fields)
        return queries.document(wanted, not self.may_call_target(), may_switch=False)

    def may_call_target(self) -> bool:
        """In target mode, for a decoder that GDB lacks. A call makes DAP forget its variables."""
        readable = [each["index"] for each in queries.runtimes() if each["readable"]]
        return self.runtime not in readable and not terminal.is_dap()

    def has_path(self) -> bool:
        """A path may be too long, or lead to another key that prints alike."""
        try:
            found = self.ask("variable", name=self.path) if self.path else {}
        except Error:
            return False
        return (found.get("word"), found.get("address")) == (hex(self.word), self.address)


def shown(text: str) -> str:
    return terminal.showable(printable(text))


def text_of(slot: Document) -> str:
    text = shown(slot["value"])
    cut = text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "..."
    return cut + (" (guess)" if slot["guess"] else "")


def pack(node: Node) -> gdb.Value:
    return carried.pack(json.dumps(node, ensure_ascii=False), carried.NODE)


def unpack(value: gdb.Value) -> Optional[Node]:
    try:
        node = Node(*json.loads(carried.unpack(value, carried.NODE) or "null"))
        # Target memory could look like one.
        return node._replace(text=printable(node.text))
    except (TypeError, ValueError):
        return None


def value_of(scope: Node, path: str, slot: Document) -> gdb.Value:
    text = text_of(slot)
    if slot["type"] != "value" or slot["word"] is None or slot.get("has_children") is False:
        return carried.text_value(text)
    found = {"path": printable(path), "word": int(slot["word"], 16), "address": slot["address"]}
    found["type"] = slot.get("type_number", VALUE_TYPE)
    found["tag"] = int(slot.get("tag") or "0", 16)
    found["object_kind"] = slot.get("object_kind") or ""
    return pack(scope._replace(text=text, c_type="", skipped=0, **found))


def variable(path: str) -> gdb.Value:
    selection = state.selection
    scope = Node(selection.runtime, selection.engine, selection.choice, selection.frame)
    return value_of(scope, path, scope.ask("variable", name=path))


class Children:
    """One page of them. A last child named ... leads to the next."""

    def __init__(self, node: Node) -> None:
        self.node = node

    @cached_property
    def path(self) -> str:
        return self.node.path if self.node.has_path() else ""

    def ask(self, flags: int, limit: int) -> Document:
        node = self.node
        if node.c_type:
            fields = {"name": node.c_type, "word": node.word}
            return node.ask("object", flags | Flag.CHILDREN, limit=limit, **fields)
        if self.path:
            return node.ask("children", flags, name=self.path, limit=limit)
        # A word alone may be only part of a value; then it does not print as the value did.
        value: Document = {
            "word": node.word,
            "type": node.type,
            "real32": node.tag,
            "text": node.object_kind,
        }
        if node.text.removesuffix(" (guess)") != text_of(node.ask("print", **value)):
            raise Error("no path leads here, so its children cannot be listed")
        return node.ask("print", flags | Flag.CHILDREN, limit=limit, **value)

    def page(self, flags: int, size: int) -> tuple[list[Document], bool, list[str]]:
        """The children, whether there are more, and what went wrong."""
        try:
            found = self.ask(flags, self.node.skipped + size)
        except Exception as failure:
            return [], False, [errors.describe(failure)]
        faults = [problem["message"] for problem in found["problems"]]
        return found.get("children", [])[self.node.skipped :], bool(found["omitted"]), faults[:1]

    def count(self, most: int = PAGE) -> int:
        children, has_more, faults = self.page(Flag.NO_SLOTS, most)
        return len(children) + has_more + len(faults)

    def __iter__(self) -> Iterator[tuple[str, gdb.Value]]:
        node = self.node
        children, has_more, faults = self.page(0, PAGE)
        seen: Counter[str] = Counter()  # MI refuses two children of one name
        for child in children:
            step = child["step"] or ""
            name = shown(step.removeprefix("."))
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            yield name, value_of(node, self.path and self.path + step, child)
        if has_more:
            yield "...", pack(node._replace(skipped=node.skipped + PAGE))
        for fault in faults:
            yield "<problem>", carried.text_value(shown(fault))


class Printer(ValuePrinter):  # type: ignore[misc]
    """Has children, unless GDB is printing: the text already shows them, and they may loop.

    Only printing asks for the display hint before anything else."""

    def __init__(self, node: Node, text: Callable[[], str]) -> None:
        self.members, self.text = Children(node), text
        self.is_printing: Optional[bool] = None
        self.looks = 0
        self.was_iterated = False

    def display_hint(self) -> None:
        self.is_printing = self.is_printing is not False

    def to_string(self) -> str:
        self.is_printing = bool(self.is_printing)
        skipped = self.members.node.skipped
        return f"<the children after the first {skipped}>" if skipped else self.text()

    @cached_property
    def has_children(self) -> bool:
        return self.members.count(1) > 0

    @property
    def children(self) -> Callable[[], Iterator[tuple[str, gdb.Value]]]:
        self.is_printing = bool(self.is_printing)
        self.looks += 1
        if self.is_printing or self.is_asked_for_text() or not self.has_children:
            raise AttributeError("children")
        return self.iterate

    def is_asked_for_text(self) -> bool:
        """GDB 13's MI shows {...} in place of the text if it sees children. Of each printer it
        takes the text, then one iterator, which it keeps, and after that only the text. An update
        of an unexpanded value takes no iterator, and so does show {...}."""
        return ValuePrinter is object and (self.looks == 1 or self.was_iterated)

    def iterate(self) -> Iterator[tuple[str, gdb.Value]]:
        self.was_iterated = True
        return iter(self.members)

    def num_children(self) -> int:
        """So that DAP need not print the children of each value that it lists."""
        return self.members.count()

    @cached_property
    def listed(self) -> list[tuple[str, gdb.Value]]:
        return list(self.members)

    def child(self, index: int) -> tuple[str, gdb.Value]:
        if index < len(self.listed):
            return self.listed[index]
        return "<problem>", carried.text_value("it could not be read again")
