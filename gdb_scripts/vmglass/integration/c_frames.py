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


def with_places(frames: Iterable[Any]) -> Iterator[tuple[Any, gdb.Frame, int, object]]:
    """Each with its frame, its type, and a key that is equal only for the same place in the code.

    Inlined frames share a pc, and that of a frame which was interrupted is no return address."""
    newer: object = "newest"
    for decorated in frames:
        frame = decorated.inferior_frame()
        kind = frame.type()
        try:
            place: object = (frame.pc(), kind, newer)
        except gdb.error:
            place = object()
        yield decorated, frame, kind, place
        newer = None if kind == gdb.NORMAL_FRAME else place


class Extents:
    """The C stack that each real frame occupies. One frame's end is the next one's start."""

    def __init__(self) -> None:
        architecture = gdb.selected_inferior().architecture()
        found = (architecture.registers().find(name) for name in native.REAL_NAMES["sp"])
        self.register: Any = next(filter(None, found), "sp")
        self.mask = (1 << 8 * native.word_size()) - 1
        self.older: Optional[gdb.Frame] = None
        self.high = 0

    def of(self, frame: gdb.Frame, kind: int) -> Optional[Extent]:
        if kind in NO_EXTENT:
            return None
        try:
            is_next = self.older is not None and frame == self.older
            low = self.high if is_next else int(frame.read_register(self.register)) & self.mask
            self.older, older = None, frame.older()
            if older is None:
                return low, None
            self.older, self.high = older, int(older.read_register(self.register)) & self.mask
        except gdb.error:
            return None
        return low, self.high
