"""What Tab offers for each kind of argument. A key press never runs the program's code."""

import glob
import os
import re
from typing import Callable

from ..session import names, source_text
from ..session.queries import quietly
from ..session.state import state
from ..wire.protocol import Flag
from ..wire.recordings import EVENT_NAMES

STEP = re.compile(rf"\.[\w$']+|\[(?:{names.QUOTED}|[^]\"'])*\]")
MOST_KEYS_TRIED = 200
_heap_types: dict[object, list[str]] = {}


def column(query: str, rows: str, key: str, flags: int = 0, name: str = "") -> list[str]:
    return [row[key] for row in quietly(query, flags, name=name).get(rows, []) if row[key]]


def parent_of(typed: str) -> str:
    """All but the last step, which may be unfinished; empty if there is only a name."""
    root = names.ROOT_NAME.match(typed)
    end = root.end() if root else len(typed)
    while (step := STEP.match(typed, end)) and step.end() < len(typed):
        end = step.end()
    return typed[:end] if typed[end : end + 1] in (".", "[") else ""


def as_keys(parent: str, steps: list[str], typed: str) -> list[str]:
    """A key that is listed as .name can be typed as ["name"] too, but a field cannot."""
    spelt = [f'{parent}["{step[1:]}"]' for step in steps if step.startswith(".")]
    wanted = [each for each in spelt if each.startswith(typed)]
    return [each for each in wanted[:MOST_KEYS_TRIED] if quietly("variable", name=each)]


def path(typed: str) -> list[str]:
    parent = parent_of(typed)
    if not parent:
        return [name for name in quietly("names", name=typed).get("names", []) if name]
    steps = column("children", "children", "step", Flag.ALL | Flag.NO_SLOTS, parent)
    return [parent + step for step in steps] + as_keys(parent, steps, typed)


def label(typed: str) -> list[str]:
    """Where functions have no names of their own, the paths that hold one stand in."""
    if labels := column("complete", "labels", "name", Flag.ALL, typed):
        return labels
    paths = [each for each in path(typed) if each.startswith(typed)]
    if len(paths) > MOST_KEYS_TRIED:
        return paths
    return [each for each in paths if quietly("disassemble", name=each).get("instructions")]


def file(typed: str) -> list[str]:
    start = os.path.expanduser(typed)
    found = glob.glob(glob.escape(start) + "*")
    return [typed + each[len(start) :] + "/" * os.path.isdir(each) for each in found]


def line(typed: str) -> list[str]:
    """Source files by their last part, or by a longer one once a slash has been typed."""
    files = source_text.known_files()
    if "/" not in typed:
        return [f"{os.path.basename(each)}:" for each in files]
    starts = ((each, f"/{each}".find(f"/{typed}")) for each in files)
    return [f"{each[start:]}:" for each, start in starts if start >= 0]


def file_with_line(typed: str) -> list[str]:
    """For a file that the program has not loaded yet."""
    return [each + ":" * (not each.endswith("/")) for each in file(typed)]


def heap_type(_typed: str) -> list[str]:
    """It takes a census, so the result is kept until the program runs."""
    moment = (state.stops, state.selection.thread, state.selection.runtime)
    if moment not in _heap_types:
        _heap_types.clear()
        _heap_types[moment] = column("heap", "types", "type", Flag.ALL)
    return _heap_types[moment]


def event(typed: str) -> list[str]:
    earlier = typed[: typed.rfind(",") + 1]
    return [earlier + name for name in EVENT_NAMES]


def stack(_typed: str) -> list[str]:
    runtimes = quietly("info").get("runtimes", [])
    return [
        n
        for each in runtimes
        if each["index"] == state.selection.runtime
        for n in each.get("stacks", [])
    ]


KINDS: dict[str, Callable[[str], list[str]]] = {
    "label": label,
    "path": path,
    "file": file,
    "line": line,
    "type": heap_type,
    "exception": lambda typed: list(quietly("exceptions", name=typed).get("names", [])),
    "event": event,
    "stack": stack,
    "runtime": lambda _: column("info", "runtimes", "name"),
    "task": lambda _: column("tasks", "tasks", "name", Flag.ALL),
}


def of_kind(kind: str, typed: str) -> list[str]:
    """A kind that starts with = is that very word."""
    if kind.startswith("="):
        return [kind[1:]]
    return KINDS[kind](typed) if kind in KINDS else []
