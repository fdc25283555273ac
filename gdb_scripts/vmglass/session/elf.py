"""Symbols straight from an ELF file.

GDB's own lookups prefer an enclosing function to a nearer label of size 0, which is how compilers
that emit C with gotos mark their procedures, and cannot be searched from Python. The choice between
symbols must match c_helpers/process/symbols.c.
"""

import struct
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple, Optional

SYMTAB, DYNSYM = 2, 11
ALLOC, EXECUTABLE, THREAD_LOCAL = 2, 4, 0x400
FUNCTION, TLS, GLOBAL = 2, 6, 1


class Section(NamedTuple):
    name_offset: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


class Symbol(NamedTuple):
    address: int
    size: int
    section: int
    info: int
    name: bytes


def _string(table: bytes, offset: int) -> bytes:
    return table[offset : table.find(b"\0", offset)]


class ElfFile:
    """Raises OSError or ValueError if the file cannot be used."""

    def __init__(self, path: str) -> None:
        self.path = path
        header = self._read(0, 64)
        if header[:4] != b"\x7fELF" or len(header) < 64:
            raise ValueError("not an ELF file")
        self.wide = header[4] == 2
        self.order = ">" if header[5] == 2 else "<"
        fields = "40xQ10xHHH" if self.wide else "32xI10xHHH"
        offset, size, count, names = struct.unpack_from(self.order + fields, header)
        table = self._read(offset, size * count)
        layout = struct.Struct(self.order + ("IIQQQQI" if self.wide else "7I"))
        if len(table) < size * count or size < layout.size or names >= count:
            raise ValueError("no section headers")
        self.sections = [Section(*layout.unpack_from(table, i * size)) for i in range(count)]
        strings = self.contents(self.sections[names])
        self.by_name = {_string(strings, s.name_offset): s for s in self.sections}

    def _read(self, offset: int, size: int) -> bytes:
        with open(self.path, "rb") as file:
            length = file.seek(0, 2)
            file.seek(min(offset, length))
            return file.read(min(size, length))

    def contents(self, section: Section) -> bytes:
        return self._read(section.offset, section.size)

    @property
    def is_stripped(self) -> bool:
        return all(section.type != SYMTAB for section in self.sections)

    @cached_property
    def symbols(self) -> list[Symbol]:
        tables = sorted(
            (s for s in self.sections if s.type in (SYMTAB, DYNSYM)), key=lambda s: s[1]
        )
        if not tables or tables[0].link >= len(self.sections):
            return []
        names = self.contents(self.sections[tables[0].link])
        layout = struct.Struct(self.order + ("IBxHQQ" if self.wide else "IIIBxH"))
        data = self.contents(tables[0])
        rows = layout.iter_unpack(data[: len(data) - len(data) % layout.size])
        if not self.wide:
            rows = ((name, info, index, value, size) for name, value, size, info, index in rows)
        return [
            Symbol(value, size, index, info, _string(names, name))
            for name, info, index, value, size in rows
            if name and 0 < index < len(self.sections)
        ]

    def is_code(self, symbol: Symbol) -> bool:
        return bool(self.sections[symbol.section].flags & EXECUTABLE)

    @cached_property
    def _ordered(self) -> tuple[list[int], list[Symbol]]:
        usable = [
            symbol
            for symbol in reversed(self.symbols)
            if symbol.info & 15 <= FUNCTION
            and (symbol.size or self.is_code(symbol))
            and not symbol.name.startswith(b"$")
        ]
        usable.sort(key=lambda s: (s.address, s.size > 0, s.info >> 4 == GLOBAL))
        return [symbol.address for symbol in usable], usable

    def symbol_at(self, address: int) -> Optional[Symbol]:
        addresses, symbols = self._ordered
        index = bisect_right(addresses, address)
        if not index:
            return None
        symbol = symbols[index - 1]
        section = self.sections[symbol.section]
        end = symbol.address + symbol.size if symbol.size else section.address + section.size
        return symbol if address < end else None

    @cached_property
    def named(self) -> dict[bytes, Symbol]:
        return {symbol.name: symbol for symbol in reversed(self.symbols)}
