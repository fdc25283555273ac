"""What a core file really holds.

Where a core lacks memory, GDB quietly supplies zeros, or the bytes of whichever executable it was
given. Either would make a listing that is plausible and wrong.
"""

import mmap
import struct
from typing import Iterator, NamedTuple, Optional

from ..wire.ranges import Range
from .elf import ElfFile

LOAD, NOTE = 1, 4
EXECUTABLE, WRITABLE = 1, 2
NT_AUXV, AT_PHDR = 6, 3
MAGIC = b"\x89VMGLASS"
RECORD_SIZE, PAGE = 72, 4096


class Segment(NamedTuple):
    type: int
    flags: int
    offset: int
    address: int
    file_size: int
    size: int


class Core:
    """Raises OSError, ValueError or struct.error if the headers cannot be read."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.wide = self.data[4] == 2
        self.order = ">" if self.data[5] == 2 else "<"
        offset, size, count = self._unpack("32xQ14xHH" if self.wide else "28xI10xHH", 0)
        self.segments = [self._segment(offset + index * size) for index in range(count)]
        self.loads = [segment for segment in self.segments if segment.type == LOAD]
        self.expected_size = max(segment.offset + segment.file_size for segment in self.segments)

    def _unpack(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(self.order + layout, self.data, offset)

    def _segment(self, at: int) -> Segment:
        if self.wide:
            return Segment(*self._unpack("IIQQ8xQQ", at))
        kind, offset, address, file_size, size, flags = self._unpack("III4xIII", at)
        return Segment(kind, flags, offset, address, file_size, size)

    def present_size(self, segment: Segment) -> int:
        return max(0, min(segment.file_size, len(self.data) - segment.offset))

    def present(self) -> list[Range]:
        return [Range(s.address, s.address + self.present_size(s)) for s in self.loads]

    def cut_off(self) -> list[Range]:
        return [
            Range(s.address + self.present_size(s), s.address + s.file_size) for s in self.loads
        ]

    def code(self) -> list[Range]:
        return [Range(s.address, s.address + s.size) for s in self.loads if s.flags & EXECUTABLE]

    def records(self) -> Iterator[Range]:
        for segment in (segment for segment in self.loads if segment.flags & WRITABLE):
            at, end = segment.offset, segment.offset + self.present_size(segment)
            while (at := self.data.find(MAGIC, at, end)) >= 0:
                address = segment.address + at - segment.offset
                yield Range(address, address + RECORD_SIZE)
                at += len(MAGIC)

    def _notes(self, wanted: int) -> Iterator[bytes]:
        for segment in (segment for segment in self.segments if segment.type == NOTE):
            at, end = segment.offset, segment.offset + self.present_size(segment)
            while at + 12 <= end:
                name_size, size, kind = self._unpack("III", at)
                at += 12 + (name_size + 3) // 4 * 4
                if kind == wanted and at + size <= end:
                    yield self.data[at : at + size]
                at += (size + 3) // 4 * 4

    def executable_headers(self) -> Optional[int]:
        """Their address, from the auxiliary vector, which is also how GDB places the executable."""
        pair = struct.Struct(self.order + ("QQ" if self.wide else "II"))
        for note in self._notes(NT_AUXV):
            entries = pair.iter_unpack(note[: len(note) - len(note) % pair.size])
            return next((int(value) for key, value in entries if key == AT_PHDR), None)
        return None

    def was_made_by(self, executable: ElfFile) -> bool:
        """By the build ID in the first page. True if either lacks what it would take to tell."""
        headers = self.executable_headers() or 0
        note = executable.by_name.get(b".note.gnu.build-id")
        for segment in self.loads:
            if note and note.offset + note.size <= PAGE and self.present_size(segment) >= PAGE:
                if segment.address <= headers < segment.address + PAGE:
                    page = self.data[segment.offset : segment.offset + PAGE]
                    return executable.contents(note) in page
        return True
