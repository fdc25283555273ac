"""$vm_reg() and the other convenience functions."""

from typing import Any, Sequence, Union

import gdb

from .. import Error
from ..session import expressions, native, queries, terminal
from ..session.queries import Document
from ..wire.protocol import VALUE_TYPE, Flag
from ..wire.text import printable
from . import expanding

Argument = Union[int, str]


def ask(query: str, flags: int = 0, **fields: Any) -> Document:
    # These run inside breakpoint conditions, where GDB must not be made to switch threads.
    return queries.document(queries.request(query, flags, **fields), may_switch=False)


def word_value(word: int, size: int = 0, signed: bool = False) -> gdb.Value:
    bits = 8 * (size if size in (1, 2, 4, 8) else native.word_size())
    kind = gdb.selected_inferior().architecture().integer_type(bits, signed)
    return gdb.Value(word).cast(kind)


def word_of(found: Document) -> gdb.Value:
    if found["word"] is None:
        raise Error(printable(f"{found['name']} is {found['value']}."))
    return word_value(int(found["word"], 16), found["size"], found["type"] == "integer")


def text_value(text: str) -> str:
    return terminal.showable(printable(text))


def reg(name: Argument) -> gdb.Value:
    return word_of(ask("variable", Flag.REGISTER_ONLY, name=str(name)))


def slot(which: Argument) -> gdb.Value:
    field = "name" if isinstance(which, str) else "word"
    return word_of(ask("variable", Flag.SLOT_ONLY, **{field: which}))


def value(what: Argument) -> str:
    if isinstance(what, str):
        return text_value(ask("variable", name=what)["value"])
    return text_value(ask("print", word=what, type=VALUE_TYPE)["value"])


def variable(path: Argument) -> gdb.Value:
    if not isinstance(path, str):
        raise Error('A name or a path is needed, in quotes: $vm_variable("a.b").')
    return expanding.variable(path)


def label(what: Argument) -> Union[gdb.Value, str]:
    if isinstance(what, int):
        return text_value(ask("label", Flag.HAS_WORD, word=what)["labels"][0]["name"] or "??")
    found = ask("label", name=what)["labels"]
    if len(found) > 1:
        raise Error(f'"{what}" is ambiguous. `vm label` lists what it may mean.')
    return word_value(int(found[0]["address"], 16))


def procedure(index: Argument = -1) -> str:
    fields = {} if index == -1 else {"frame": whole(index), "choice": -1}
    return text_value(ask("frame", Flag.NO_SLOTS, **fields)["frames"][0]["procedure"] or "??")


def depth() -> int:
    found = ask("bt", limit=-1, choice=-1)
    return len(found["frames"]) + int(found["omitted"])


def whole(argument: Argument) -> int:
    if isinstance(argument, str) or argument < 0:
        raise Error("A frame's number is needed.")
    return argument


def plain(argument: gdb.Value) -> Argument:
    if expressions.is_string_literal(argument):
        return argument.string()
    return expressions.integer_of(argument)


def call(name: str, arguments: Sequence[gdb.Value]) -> Any:
    allowed = {"procedure": (0, 1), "depth": (0,)}.get(name, (1,))
    if len(arguments) not in allowed:
        raise Error(f"Wrong number of arguments. See `help function vm_{name}`.")
    return globals()[name](*map(plain, arguments))
