"""Puts VM frames into `backtrace`, MI and DAP, by the rule of c_helpers/stacks/mixing.c."""

from itertools import chain
from typing import Any, Iterable, Iterator, Optional

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

from .. import Error, Refusal
from ..session import native, queries, settings, terminal
from ..session.queries import Document
from ..wire.protocol import Flag
from . import expanding
from .carried import text_value
from .expanding import shown

FIRST_BATCH = 64
MOST_FROM_TARGET = 1024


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
        return Name(shown(self.slot.get("variable") or self.slot["name"] or "?"))

    def value(self) -> gdb.Value:
        frame = self.frame
        if not terminal.is_dap():
            return text_value(expanding.text_of(self.slot))
        scope = expanding.Node(frame["runtime"], frame["engine"], frame=frame["index"])
        return expanding.value_of(scope, self.slot["name"] or "", self.slot)


class VmFrame(FrameDecorator):  # type: ignore[misc]
    """Borrows the C frame that runs it, which is what GDB selects for it."""

    def __init__(self, base: Any, frame: Document) -> None:
        super().__init__(base)
        self.frame = frame

    def function(self) -> str:
        frame = self.frame
        name = frame["procedure"] or (f"<{frame['layout']}>" if frame["layout"] else "??")
        marks = " [guess]" * bool(frame["guess"])
        marks += f" [{frame['note']}]" if frame.get("lags") else ""
        return shown(f"[vm] {name}" + marks)

    def address(self) -> Optional[int]:
        # DAP insists on an address; in a backtrace, that of a bytecode would only be noise.
        wanted = self.frame["on_c_stack"] or terminal.is_dap()
        return int(self.frame["pc"] or "0", 16) if wanted else None

    def filename(self) -> Optional[str]:
        return shown(self.frame["file"]) if self.frame["file"] else None

    def line(self) -> Optional[int]:
        line: Optional[int] = self.frame["line"]
        return line if line and 0 < line < 1 << 31 else None

    def frame_args(self) -> list[Variable]:
        return [
            Variable(self.frame, slot) for slot in self.frame["slots"] if slot["role"] == "argument"
        ]

    def frame_locals(self) -> list[Variable]:
        return [
            Variable(self.frame, slot) for slot in self.frame["slots"] if slot["role"] != "argument"
        ]

    def elided(self) -> None:
        return None


class NativeFrame(FrameDecorator):  # type: ignore[misc]
    """GDB's own decorator loses the name of a function whose last instruction is a call."""

    def function(self) -> Any:
        name = super().function()
        return (self.inferior_frame().name() or "??") if isinstance(name, int) else name


def batch_of(runtime: int, engine: int, count: int, on_host: bool) -> Document:
    flags = Flag.FULL | Flag.NO_COUNTING | Flag.OWN_THREAD
    wanted = queries.request("bt", flags, runtime=runtime, engine=engine, choice=-1, limit=count)
    return queries.document(wanted, on_host, may_switch=False)


def vm_frames(runtime: int, engine: int, on_host: bool) -> Iterator[Document]:
    """Fetched in growing batches, since `bt 5` on a runaway recursion must be quick. The target is
    called for only one, which is before GDB has begun to print frames."""
    given, batch, anchor = 0, FIRST_BATCH if on_host else MOST_FROM_TARGET, 0
    while True:
        try:
            found = batch_of(runtime, engine, batch, on_host)
        except Refusal:
            return
        except (Error, gdb.error):
            if on_host:
                return
            raise
        for frame in found["frames"][given:]:
            anchor = int(frame["anchor"] or "0", 16) or anchor
            yield {**frame, "anchor": anchor, "runtime": runtime, "engine": engine}
        if not found["omitted"] or not on_host:
            break
        given, batch = batch, batch * 4
    if found["omitted"]:
        yield notice(f"frames past the newest {batch} are left out; use `vm bt`", anchor)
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


def extent(frame: gdb.Frame) -> Optional[tuple[int, Optional[int]]]:
    """The C stack that a real frame, or the real frame under an inlined one, occupies."""
    try:
        older = frame.older()
        low = native.unsigned(frame.read_register("sp"))
        high = native.unsigned(older.read_register("sp")) if older else None
    except gdb.error:
        return None
    return None if frame.type() in (gdb.SIGTRAMP_FRAME, *native.IN_A_REAL_FRAME) else (low, high)


def notice(message: str, anchor: int = 0) -> Document:
    blank = dict.fromkeys(("pc", "file", "line", "guess", "on_c_stack", "layout"))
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
    try:
        engines, notices = every_pending()
    except (Error, gdb.error):
        engines, notices = [], []
    previous, floor = None, None
    for decorated in frames:
        real = decorated.inferior_frame()
        bounds = extent(real) if engines else None
        if bounds and floor is None:
            floor = bounds[0] if previous or not real.newer() else 0
        elif real.type() == gdb.SIGTRAMP_FRAME:
            floor = None
        replaced = False
        for frame in (
            f for pending in engines if bounds for f in pending.take(floor or 0, *bounds)
        ):
            replaced |= bool(frame["on_c_stack"])
            yield VmFrame(decorated if replaced or not previous else previous, frame)
        if not replaced:
            yield NativeFrame(decorated)
        while notices:
            yield VmFrame(decorated, notices.pop(0))
        previous = decorated
    for pending in engines:
        if previous and pending.next and not pending.next["anchor"]:
            unplaced = notice("where these lie among the C frames is not known")
            for frame in chain([unplaced, pending.next], pending.frames):
                yield VmFrame(previous, frame)
