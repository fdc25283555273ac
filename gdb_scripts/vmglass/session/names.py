"""Decides whether what was typed is the language's or C's, and when a C reading must be said."""

import re
from typing import Optional

import gdb

from .. import Error
from ..wire.protocol import Flag
from . import expressions, queries
from .queries import Document

ROOT_NAME = re.compile(r"[^\W\d][\w$']*")
PATH = re.compile(ROOT_NAME.pattern + r"(\.[\w$']+|\[.*\])*")
QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
# Only the group is a name that C looks up: the rest are strings, members and GDB's own variables.
C_TOKEN = re.compile(rf"{QUOTED}|(?:\.|->|\$)\s*\w+|\d\w*|([^\W\d]\w*)")


def meaning(typed: str) -> Optional[Document]:
    """What the language makes of the name that a text starts with; None if it cannot be asked."""
    root = ROOT_NAME.match(typed)
    try:
        return queries.ask("meaning", name=root[0]) if root else {}
    except Error:
        return None


def variable(name: str, is_register: bool = False) -> Optional[Document]:
    """The variable, register or path of that name, or None if it may be an expression instead."""
    try:
        return queries.ask("variable", Flag.REGISTER_ONLY * is_register, name=name)
    except Error as refusal:
        if is_register:
            raise
        root = (meaning(name) or {}) if PATH.fullmatch(name) else {}
        if root.get("is_value") or (root.get("has_globals") and root["problems"]):
            raise
        try:
            queries.ask("variable", Flag.REGISTER_ONLY, name=name)
        except Error:
            return None
        raise refusal


def is_programs_own(found: Document) -> bool:
    """Registers and a frame's links are often named after the very C variables that hold them."""
    return not found["register"] and found["role"] in ("variable", "argument")


def programs_variable(name: str) -> Optional[Document]:
    try:
        found = queries.ask("variable", name=name)
    except Error:
        return None
    return found if is_programs_own(found) else None


def shadowed_in(expression: str) -> list[str]:
    """The names in a C expression that are the language's too."""
    used = dict.fromkeys(C_TOKEN.findall(expression), True)
    return [name for name in used if name and programs_variable(name)]


def is_stray_symbol(name: str) -> bool:
    """A function or a library's variable, like `index` or `timezone`, is seldom what is meant."""
    try:
        value = gdb.parse_and_eval(name)
    except gdb.error:
        return False
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_FUNC:
        return True
    return value.address is not None and bool(gdb.solib_name(int(value.address)))


def may_be_mistaken(expression: str) -> bool:
    """Whether someone who typed this C expression may have meant the language."""
    if PATH.fullmatch(name := expression.lstrip("& ")):
        root = meaning(name)
        if root is None or root["has_globals"] or (name.isidentifier() and is_stray_symbol(name)):
            return True
    return bool(shadowed_in(expression))


def c_note(expression: str) -> str:
    return f"{expression} was read as a C expression, not as a variable or path of the language"


def c_value(expression: str) -> gdb.Value:
    """For a text that the language has refused. If C does too, the error gives both reasons."""
    try:
        return gdb.parse_and_eval(expression)
    except gdb.error as error:
        root = meaning(expression) if PATH.fullmatch(expression) else {}
        if root is None:
            queries.ask("variable", name=expression)  # Its refusal says what the language lacks.
        if root and root["has_globals"]:
            notes = "".join(f"\nNote: {note}." for note in root["notes"])
            reason = f'No variable or path is named "{expression}". As C: {error}'
            raise Error(reason + notes) from error
        raise


def c_word(expression: str) -> int:
    return expressions.integer_of(c_value(expression))
