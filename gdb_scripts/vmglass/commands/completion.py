"""Tab completion of options, procedure names and paths."""

import re
from typing import Optional, Union

import gdb

from .. import Error
from ..session import names, queries
from ..session.queries import Document
from ..wire.protocol import Flag
from ..wire.text import printable

OPTIONS = re.compile(r"\s*(?:-[a-z-]+\s+)*")
STEP = re.compile(rf"\.[\w$']+|\[(?:{names.QUOTED}|[^]\"'])*\]")
MOST_KEYS_TRIED = 200


def ask(query: str, name: str, flags: int = 0) -> Document:
    """A key press never runs the program's code, and never fails."""
    try:
        return queries.document(queries.request(query, flags, name=name), on_host=True)
    except (Error, gdb.error):
        return {}


def labels(start: str) -> list[str]:
    return [label["name"] for label in ask("complete", start).get("labels", []) if label["name"]]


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
    wanted = [path for path in spelt if path.startswith(typed)]
    return [path for path in wanted[:MOST_KEYS_TRIED] if ask("variable", path)]


def paths(typed: str) -> list[str]:
    parent = parent_of(typed)
    if not parent:
        return [name for name in ask("names", typed).get("names", []) if name]
    children = ask("children", parent, Flag.ALL | Flag.NO_SLOTS).get("children", [])
    steps = [child["step"] for child in children if child["step"]]
    return [parent + step for step in steps] + as_keys(parent, steps, typed)


def can_be_typed(candidate: str) -> bool:
    is_showable = candidate.isascii() or gdb.host_charset() == "UTF-8"
    return is_showable and printable(candidate) == candidate


def endings(candidates: list[str], typed: str, word: Optional[str]) -> list[str]:
    """GDB replaces only the last of what it takes for words."""
    kept = len(typed) - len(word or "")
    fitting = (each for each in set(candidates) if each.startswith(typed) and can_be_typed(each))
    found = sorted(candidate[kept:] for candidate in fitting)
    # Readline would close the quote once more after a lone match, but adds nothing after two.
    is_alone_in_quotes = len(found) == 1 and word and typed[:kept].endswith('"')
    return [found[0], found[0] + " "] if is_alone_in_quotes else found


def complete(text: str, word: Optional[str], options: str, kind: str) -> Union[int, list[str]]:
    """GDB asks first with no word, to learn how to cut the text into words."""
    typed = OPTIONS.sub("", text, count=1)
    last = text.rsplit(" ", 1)[-1]
    if last.startswith("-") and "[" not in typed:
        return endings([f"-{name.rstrip('=')}" for name in options.split()], last, word)
    if kind == "file":
        return gdb.COMPLETE_FILENAME
    if kind == "path":
        typed = typed.removeprefix("&")
        found = [] if "-c" in text.split() else endings(paths(typed), typed, word)
        return found or gdb.COMPLETE_EXPRESSION
    if word is None or not kind:
        return []
    found = endings(labels(last), last, word)
    return found + endings(paths(typed), typed, word) if kind == "label or path" else found
