"""Writing through GDB: its character set, styles and progress line."""

import os
import re
import sys

import gdb

from ..wire.text import encodable

COLOURS = "black red green yellow blue magenta cyan white".split()
INTENSITIES = {"bold": "1", "dim": "2"}
STYLED = ("function", "filename", "variable", "address")


def showable(text: str) -> str:
    return text if text.isascii() else encodable(text, gdb.host_charset())


def write(text: str) -> None:
    gdb.write(showable(text))


def line(text: str) -> None:
    write(text + "\n")


def is_terminal() -> bool:
    return os.isatty(1) and os.environ.get("TERM", "dumb") != "dumb"


def is_dap() -> bool:
    return "gdb.dap.server" in sys.modules


def has_front_end() -> bool:
    """Whether a program reads GDB's own account of each stop, through MI or DAP."""
    with open("/proc/self/cmdline", "rb") as arguments:
        return is_dap() or bool(re.search(rb"\0--?i[a-z]*[=\0]mi\d?\0", arguments.read()))


def escape_for(style: str) -> str:
    codes = [INTENSITIES.get(str(gdb.parameter(f"style {style} intensity")))]
    for base, layer in ((30, "foreground"), (40, "background")):
        colour = str(gdb.parameter(f"style {style} {layer}"))
        codes.append(str(base + COLOURS.index(colour)) if colour in COLOURS else None)
    return f"\033[{';'.join(filter(None, codes))}m" if any(codes) else ""


def styles(from_tty: bool) -> tuple[str, ...]:
    enabled = from_tty and gdb.parameter("style enabled") and is_terminal()
    return tuple(escape_for(style) if enabled else "" for style in STYLED)


class Progress:
    """One line that is rewritten during a long walk, and erased before any output."""

    def __init__(self) -> None:
        self.shown = False
        self.output_began = False

    def report(self, state: str) -> None:
        if not self.output_began:
            os.write(1, f"\r{state}. Ctrl-C stops.\033[K".encode())
            self.shown = True

    def erase(self) -> None:
        if self.shown:
            os.write(1, b"\r\033[K")
        self.shown = False

    def write(self, text: str) -> None:
        self.erase()
        self.output_began = True
        write(text)
