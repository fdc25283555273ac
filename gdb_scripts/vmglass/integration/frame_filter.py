"""Puts VM frames into `backtrace`, MI and DAP, by the rule of c_helpers/stacks/mixing.c."""

from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, Iterable, Iterator, Optional

import gdb

from .. import Error, Refusal
from ..session import native, queries, settings, terminal
from ..session.queries import Document
from ..wire.protocol import Flag
from . import c_frames, expanding
from .carried import text_value
from .expanding import shown

FIRST_BATCH, GROWTH = 6, 6
MOST_FROM_TARGET = 1024
shown_again = lru_cache(4096)(shown)


class Name(str):
    """DAP wants a symbol where the other interfaces take a string."""

    is_argument = False

    @property
    def print_name(self) -> str:
        return str(self)

    name = print_name


class Variable:
    def __init__(self, frame: Document, slot: Document) -> None:
        self.frame, self.slot = frame, slot

    def symbol(self) -> Name:
        return Name(shown_again(self.slot.get("variable") or self.slot["name"] or "?"))

    def value(self) -> gdb.Value:
        frame = self.frame
        if not terminal.is_dap():
            return text_value(expanding.text_of(self.slot))
        scope = expanding.Node(frame["batch"].runtime, frame["batch"].engine, frame=frame["index"])
        return expanding.value_of(scope, self.slot["name"] or "", self.slot)


class VmFrame:
    """Borrows the C frame that runs it, which is what GDB selects for it."""

    def __init__(self, borrowed: gdb.Frame, frame: Document) -> None:
        self.borrowed, self.frame = borrowed, frame

    def inferior_frame(self) -> gdb.Frame:
        return self.borrowed

    def function(self) -> str:
        frame = self.frame
        name = frame["procedure"] or (f"<{frame['layout']}>" if frame["layout"] else "??")
        if frame["guess"] or frame.get("lags"):
            name += " [guess]" * bool(frame["guess"])
            name += f" [{frame['note']}]" if frame.get("lags") else ""
        return shown_again("[vm] " + name)

    def address(self) -> Optional[int]:
        # DAP insists on an address; in a backtrace, that of a bytecode would only be noise.
        wanted = self.frame["on_c_stack"] or terminal.is_dap()
        return int(self.frame["pc"] or "0", 16) if wanted else None

    def filename(self) -> Optional[str]:
        return shown_again(self.frame["file"]) if self.frame["file"] else None

    def line(self) -> Optional[int]:
        line: Optional[int] = self.frame["line"]
        return line if line and 0 < line < 1 << 31 else None

    def frame_args(self) -> list[Variable]:
        return [
            Variable(self.frame, slot) for slot in self.frame["slots"] if slot["role"] == "argument"
        ]

    def frame_locals(self) -> list[Variable]:
        batch = self.frame["batch"]
        slots = batch.slots_of(self.frame) if batch else []
        return [Variable(self.frame, slot) for slot in slots if slot["role"] != "argument"]

    def elided(self) -> None:
        return None


class Batch:
    """Frames `first` to `end` of an engine. Most backtraces need only their outlines."""

    def __init__(self, runtime: int, engine: int, first: int, end: int, on_host: bool) -> None:
        self.runtime, self.engine, self.first, self.end = runtime, engine, first, end
        self.on_host = on_host
        self.is_outline = on_host and not terminal.is_dap()

    def fetch(self, flags: int) -> Document:
        flags |= Flag.FULL | Flag.NO_COUNTING | Flag.OWN_THREAD | Flag.FROM_FRAME
        fields = {"runtime": self.runtime, "engine": self.engine, "frame": self.first}
        wanted = queries.request("bt", flags, choice=-1, limit=self.end, **fields)
        return queries.document(queries.without_source(wanted), self.on_host, may_switch=False)

    @cached_property
    def in_full(self) -> dict[int, Any]:
        try:
            return {frame["index"]: frame["slots"] for frame in self.fetch(0)["frames"]}
        except (Error, gdb.error):
            return {}

    def slots_of(self, frame: Document) -> Any:
        return self.in_full.get(frame["index"], []) if self.is_outline else frame["slots"]


def vm_frames(runtime: int, engine: int, on_host: bool) -> Iterator[Document]:
    """Fetched in growing batches, since `bt 5` on a runaway recursion must be quick. The target is
    called for only one, which is before GDB has begun to print frames."""
    batch = Batch(runtime, engine, 0, FIRST_BATCH if on_host else MOST_FROM_TARGET, on_host)
    anchor = 0
    while True:
        try:
            found = batch.fetch(Flag.OUTLINE * batch.is_outline)
        except Refusal:
            return
        except (Error, gdb.error):
            if on_host:
                return
            raise
        for frame in found["frames"]:
            frame["anchor"] = anchor = int(frame["anchor"] or "0", 16) or anchor
            frame["batch"] = batch
            yield frame
        if not found["omitted"] or not on_host:
            break
        batch = Batch(runtime, engine, batch.end, batch.end * GROWTH, on_host)
    if found["omitted"]:
        yield notice(f"frames past the newest {batch.end} are left out; use `vm bt`", anchor)
    for problem in found["problems"][:1]:
        yield notice(problem["message"], anchor)


