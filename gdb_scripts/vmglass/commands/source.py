"""vm list."""

import json
import re
from typing import NamedTuple, Optional

import gdb

from .. import Error, Refusal
from ..session import queries, source_text, terminal
from ..session.source_text import Position, Source
from ..session.state import state
from ..wire.protocol import Flag, to_bytes
from ..wire.text import printable
from .options import Arguments, unquoted

LINES = re.compile(r"(?:(.+):\s*)?([0-9]{1,9})(?:\s*,\s*([0-9]{1,9}))?")
LONGEST_LINE = 1000
EVERY_LINE = 1 << 31
Lines = tuple[Position, int, int]  # the first and the last


class Page(NamedTuple):
    """What was listed last, and the stop and the frame that it was listed at."""

    moment: object
    lines: Lines


last_page: Optional[Page] = None


def moment() -> object:
    chosen = state.selection
    return state.stops, chosen.thread, chosen.runtime, chosen.engine, chosen.choice, chosen.frame


def page_size() -> int:
    return queries.limit("listsize") or EVERY_LINE


def around(position: Position, line: int) -> Lines:
    first = max(1, line - page_size() // 2)
    return position, first, first + page_size() - 1


def listed_last() -> Lines:
    if last_page and last_page.moment == moment():
        return last_page.lines
    position = source_text.selected_position()
    return around(position, position.line)


def in_file(typed: str) -> Position:
    """The end of a name is enough, if the program has only one such file."""
    known = source_text.known_files()
    matches = [typed] if typed in known else [file for file in known if file.endswith("/" + typed)]
    if len(matches) > 1:
        raise Error(f'"{typed}" may mean any of these: {", ".join(sorted(matches)[:8])}.')
    return Position(matches[0], 1, known[matches[0]]) if matches else Position(typed, 1)


def of_function_value(path: str) -> Position:
    code = queries.quietly("disassemble", Flag.ALL, name=path)
    lines = [each["line"] for each in code.get("instructions", []) if each["line"]]
    if not lines or not code["file"]:
        raise Error(f'No procedure with source is named "{path}". A file is listed as FILE:LINE.')
    return Position(code["file"], min(lines))


def of_procedure(typed: str) -> Position:
    try:
        labels = queries.ask("label", name=typed)["labels"]
    except Refusal:
        labels = []
    places = {(label["file"], label["line"]): label for label in labels if label["file"]}
    if not places:
        return of_function_value(typed)
    if len(places) > 1:
        choices = ", ".join(f"{file}:{line or 1}" for file, line in [*places][:8])
        raise Error(f'"{typed}" may mean any of {len(places)} places: {choices}.')
    (label,) = places.values()
    pc = int(label["address"], 16) * label["machine_code"]
    notes = () if label["line"] else (f"the line of {typed} is not known",)
    return Position(label["file"], label["line"] or 1, pc, notes=notes)


def wanted_lines(typed: str) -> Lines:
    if typed in ("+", "-"):
        position, first, last = listed_last()
        if typed == "+":
            return position, last + 1, last + page_size()
        if first == 1:
            raise Error(f"Already at the start of {position.file}.")
        return position, max(1, first - page_size()), first - 1
    if lines := LINES.fullmatch(typed):
        position, line = in_file(unquoted(lines[1])) if lines[1] else listed_last()[0], int(
            lines[2]
        )
        if not 0 < line <= int(lines[3] or line):
            raise Error("Lines count from 1, and the first must not come after the last.")
        position = position if position.is_current else position._replace(line=line)
        return (position, line, int(lines[3])) if lines[3] else around(position, line)
    position = source_text.selected_position() if typed in ("", ".") else of_procedure(typed)
    return around(position, position.line)


def current_line(position: Position, source: Source) -> int:
    """However the file was named, the selected frame's line is marked in it. 0 if there is none."""
    try:
        selected = position if position.frame >= 0 else source_text.selected_position()
        is_same = selected is position or source_text.read(selected).file.path == source.file.path
    except (Error, gdb.error):
        return 0
    return selected.line if is_same and selected.is_current else 0


def as_text(lines: list[tuple[int, str]], current: int, longest: int) -> str:
    width = len(str(lines[-1][0]))
    rows = []
    for number, text in lines:
        shown = printable(text[:longest].expandtabs()) + "..." * (len(text) > longest)
        rows.append(f"{'=>' if number == current else '  '} {number:{width}}  {shown}".rstrip(" "))
    return "\n".join(rows)


def list_(arguments: Arguments) -> None:
    global last_page
    position, first, last = wanted_lines(arguments.rest)
    first, last = (1, EVERY_LINE) if "all" in arguments else (first, last)
    source = source_text.read(position)
    lines = source.lines(first, last)
    notes = [*position.notes, *source.notes(lines)]
    short = f"{source.file.path} has only {source.length} lines"
    if not lines:
        raise Error(f"{source.notes(lines)[-1] if source.is_cut else short}.")
    notes += [f"{short}, and no line {position.line}"] * (
        position.line > source.length and not source.is_cut
    )
    last_page = Page(moment(), (position, first, lines[-1][0]))
    current = current_line(position, source)
    if "json" in arguments:
        rows = [{"line": n, "text": text, "current": n == current} for n, text in lines]
        document = {"schema": 1, "file": position.file, "path": source.file.path, "lines": rows}
        document |= {"source_is_newer": source.is_newer, "source_is_guess": source.is_guess}
        document |= {"omitted": 0, "omitted_is_exact": True, "notes": notes, "problems": []}
        terminal.line(json.dumps(with_escaped_bytes(document)))
        return
    terminal.line(as_text(lines, current, EVERY_LINE if "all" in arguments else LONGEST_LINE))
    for note in notes:
        terminal.line(printable(f"Note: {note}."))


def with_escaped_bytes(value: object) -> object:
    """As in every other document, a byte that is not UTF-8 is spelt out."""
    if isinstance(value, dict):
        return {key: with_escaped_bytes(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_escaped_bytes(each) for each in value]
    if isinstance(value, str):
        return to_bytes(value).decode(errors="backslashreplace")
    return value
