"""The TUI window of `layout vm`."""

from typing import Any

import gdb

from ..session import errors, queries, terminal
from ..wire.protocol import Flag

SCROLLABLE_FRAMES = 100
REGISTERS_WIDTH = 40


def listing(query: str, flags: int = 0, **fields: Any) -> list[str]:
    pieces: list[str] = []
    try:
        wanted = queries.request(query, flags | Flag.BASENAMES, **fields)
        wanted = wanted._replace(flags=wanted.flags & ~Flag.WITH_SOURCE.value)
        queries.run(wanted, pieces.append, on_host=True, may_switch=False)
    except Exception as failure:
        return [errors.describe(failure)]
    return terminal.showable("".join(pieces)).splitlines()


def stacks(rows: int) -> list[str]:
    """Each stack gets half of the window, and the rest can be scrolled to."""
    most = max(2, rows // 2 - 2)
    calls = listing("bt", limit=most)
    choices = listing("choices", Flag.NO_SLOTS, limit=SCROLLABLE_FRAMES)
    describes_none = len(choices) == 1 and not choices[0].startswith(("#", "No choice"))
    if describes_none:
        return ["Calls", *listing("bt", limit=SCROLLABLE_FRAMES)]
    return ["Calls", *calls, "Choice points", *choices]


class Window:
    def __init__(self, window: Any) -> None:
        self.window = window
        self.top = self.left = 0
        window.title = "vmglass"
        gdb.events.before_prompt.connect(self.render)

    def close(self) -> None:
        gdb.events.before_prompt.disconnect(self.render)

    def lines(self) -> list[str]:
        registers = ["Registers", *listing("regs")]
        frames = stacks(self.window.height)
        if registers[1:] == frames[1:]:
            return registers[1:]
        width = min(REGISTERS_WIDTH, max(map(len, registers)), self.window.width // 3)
        rows = max(len(registers), len(frames))
        registers += [""] * (rows - len(registers))
        frames += [""] * (rows - len(frames))
        cut = [text if len(text) <= width else text[: width - 3] + "..." for text in registers]
        return [f"{left:{width}} | {right}" for left, right in zip(cut, frames)]

    def render(self) -> None:
        if not self.window.is_valid():
            return
        lines = self.lines()
        self.top = max(0, min(self.top, len(lines) - self.window.height))
        visible = lines[self.top : self.top + self.window.height]
        cut = [line[self.left : self.left + self.window.width - 1] for line in visible]
        self.window.write("\n".join(cut), True)

    def vscroll(self, rows: int) -> None:
        self.top += rows
        self.render()

    def hscroll(self, columns: int) -> None:
        self.left = max(0, self.left + columns)
        self.render()
