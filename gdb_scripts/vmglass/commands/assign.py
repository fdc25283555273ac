"""vm set."""

import math
import re
import struct
from typing import Any, Callable

import gdb

from .. import Error
from ..session import expressions, names, native, queries, terminal
from ..session.queries import Document
from ..wire.protocol import WORD_MASK, Flag
from ..wire.text import printable
from .options import Arguments


def literal(typed: str) -> Any:
    """An int, a float, or None."""
    parsers: list[Callable[[str], Any]] = [lambda text: int(text, 0), float]
    for parse in parsers:
        try:
            return parse(typed)
        except ValueError:
            continue
    return None


def literal_or_expression(typed: str) -> Any:
    """None for what only the runtime can make sense of."""
    if (number := literal(typed)) is not None:
        return number
    try:
        value = gdb.parse_and_eval(typed)
        is_real = value.type.strip_typedefs().code == gdb.TYPE_CODE_FLT
        return float(value) if is_real else expressions.integer_of(value)
    except (gdb.error, Error):
        return None


def readings(number: Any) -> tuple[int, dict[str, int]]:
    """The request's flags and fields for each way that a slot might take the number."""
    flags, fields = 0, {"real32": WORD_MASK}
    if isinstance(number, int) and -(1 << 63) <= number <= WORD_MASK:
        flags |= Flag.HAS_WORD | Flag.WORD_IS_NEGATIVE * (number < 0)
        fields["word"] = number
    try:
        if number in (math.inf, -math.inf):
            return flags, fields  # What a literal that is too large reads as.
        fields["real"] = struct.unpack("=Q", struct.pack("=d", number))[0]
        flags |= Flag.HAS_REAL
        fields["real32"] = struct.unpack("=I", struct.pack("=f", number))[0]
    except (OverflowError, struct.error):
        pass
    return flags, fields


def write_register(write: Document) -> None:
    threads = native.Threads(may_switch=True)
    try:
        threads.remember_frame()
        frame = threads.frame(write["thread"], write["level"])
        name = frame and native.register_name(frame.architecture(), int(write["at"], 16))
        if frame is None or not name:
            raise Error("GDB cannot reach that machine register.")
        frame.select()
        old = frame.read_register(name)
        mask = (1 << 8 * write["size"]) - 1
        word = native.unsigned(old) & ~mask | int(write["word"], 16)
        lane = ".v2_int64[0]" if name.startswith("xmm") else ""
        if not lane and old.type.strip_typedefs().code not in expressions.SCALARS:
            raise Error(f"Writing to ${name} is not supported.")
        with native.in_c():
            gdb.parse_and_eval(f"${name}{lane} = {word:#x}")
    finally:
        threads.restore()


def write_memory(write: Document) -> None:
    data = int(write["word"], 16).to_bytes(write["size"], "big")
    in_order = data[::-1] if native.byte_order() == "<" else data
    gdb.selected_inferior().write_memory(int(write["at"], 16), in_order)


def set(arguments: Arguments) -> None:
    match = re.fullmatch(rf"((?:\[(?:{names.QUOTED})\]|[^=])+?)\s*=\s*(.+)", arguments.rest)
    if not match:
        raise Error("Usage: vm set [-raw] [-register] NAME = VALUE")
    if native.is_core():
        raise Error("This is a core file: there is no process to change.")
    name, typed = match.groups()
    scope = Flag.REGISTER_ONLY * ("register" in arguments)
    before = queries.ask("variable", scope, name=name)
    # A value of the language is never run as a C expression: `f(1)` would call a function.
    is_value = before["type"] == "value" and "raw" not in arguments
    shadowed = [] if is_value or "raw" in arguments else names.shadowed_in(typed)
    if shadowed:
        raise Error(
            f"The value would be read as C, where {shadowed[0]} is not the language's. "
            f'Use $vm_slot("{shadowed[0]}") for a slot, or -raw for C\'s own.'
        )
    # As a value, `nan` is a name and not a number.
    is_name = is_value and typed.isidentifier()
    number = None if is_name else literal(typed) if is_value else literal_or_expression(typed)
    flags, fields = readings(number)
    flags |= scope | Flag.RAW_WORD * ("raw" in arguments)
    writes = queries.ask("assign", flags, name=name, text=typed, **fields)["writes"]
    for write in writes:
        if write["storage"] == "memory":
            gdb.selected_inferior().read_memory(int(write["at"], 16), write["size"])
    for write in writes:
        (write_memory if write["storage"] == "memory" else write_register)(write)
    try:
        after = queries.ask("variable", scope, name=name)["value"]
    except Error:
        after = typed
    name = f"Register {name}" if before["register"] else name
    terminal.line(printable(f"{name} = {after} (was {before['value']})"))
    if number is not None and before["type"] != "code" and names.may_be_mistaken(typed):
        terminal.line(printable(f"Note: {names.c_note(typed)}."))
