"""Where the program and its libraries are loaded, and their symbols.

This is the one thing kept between commands, until GDB loads or drops a file.
"""

import os
import re
import struct
from functools import cached_property
from itertools import islice
from typing import Optional

import gdb

from ..wire.protocol import from_bytes, to_bytes
from ..wire.ranges import Range, covers, merged, touches
from . import native
from .elf import TLS, ElfFile
from .state import state, untyped_gdb

# GDB has no Python API for sections. This line of `info files` is the same in every language.
SECTION_LINE = re.compile(r"^\s*0x([0-9a-f]+) - 0x([0-9a-f]+) is (\S+)(?: in (.*))?$", re.M)
CODE_SECTION = re.compile(r"\.(text|init$|fini$|plt|iplt)")
MOST_RECORDS = 256
CORE_SEGMENT = re.compile(r"load\d+[a-z]?")
CORE_FILE = re.compile(r"^\s*`(.*)', file type", re.M)
ADDRESS_AND_SYMBOL = re.compile(r"<(.+?)(?:\+(\d+))?>$")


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
        executable = gdb.selected_inferior().progspace.filename or ""
        by_path: dict[str, Module] = {}
        files = state.listing_of_files()
        for start, end, name, path in SECTION_LINE.findall(files):
            if not CORE_SEGMENT.fullmatch(name):
                module = by_path.setdefault(path or executable, Module(path or executable))
                module.sections[name] = Range(int(start, 16), int(end, 16))
        self.modules = list(by_path.values())
        self.searches: dict[str, list[tuple[int, str]]] = {}
        self.caveats: list[str] = []
        self.readable: Optional[list[Range]] = None
        self.cut_off: list[Range] = []
        self.found_records: list[Range] = []
        self.code: list[Range] = []
        core_file = CORE_FILE.search(files) if native.is_core() else None
        if core_file:
            self.examine_core(core_file[1], by_path.get(executable))
        sections = [item for module in self.modules for item in module.sections.items()]
        self.registries = [extent for name, extent in sections if name == "vmglass"]
        self.found_records = [
            r for r in self.found_records if not touches(merged(self.registries), *r)
        ]
        code = [extent for name, extent in sections if CODE_SECTION.match(name)]
        self.code = merged(self.code + code, gap=64)

    def examine_core(self, path: str, executable: Optional[Module]) -> None:
        from .cores import Core

        try:
            core = Core(path)
            placed = core.executable_headers() is not None
            matches = not executable or not executable.elf or core.was_made_by(executable.elf)
        except (OSError, ValueError, IndexError, struct.error):
            return
        if len(core.data) < core.expected_size:
            self.caveats.append(
                f"the core is cut off after {len(core.data)} of its {core.expected_size} bytes"
            )
        if not executable or not matches:
            fault = "is not the one that made this core" if executable else "is missing"
            self.caveats.append(f"the executable {fault}, so its symbols and constants are unknown")
        if not executable or not matches or not placed:
            self.modules = [module for module in self.modules if module is not executable]
            self.code = core.code()
        if self.caveats or not placed:
            self.found_records = list(islice(core.records(), MOST_RECORDS))
        spans = [
            Range(min(m.sections.values()).start, max(m.sections.values()).end)
            for m in self.modules
        ]
        self.readable = merged(core.present() + spans)
        self.cut_off = merged(core.cut_off())

    def can_read(self, start: int, end: int) -> bool:
        if self.readable is None:
            return True
        return covers(self.readable, start, end) and not touches(self.cut_off, start, end)

    def symbol_at(self, address: int) -> Optional[tuple[int, str]]:
        module = next((module for module in self.modules if module.holds(address)), None)
        if module is None:
            return None
        if module.elf:
            symbol = module.elf.symbol_at(address - module.bias)
            return (symbol.address + module.bias, from_bytes(symbol.name)) if symbol else None
        match = ADDRESS_AND_SYMBOL.search(untyped_gdb.format_address(address))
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


def modules() -> Modules:
    state.listing_of_files()
    return state.loaded("modules", Modules)
