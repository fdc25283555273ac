"""C frames as the frame filter passes them on. What depends only on the code is found once."""

from typing import Any, Callable, Iterable, Iterator, NamedTuple, Optional

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

from ..session import native

Extent = tuple[int, Optional[int]]
NO_EXTENT = (gdb.SIGTRAMP_FRAME, *native.IN_A_REAL_FRAME)


class Named(FrameDecorator):  # type: ignore[misc]
    """GDB's own decorator loses the name of a function whose last instruction is a call."""

    def function(self) -> Any:
        name = super().function()
        return (self.inferior_frame().name() or "??") if isinstance(name, int) else name


class Argument(NamedTuple):
    declared: Any

    def symbol(self) -> Any:
        return self.declared

    def value(self) -> None:
        """GDB reads it, from whichever frame it is printing."""


class Quick:
    """There is one subclass for each place in the code, which holds its answers."""

    def __init__(self, frame: gdb.Frame) -> None:
        self.frame = frame

    def inferior_frame(self) -> gdb.Frame:
        return self.frame

    def frame_locals(self) -> Any:
        return FrameDecorator(self.frame).frame_locals()


def class_for(model: Named) -> type[Quick]:
    def constantly(answer: object) -> Callable[[Quick], object]:
        return lambda _: answer

    answers = {
        name: getattr(model, name)()
        for name in ("function", "address", "filename", "line", "elided")
    }
    arguments = model.frame_args()
    answers["frame_args"] = arguments and [Argument(each.symbol()) for each in arguments]
    return type("Quick", (Quick,), {name: constantly(each) for name, each in answers.items()})


class Places:
    def __init__(self) -> None:
        self.classes: dict[object, type[Quick]] = {}

    def decorate(self, decorated: Any, frame: gdb.Frame, place: object) -> Any:
        # Another filter's frames, and DAP's, have answers of their own.
        if type(decorated) is not FrameDecorator or getattr(decorated, "_base", None) is not frame:
            return Named(decorated)
        if place not in self.classes:
            self.classes[place] = class_for(Named(decorated))
        return self.classes[place](frame)


class Survey:
    """Gives each decorated frame with its own frame, its type, its place and its extent.

    Places are equal only at the same point of the code: inlined frames share a pc, and that of a
    frame which was interrupted is no return address. An extent is the C stack that a real frame
    occupies; it ends where the next begins, so each frame is given one frame late."""

    def __init__(self, frames: Iterable[Any], needs_extents: bool) -> None:
        self.frames, self.needs_extents = frames, needs_extents

    def __iter__(self) -> Iterator[tuple[Any, gdb.Frame, int, object, Optional[Extent]]]:
        registers = gdb.selected_inferior().architecture().registers()
        sp: Any = next(filter(None, map(registers.find, native.REAL_NAMES["sp"])), "sp")
        newer: object = "newest"
        held: Optional[tuple[Any, gdb.Frame, int, object]] = None
        low = None
        for decorated in self.frames:
            frame = decorated.inferior_frame()
            kind = frame.type()
            try:
                place: object = (frame.pc(), kind, newer)
                high = int(frame.read_register(sp)) if self.needs_extents else None
            except gdb.error:
                place, high = object(), None
            if held:
                yield held + (None if low is None or high is None else (low, high),)
            held, low = (decorated, frame, kind, place), None if kind in NO_EXTENT else high
            newer = None if kind == gdb.NORMAL_FRAME else place
        if held:
            yield held + (None if low is None else (low, None),)
