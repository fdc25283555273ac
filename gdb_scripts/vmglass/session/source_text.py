"""The text of the language's source files, and the selected frame's place in them."""

import errno
import os
import re
from typing import NamedTuple

from .. import Error, Refusal
from ..wire import protocol
from ..wire.program import SourceFile
from ..wire.protocol import Flag
from . import loaded, queries, sources
from .queries import Document
from .state import state

CALLERS_TRIED = 16
FRAMES_SEARCHED = 1000
ESCAPED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")
NOT_TEXT = re.compile("[\0\udc80-\udcff]")
FAULTS = {
    errno.ENOENT: "it was not found. Use `directory` or `set substitute-path`",
    errno.ESPIPE: "it is not a regular file",
    errno.EFBIG: "it is over the limit of 64 MB",
}


class Position(NamedTuple):
    file: str
    line: int
    pc: int = 0  # compiled from that file
    is_current: bool = False  # the line is being run, and does not just begin the procedure
    frame: int = -1
    procedure: str = ""
    notes: tuple[str, ...] = ()


class Source(NamedTuple):
    file: SourceFile
    length: int  # in lines

    @property
    def is_newer(self) -> bool:
        return bool(self.file.flags & protocol.SOURCE_IS_NEWER)

    @property
    def is_guess(self) -> bool:
        return bool(self.file.flags & protocol.SOURCE_IS_GUESS)

    @property
    def is_cut(self) -> bool:
        return bool(self.file.flags & protocol.SOURCE_HAS_LONE_RETURN)

    def lines(self, first: int, last: int) -> list[tuple[int, str]]:
        last = min(last, self.length)
        rows = self.file.data.split(b"\n", last)[first - 1 : last]
        texts = (row.removesuffix(b"\r").decode("utf-8-sig", "surrogateescape") for row in rows)
        return list(enumerate(texts, first))

    def notes(self, shown: list[tuple[int, str]]) -> list[str]:
        found = {
            "is newer than the program, so its lines may have moved": self.is_newer,
            "was guessed by its name": self.is_guess,
            "is not UTF-8 text, so some bytes are shown as escapes": any(
                NOT_TEXT.search(text) for _, text in shown
            ),
            "is not quoted from its first lone carriage return on, since languages count such "
            "lines differently": self.is_cut,
        }
        return [f"{self.file.path} {note}" for note, applies in found.items() if applies]


def read(position: Position) -> Source:
    program, rules = loaded.program(), sources.substitutions()
    program.begin_query()
    # A document spells a byte that is not UTF-8 as an escape.
    as_bytes = ESCAPED_BYTE.sub(lambda byte: chr(0xDC00 + int(byte[1], 16)), position.file)
    fault = errno.ENOENT
    for name in dict.fromkeys((position.file, as_bytes)):
        for path in sources.candidates(program, name, position.pc, rules):
            file = program.source_file(path, position.pc)
            if not file.error:
                return Source(file, file.data.count(b"\n") + (file.data[-1:] not in b"\n"))
            fault = file.error if fault == errno.ENOENT else fault
    raise Error(f"Cannot list {position.file}: {FAULTS.get(fault) or os.strerror(fault)}.")


def frame_at(index: int, on_host: bool) -> Document:
    wanted = queries.request("frame", Flag.NO_SLOTS, frame=index)
    found = queries.document(queries.without_source(wanted), on_host, may_switch=state.in_command)
    if not found.get("frames"):
        raise Error("; ".join(problem["message"] for problem in found["problems"]) + ".")
    return found


def position_of(frame: Document, notes: list[str]) -> Position:
    pc = 0 if frame["kind"] == "interpreted" else int(frame["pc"] or "0", 16)
    is_current = bool(frame["line"]) and not frame.get("line_is_of_procedure")
    if not is_current:
        known = "only the procedure's first line is" if frame["line"] else "no line is"
        notes = [*notes, f"{known} known for frame {frame['index']}"]
    if frame["guess"]:
        notes = [*notes, f"frame {frame['index']} is a guess"]
    if frame["lags"]:
        notes = [*notes, frame["note"]]
    line, procedure = max(1, frame["line"] or 1), frame["procedure"] or "??"
    return Position(frame["file"], line, pc, is_current, frame["index"], procedure, tuple(notes))


def selected_position(on_host: bool = False) -> Position:
    """Of the selected frame; or, if that is a builtin with no file, of its nearest caller."""
    selected = state.selection.frame
    found = frame_at(selected, on_host)
    lacking = f"frame {selected} ({found['frames'][0]['procedure'] or '??'}) has no source file"
    for index in range(selected, selected + CALLERS_TRIED):
        try:
            found = frame_at(index, on_host) if index > selected else found
        except Refusal:
            break
        (frame,) = found["frames"]
        if frame["file"] and (frame["line"] or index == selected and frame["kind"] != "native"):
            notes = found["notes"] + [problem["message"] for problem in found["problems"]]
            return position_of(
                frame, [f"{lacking}; this is frame {index}"] * (index > selected) + notes
            )
    raise Error(f"The selected {lacking}.")


def known_files() -> dict[str, int]:
    """Those of the procedures and of the newest frames, each with code compiled from it, or 0."""
    files = {}
    for label in queries.quietly("complete", Flag.ALL).get("labels", []):
        files[label["file"]] = int(label["address"], 16) * label["machine_code"]
    for frame in queries.quietly("bt", Flag.NO_COUNTING, limit=FRAMES_SEARCHED).get("frames", []):
        files[frame["file"]] = position_of(frame, []).pc
    return {file: pc for file, pc in files.items() if file}
