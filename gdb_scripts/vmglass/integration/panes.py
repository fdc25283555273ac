"""What the windows of `layout vm` show."""

import os
import textwrap
from itertools import zip_longest
from typing import Any, NamedTuple, Sequence

from .. import Refusal
from ..session import queries, source_text
from ..session.queries import Document
from ..session.state import state
from ..wire.protocol import Flag

SCROLLABLE_FRAMES = 100
SCROLLABLE_LINES = 2000
NEIGHBOURS = 4
REGISTERS_WIDTH = 30


class Pane(NamedTuple):
    title: str
    rows: list[str]
    marked: int = -1  # the row that is highlighted
    centre: int = 0
    footer: Sequence[str] = ()  # stays in view


def message(title: str, text: str, width: int) -> Pane:
    return Pane(title, textwrap.wrap(text, max(1, width)))


def ask(query: str, flags: int = 0, **fields: Any) -> Document:
    wanted = queries.without_source(queries.request(query, flags, **fields))
    return queries.document(wanted, on_host=True)


def optional(query: str, flags: int = 0, **fields: Any) -> Document:
    try:
        return ask(query, flags, **fields)
    except Refusal:
        return {}


def problems(found: Document) -> list[str]:
    return [f"Problem: {each['message']}." for each in found.get("problems", [])]


def source() -> Pane:
    position = source_text.selected_position(on_host=True)
    text = source_text.read(position)
    first = max(1, position.line - SCROLLABLE_LINES)
    lines = text.lines(first, position.line + SCROLLABLE_LINES)
    current = position.line * position.is_current
    width = len(str(text.length))
    rows = [
        f"{'=>' if n == current else '  '} {n:{width}}  {each.expandtabs()}" for n, each in lines
    ]
    name = os.path.basename(position.file)
    notes = [note.replace(text.file.path, name) for note in text.notes(lines)]
    notes += [f"{name} has only {text.length} lines"] * (
        position.line > text.length and not text.is_cut
    )
    notes += position.notes
    title = f"#{position.frame} {position.procedure}  {name}:{position.line}"
    return Pane(title, rows, current - first, position.line - first, [f"Note: {n}." for n in notes])


def assignments(slots: list[Document]) -> list[str]:
    rows = []
    for slot in slots:
        name = " ".join(filter(None, dict.fromkeys((slot["name"], slot.get("variable")))))
        rows.append(f"{name or '?'} {'(guess) ' * bool(slot['guess'])}= {slot['value']}")
    return rows


def registers() -> list[str]:
    rows = assignments(optional("regs").get("registers", []))
    return ["Registers", *rows] if rows else []


def variables() -> Pane:
    found = optional("locals")
    rows = assignments(found.get("slots", [])) or ["No variables."]
    title = f"Locals of #{state.selection.frame}"
    return Pane(title, rows + registers(), footer=problems(found))


def frame_row(frame: Document, mark: str = " ") -> str:
    name = frame["procedure"] or (f"<{frame['layout']}>" if frame["layout"] else "??")
    place = os.path.basename(frame["file"] or "") + f":{frame['line']}" * bool(frame["line"])
    return f"{mark}#{frame['index']} {'[guess] ' * frame['guess']}{name}  {place}"


def calls_around(selected: int) -> Document:
    if selected < SCROLLABLE_FRAMES:
        return ask("bt", Flag.NO_COUNTING, limit=selected + SCROLLABLE_FRAMES)
    near = range(selected - NEIGHBOURS, selected + NEIGHBOURS + 1)
    found = [optional("frame", Flag.NO_SLOTS, frame=index) for index in near]
    frames = [frame for each in found for frame in each.get("frames", [])]
    return {
        "frames": frames,
        "omitted": len(frames) == len(near),
        "problems": found[-1].get("problems", []),
    }


def stacks(height: int, with_registers: bool) -> Pane:
    """Calls give half of the window to choice points, if there are any."""
    selected = state.selection.frame
    calls = calls_around(selected)
    choices = optional("choices", Flag.NO_SLOTS | Flag.NO_COUNTING, limit=SCROLLABLE_FRAMES)
    frames = calls.get("frames", [])
    is_cut = calls["omitted"]
    if choices.get("choices"):
        most = max(2, height // 2)
        start = (
            max(0, min(selected - frames[0]["index"] - most // 2, len(frames) - most))
            if frames
            else 0
        )
        frames, is_cut = frames[start : start + most], is_cut or start + most < len(frames)
    rows = [frame_row(frame, ">" if frame["index"] == selected else " ") for frame in frames]
    marked = next((row for row, frame in enumerate(frames) if frame["index"] == selected), -1)
    rows += [" ..."] * bool(is_cut) if rows else ["No frames."]
    if choices.get("choices"):
        rows += ["Choice points", *map(frame_row, choices["choices"])]
        rows += [" ..."] * bool(choices["omitted"])
    if with_registers and (beside := registers()):
        cut = (
            row if len(row) <= REGISTERS_WIDTH else row[: REGISTERS_WIDTH - 3] + "..."
            for row in beside
        )
        rows = [f"{a:{REGISTERS_WIDTH}} | {b}" for a, b in zip_longest(cut, rows, fillvalue="")]
    choice = state.selection.choice
    title = "Calls" if choice < 0 else f"Calls of choice point {choice}"
    return Pane(title, rows, marked, marked, problems(calls) + problems(choices))