def own_engines(runtime: int, on_host: bool) -> list[int]:
    """A thread has several where one interpreter has entered another. -1 is the walker's choice."""
    try:
        wanted = queries.request("engines", Flag.OWN_THREAD, runtime=runtime)
        found = queries.document(wanted, on_host, may_switch=False)["engines"]
    except Refusal:
        if on_host:
            return []
        raise
    return [engine["index"] for engine in found] or [-1]


class Pending:
    """One engine's frames that are still to be placed."""

    def __init__(self, runtime: int, engine: int, on_host: bool) -> None:
        self.frames = vm_frames(runtime, engine, on_host)
        self.next = next(self.frames, None)

    def may_be_below(self, high: Optional[int]) -> bool:
        return self.next is not None and (high is None or self.next["anchor"] < high)

    def take(self, floor: int, low: int, high: Optional[int]) -> Iterator[Document]:
        """Those in a C frame's extent. Any below it were in frames that were not asked for, unless
        they are below `floor`, and so on another stack."""
        while self.next and self.next["anchor"] and (high is None or self.next["anchor"] < high):
            if self.next["anchor"] < floor:
                return
            if self.next["anchor"] >= low:
                yield self.next
            elif high is None:
                return
            self.next = next(self.frames, None)


def notice(message: str, anchor: int = 0) -> Document:
    blank = dict.fromkeys(("pc", "file", "line", "guess", "on_c_stack", "layout", "batch"))
    return {**blank, "procedure": f"<{message}>", "anchor": anchor, "slots": []}


def pending_in_target(runtime: int) -> list[Pending]:
    """For a runtime whose decoder GDB lacks."""
    if settings.helpers.value != "target":
        raise Error("GDB lacks the decoder. Use `vm decoder FILE` or `set vm helpers target`.")
    # A call makes DAP forget the frames that it has given out.
    if terminal.is_dap() or not queries.can_call_target():
        raise Error("The program cannot be called here. Use `vm bt`, or `vm decoder FILE`.")
    wanted = queries.request("info", runtime=runtime)
    if not queries.document(wanted, may_switch=False)["runtimes"][runtime]["readable"]:
        raise Error("Neither GDB nor the program has the decoder. Use `vm decoder FILE`.")
    return [Pending(runtime, engine, False) for engine in own_engines(runtime, False)]


def every_pending() -> tuple[list[Pending], list[Document]]:
    """The engines of this thread, and a notice for each runtime that cannot be shown."""
    engines, notices = [], []
    for runtime in queries.all_runtimes() if native.has_process() else []:
        index = runtime["index"]
        try:
            if runtime["readable"]:
                engines += [Pending(index, engine, True) for engine in own_engines(index, True)]
            elif runtime["has_calls"]:
                engines += pending_in_target(index)
        except (Error, gdb.error) as error:
            notices.append(notice(f"The frames of {runtime['name']} are left out. {error}"))
    return engines, notices


def with_vm_frames(frames: Iterable[Any]) -> Iterator[Any]:
    """GDB numbers only the first entry that borrows a C frame, and only numbered frames can be
    selected. So VM frames borrow the frame before them, unless they stand in for this one."""
    shown_again.cache_clear()
    try:
        engines, notices = every_pending()
    except (Error, gdb.error):
        engines, notices = [], []
    engines = [each for each in engines if each.next]
    places, survey = c_frames.Places(), c_frames.Survey(frames, bool(engines))
    previous, floor = None, None
    for decorated, frame, kind, place, bounds in survey:
        if bounds and floor is None:
            floor = bounds[0] if previous is not None or not frame.newer() else 0
        elif kind == gdb.SIGTRAMP_FRAME:
            floor = None
        replaced = False
        for pending in engines:
            if not bounds or not pending.may_be_below(bounds[1]):
                continue
            for found in pending.take(floor or 0, *bounds):
                replaced |= bool(found["on_c_stack"])
                yield VmFrame(frame if replaced or previous is None else previous, found)
            if not pending.next:
                engines = [each for each in engines if each.next]
                survey.needs_extents = bool(engines)
        if not replaced:
            yield places.decorate(decorated, frame, place)
        while notices:
            yield VmFrame(frame, notices.pop(0))
        previous = frame
    for pending in engines:
        if previous is not None and pending.next and not pending.next["anchor"]:
            unplaced = notice("where these lie among the C frames is not known")
            for found in chain([unplaced, pending.next], pending.frames):
                yield VmFrame(previous, found)
