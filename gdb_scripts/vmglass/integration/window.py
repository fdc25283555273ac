"""The TUI windows of `layout vm`: fitting, scrolling and drawing what `panes` gives them."""

import unicodedata
from typing import Any

import gdb

from ..session import errors, terminal
from ..session.state import state
from ..wire.text import printable
from . import panes
from .panes import Pane

HIGHLIGHT, PLAIN = "\033[7m", "\033[m"
_open: set[str] = set()


def cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def fitted(text: str, left: int, width: int) -> str:
    """Exactly `width` cells of it, which end in dots if there is more."""
    text = terminal.showable(printable(text[: 2 * (left + width)]))[left:]
    dots = "..." * (sum(map(cells, text)) > width)
    used = kept = 0
    for character in text:
        if used + cells(character) > width - len(dots):
            break
        used, kept = used + cells(character), kept + 1
    return text[:kept] + dots + " " * (width - len(dots) - used)


class Window:
    def __init__(self, name: str, window: Any) -> None:
        self.name, self.window = name, window
        self.scrolled = self.left = 0
        self.pane = Pane("", [])
        _open.add(name)
        gdb.events.before_prompt.connect(self.update)

    def close(self) -> None:
        _open.discard(self.name)
        gdb.events.before_prompt.disconnect(self.update)

    def read(self) -> Pane:
        if self.name == "vm-source":
            return panes.source()
        if self.name == "vm-locals":
            return panes.variables()
        return panes.stacks(self.window.height, with_registers="vm-locals" not in _open)

    def update(self) -> None:
        """The program is read only at a prompt. GDB also draws when commands are not safe."""
        if not self.window.is_valid():
            return
        outer, state.in_command = state.in_command, True
        try:
            pane = self.read()
        except Exception as failure:
            pane = panes.message(self.name, errors.describe(failure), self.window.width - 1)
        finally:
            state.in_command = outer
        if (pane.title, pane.marked) != (self.pane.title, self.pane.marked):
            self.scrolled = self.left = 0
        self.pane = pane
        self.render()

    def render(self) -> None:
        if not self.window.is_valid():
            return
        pane, width = self.pane, self.window.width - 1
        footer = pane.footer[: self.window.height // 3]
        height = self.window.height - len(footer)
        lowest = max(0, len(pane.rows) - height)
        centred = max(0, min(pane.centre - height // 2, lowest))
        top = max(0, min(centred + self.scrolled, lowest))
        self.scrolled = top - centred
        drawn = []
        for index, row in enumerate(pane.rows[top : top + height], top):
            text = fitted(row, self.left, width)
            drawn.append(HIGHLIGHT + text + PLAIN if index == pane.marked else text)
        drawn += [fitted(row, self.left, width) for row in footer]
        self.window.title = fitted(pane.title, 0, max(3, width - 4)).rstrip()
        self.window.write("\n".join(drawn), True)

    def vscroll(self, rows: int) -> None:
        self.scrolled += rows
        self.render()

    def hscroll(self, columns: int) -> None:
        self.left = max(0, self.left + columns)
        self.render()
