"""Where GDB's settings say that a source file may be."""

import os
import re
from typing import Iterator, Optional

import gdb

from ..wire.program import Program
from ..wire.protocol import from_bytes
from .state import output_of, raw, state

RULE = re.compile(r"`(.*)' -> `(.*)'\.$", re.M)
Rules = list[tuple[str, str]]


def substitutions() -> Rules:
    return (
        RULE.findall(from_bytes(output_of("show substitute-path"))) if state.may_execute() else []
    )


def substituted(name: str, rules: Rules) -> Optional[str]:
    for old, new in rules:
        if name == old or name.startswith(old.rstrip("/") + "/"):
            return new + name[len(old) :]
    return None


def candidates(program: Program, name: str, pc: int, rules: Rules) -> Iterator[str]:
    """`pc` is code that was compiled from the file, or 0."""
    if rules and pc and not os.path.isabs(name):
        if moved := substituted(os.path.join(program.build_folder(pc), name), rules):
            yield moved
    name = substituted(name, rules) or name
    if os.path.isabs(name):
        yield name
    for folder in from_bytes(raw(lambda: gdb.parameter("directories"))).split(os.pathsep):
        if not folder.startswith("$"):
            yield os.path.join(folder, name.lstrip("/"))
            yield os.path.join(folder, os.path.basename(name))
    if not os.path.isabs(name):
        yield name
