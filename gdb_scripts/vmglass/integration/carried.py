"""Text that travels through GDB inside a value, for where GDB insists on one."""

from typing import Literal, Optional

import gdb

from ..session.state import untyped_gdb

TEXT = b"\xffvmglas\xfd"
NODE = b"\xffvmglas\xfe"
ORDERS: dict[tuple[int, bytes], Literal["little", "big"]] = {
    **{(int.from_bytes(mark, "little"), mark): "little" for mark in (TEXT, NODE)},
    **{(int.from_bytes(mark, "big"), mark): "big" for mark in (TEXT, NODE)},
}


class TextPrinter:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def pack(text: str, mark: bytes) -> gdb.Value:
    """As 64-bit words, since GDB gives Python an array only an element at a time."""
    data = mark + text.encode()
    words = -(-len(data) // 8)
    kind = gdb.selected_inferior().architecture().integer_type(64, False).array(words - 1)
    value: gdb.Value = untyped_gdb.Value(data.ljust(8 * words, b"\xff"), kind)
    return value


def unpack(value: gdb.Value, mark: bytes) -> Optional[str]:
    # Asking for the address of such an array would make GDB allocate a copy in the target.
    kind = value.type
    if kind.code != gdb.TYPE_CODE_ARRAY or value.is_lazy or kind.sizeof < len(mark):
        return None
    if kind.target().sizeof != 8 or kind.target().code != gdb.TYPE_CODE_INT:
        return None
    order = ORDERS.get((int(value[0]), mark))
    if not order:
        return None
    data = b"".join([int(value[i]).to_bytes(8, order) for i in range(1, kind.sizeof // 8)])
    return data.rstrip(b"\xff").decode(errors="backslashreplace")


def text_value(text: str) -> gdb.Value:
    """A value that prints as `text`, with no quotes."""
    return pack(text, TEXT)
