"""GDB expressions as the words that the walker takes."""

from typing import Optional

import gdb

from .. import Error

SCALARS = (
    gdb.TYPE_CODE_INT,
    gdb.TYPE_CODE_PTR,
    gdb.TYPE_CODE_ENUM,
    gdb.TYPE_CODE_CHAR,
    gdb.TYPE_CODE_BOOL,
)


def is_string_literal(value: gdb.Value) -> bool:
    """Asking for such a value's address would make GDB call malloc in the target."""
    return value.type.strip_typedefs().code == gdb.TYPE_CODE_ARRAY and not value.is_lazy


def wraps_a_word(kind: gdb.Type) -> bool:
    """A union of at most a word, or a struct with nothing else, as NaN-boxed values often are."""
    is_wrapper = kind.code == gdb.TYPE_CODE_UNION or (
        kind.code == gdb.TYPE_CODE_STRUCT and len(kind.fields()) == 1
    )
    return is_wrapper and kind.sizeof in (4, 8)


def integer_of(value: gdb.Value) -> int:
    """A function or an array stands for its address, as in C."""
    kind = value.type.strip_typedefs()
    if kind.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        return integer_of(value.referenced_value())
    if kind.code == gdb.TYPE_CODE_FUNC or (kind.code == gdb.TYPE_CODE_ARRAY and value.is_lazy):
        return int(value.address)
    if wraps_a_word(kind):
        return int(
            value.cast(gdb.selected_inferior().architecture().integer_type(8 * kind.sizeof, False))
        )
    if kind.code not in SCALARS:
        raise Error(f"A value of type {value.type} is not a word. Take its address, or cast it.")
    return int(value)


def word(expression: str) -> int:
    return integer_of(gdb.parse_and_eval(expression))


def optional_word(expression: str) -> Optional[int]:
    try:
        return word(expression)
    except (gdb.error, Error):
        return None
