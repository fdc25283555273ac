"""Where a watched variable is kept: in one or two parts, in storage that may move."""

import re
from typing import NamedTuple, Optional

import gdb

from ..session import native
from ..session.queries import Document

C_TYPES = {1: "char", 2: "short", 4: "int", 8: "long long"}
RELEASING = re.compile(r"_*(GI_+)?(libc_)?(realloc|c?free)")
FRAMES_IN_ALLOCATOR = 6


def word_at(address: int, size: int) -> int:
    data = bytes(gdb.selected_inferior().read_memory(address, size))
    return int.from_bytes(data[::-1] if native.byte_order() == "<" else data, "big")


def is_in_allocator() -> bool:
    frame: Optional[gdb.Frame] = gdb.newest_frame()
    for _ in range(FRAMES_IN_ALLOCATOR):
        if frame is None or RELEASING.fullmatch(frame.name() or ""):
            return frame is not None
        frame = frame.older()
    return False


class Part(NamedTuple):
    offset: int
    size: int


class Cell(NamedTuple):
    parts: tuple[Part, ...]
    base: Optional[int] = None  # where the pointer is that offsets count from; else they do from 0

    def origin(self) -> int:
        return word_at(self.base, native.word_size()) if self.base else 0

    def address(self) -> int:
        return self.origin() + self.parts[0].offset

    def words(self) -> list[int]:
        origin = self.origin()
        return [word_at(origin + part.offset, part.size) for part in self.parts]

    def expression(self) -> str:
        """GDB watches all that an expression reads, so it follows the base by itself."""
        start = f"(*(char **) {self.base:#x} + {{:#x}})" if self.base else "{:#x}"
        if len(self.parts) == 1:
            return f"*(char (*)[{self.parts[0].size:#x}]) {start.format(self.parts[0].offset)}"
        words = [f"0ULL + *({C_TYPES[size]} *) {start.format(at)}" for at, size in self.parts]
        return f"{{{', '.join(words)}}}"


def at(address: int, size: int) -> Cell:
    return Cell((Part(address, size),))


def of_variable(found: Document) -> Optional[Cell]:
    """None unless it stays in memory. A tag that is a constant needs no watching."""
    first, *others = found["locations"]
    places = [first] + [each for each in others if each["storage"] != "constant"]
    if "saved" in (found["place"] or "") or any(each["storage"] != "memory" for each in places):
        return None
    if len(places) > 1 and any(each["size"] not in C_TYPES for each in places):
        return None
    cell = Cell((), int(found.get("moves_with") or "0", 16))
    origin = cell.origin()
    return cell._replace(parts=tuple(Part(int(p["at"], 16) - origin, p["size"]) for p in places))
