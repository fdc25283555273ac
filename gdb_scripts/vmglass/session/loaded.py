"""The selected inferior as a program on the host: its files, its memory and its profiles.

This is the one thing kept between commands, until GDB loads or drops a file.
"""

import re
from typing import Optional

import gdb

from .. import Error
from ..wire.program import Core, Listed, Process, Program, Section, core_pid
from .state import connection_type, raw, state

# GDB has no Python API for sections or cores. These lines of `info files` are never translated.
SECTION_LINE = re.compile(
    rb"^\t0x([0-9a-f]+) - 0x([0-9a-f]+)(?: @ \S+)? is (\S+)(?: in (.*))?$", re.M
)
QUOTED_FILE = re.compile(rb"^\t`(.*?)', ", re.M | re.S)


def read_through_gdb(address: int, into: memoryview) -> bool:
    try:
        into[:] = memoryview(gdb.selected_inferior().read_memory(address, len(into))).cast("B")
    except (gdb.MemoryError, OverflowError, ValueError):
        return False
    return True


def executable() -> Optional[bytes]:
    return raw(lambda: gdb.selected_inferior().progspace.filename) or None


def open_core(files: list[bytes]) -> Program:
    for path in QUOTED_FILE.findall(state.listing_of_files()):
        if core_pid(path) in (0, gdb.selected_inferior().pid):
            root = raw(lambda: gdb.parameter("sysroot")).removeprefix(b"target:").rstrip(b"/")
            return Core(path, executable(), root, files)
    raise Error("The core file has been removed or replaced since GDB opened it. Open it again.")


def open_listed() -> Program:
    own = executable() or b""
    sections = [
        Section(int(start, 16), int(end, 16), name, path or own)
        for start, end, name, path in SECTION_LINE.findall(state.listing_of_files())
    ]
    return Listed(sections, read_through_gdb, bool(gdb.selected_inferior().pid))


def open_program() -> Program:
    files = [raw(lambda: objfile.filename) for objfile in gdb.objfiles()]
    pid = gdb.selected_inferior().pid
    if connection_type() == "core":
        opened = open_core(files)
    elif connection_type() == "native" and pid:
        opened = Process(pid, read_through_gdb)
    else:
        opened = open_listed()
    for path in files:
        opened.offer_debug_file(path)
    for path in state.selection.profiles:
        opened.bind_profile(path)
    opened.bind_installed_profiles()
    # Held until the next is open, which then shares its files.
    state.last_program = opened
    state.bound_at = state.stops
    return opened


def program() -> Program:
    current = state.loaded("program", open_program)
    if state.bound_at != state.stops:
        state.bound_at = state.stops
        current.rebind_profiles()
    return current


def may_have_runtime() -> bool:
    try:
        return program().may_have_runtime()
    except (Error, gdb.error):
        return False
