"""Where GDB's settings say that a source file may be."""

import os
import re
from typing import Iterator

import gdb

from ..wire.protocol import from_bytes
from .state import output_of, raw, state

RULE = re.compile(r"`(.*)' -> `(.*)'\.$", re.M)


def substitutions() -> list[tuple[str, str]]:
    return (
        RULE.findall(from_bytes(output_of("show substitute-path"))) if state.may_execute() else []
    )


def candidates(name: str, rules: list[tuple[str, str]]) -> Iterator[str]:
    for old, new in rules:
        if name == old or name.startswith(old.rstrip("/") + "/"):
            name = new + name[len(old) :]
            break
    if os.path.isabs(name):
        yield name
    for folder in from_bytes(raw(lambda: gdb.parameter("directories"))).split(os.pathsep):
        if not folder.startswith("$"):
            yield os.path.join(folder, name.lstrip("/"))
            yield os.path.join(folder, os.path.basename(name))
    if not os.path.isabs(name):
        yield name
