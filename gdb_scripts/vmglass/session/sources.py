"""Source lines, for files that the target names."""

import os
import re
import stat
from typing import Iterator, Optional

import gdb

from ..wire.protocol import from_bytes
from .state import output_of, state

LARGEST_FILE = 64 << 20
RULE = re.compile(r"`(.*)' -> `(.*)'\.$", re.M)


def candidates(name: str) -> Iterator[str]:
    rules = output_of("show substitute-path") if state.may_execute() else ""
    for old, new in RULE.findall(rules):
        if name == old or name.startswith(old.rstrip("/") + "/"):
            name = new + name[len(old) :]
            break
    yield name
    for folder in str(gdb.parameter("directories")).split(os.pathsep):
        if not folder.startswith("$"):
            yield os.path.join(folder, name.lstrip("/"))
            yield os.path.join(folder, os.path.basename(name))


def read_lines(name: str) -> list[bytes]:
    for path in candidates(name):
        try:
            # A damaged name may be that of a pipe or a device, which must not even be opened.
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode) and 0 < status.st_size <= LARGEST_FILE:
                with open(path, "rb") as file:
                    return file.read(LARGEST_FILE).split(b"\n")
        except (OSError, ValueError):
            continue
    return []


class Sources:
    def __init__(self) -> None:
        self.files: dict[str, list[bytes]] = {}

    def line(self, name: str, number: int) -> Optional[str]:
        if name not in self.files:
            self.files[name] = read_lines(name)
        lines = self.files[name]
        return from_bytes(lines[number - 1].strip().expandtabs()) if number <= len(lines) else None
