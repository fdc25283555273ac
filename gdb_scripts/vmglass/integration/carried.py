"""Text that travels through GDB inside a value, for where GDB insists on one."""

from typing import Optional

import gdb

from ..session.state import untyped_gdb

TEXT = b"\xffvmglass\xff"
NODE = b"\xffvmglass\xfe"


class TextPrinter:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def pack(text: str, mark: bytes) -> gdb.Value:
    data = mark + text.encode()
    byte = gdb.selected_inferior().architecture().integer_type(8, False)
    value: gdb.Value = untyped_gdb.Value(data, byte.array(len(data) - 1))
    return value


def unpack(value: gdb.Value, mark: bytes) -> Optional[str]:
    # Asking for the address of such an array would make GDB allocate a copy in the target.
    if value.type.code != gdb.TYPE_CODE_ARRAY or value.is_lazy:
        return None
    if value.type.sizeof < len(mark) or value.type.target().sizeof != 1:
        return None
    if any(int(value[index]) != byte for index, byte in enumerate(mark)):
        return None
    data = bytes(int(value[index]) & 0xFF for index in range(len(mark), value.type.sizeof))
    return data.decode(errors="backslashreplace")


def text_value(text: str) -> gdb.Value:
    """A value that prints as `text`, with no quotes."""
    return pack(text, TEXT)
