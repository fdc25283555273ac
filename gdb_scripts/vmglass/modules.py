"""Where the program and its libraries are loaded, and their symbols.

This is the one thing kept between commands, until GDB loads or drops a file.
"""

import os
import re
from functools import cached_property
from typing import NamedTuple, Optional

import gdb

from .elf import TLS, ElfFile
from .protocol import from_bytes, to_bytes
from .state import state

# GDB has no Python API for sections. This line of `info files` is the same in every language.
SECTION_LINE = re.compile(r"^\s*0x([0-9a-f]+) - 0x([0-9a-f]+) is (\S+)(?: in (.*))?$", re.M)
CODE_SECTION = re.compile(r"\.(text|init$|fini$|plt|iplt)")
CORE_SEGMENT = re.compile(r"load\d+[a-z]?")
ADDRESS_AND_SYMBOL = re.compile(r"<(.+?)(?:\+(\d+))?>$")


class Range(NamedTuple):
    start: int
    end: int


class Module:
    def __init__(self, path: str) -> None:
        self.path = path
        self.sections: dict[str, Range] = {}

    def holds(self, address: int) -> bool:
        return any(start <= address < end for start, end in self.sections.values())

    @cached_property
    def elf(self) -> Optional[ElfFile]:
        """The file with the most symbols, or None if GDB reads it from a remote target."""
        debug_files = [
            objfile.filename
            for objfile in gdb.objfiles()
            if objfile.owner and objfile.filename and self.is_file(objfile.owner)
        ]
        for path in [*debug_files, self.path]:
            try:
                elf = ElfFile(path)
            except (OSError, ValueError):
                continue
            if b".text" in elf.by_name and ".text" in self.sections:
                return elf
        return None

    def is_file(self, objfile: gdb.Objfile) -> bool:
        return os.path.realpath(objfile.filename or "") == os.path.realpath(self.path)

    @cached_property
    def bias(self) -> int:
        return self.sections[".text"].start - self.elf.by_name[b".text"].address if self.elf else 0


class Modules:
    def __init__(self) -> None:
        executable = gdb.current_progspace().filename or ""
        by_path: dict[str, Module] = {}
        self.core_segments: list[Range] = []
        self.registries: list[Range] = []
        self.code: list[Range] = []
        for start, end, name, path in SECTION_LINE.findall(gdb.execute("info files", False, True)):
            extent = Range(int(start, 16), int(end, 16))
            if CORE_SEGMENT.fullmatch(name):
                self.core_segments.append(extent)
                continue
            path = path or executable
            by_path.setdefault(path, Module(path)).sections[name] = extent
            kept = self.registries if name == "vmglass" else self.code
            if (name == "vmglass" or CODE_SECTION.match(name)) and extent not in kept:
                kept.append(extent)
        self.modules = list(by_path.values())
        self.code = merged(self.code)
        self.searches: dict[str, list[tuple[int, str]]] = {}

    def symbol_at(self, address: int) -> Optional[tuple[int, str]]:
        module = next((module for module in self.modules if module.holds(address)), None)
        if module is None:
            return None
        if module.elf:
            symbol = module.elf.symbol_at(address - module.bias)
            return (symbol.address + module.bias, from_bytes(symbol.name)) if symbol else None
        match = ADDRESS_AND_SYMBOL.search(gdb.format_address(address))
        return (address - int(match[2] or 0), match[1]) if match else None

    def symbol_named(self, name: str) -> tuple[Optional[int], bool]:
        """Its address; or None, and whether GDB may know better, as for a thread's variable."""
        for module in self.modules:
            symbol = module.elf.named.get(to_bytes(name)) if module.elf else None
            if symbol:
                is_tls = symbol.info & 15 == TLS
                return None if is_tls else symbol.address + module.bias, is_tls
        return None, any(module.path.startswith("target:") for module in self.modules)

    def search(self, fragment: str) -> list[tuple[int, str]]:
        wanted = to_bytes(fragment)
        if fragment not in self.searches:
            self.searches[fragment] = [
                (symbol.address + module.bias, from_bytes(symbol.name))
                for module in self.modules
                if module.elf
                for symbol in module.elf.symbols
                if wanted in symbol.name and module.elf.is_code(symbol)
            ]
        return self.searches[fragment]


def merged(ranges: list[Range]) -> list[Range]:
    """Joins sections that only padding separates."""
    result: list[Range] = []
    for extent in sorted(ranges):
        if result and extent.start <= result[-1].end + 64:
            result[-1] = Range(result[-1].start, max(extent.end, result[-1].end))
        else:
            result.append(extent)
    return result


def modules() -> Modules:
    return state.loaded("modules", Modules)
