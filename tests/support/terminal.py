"""GDB in a real terminal emulator, and a picture of its screen."""

import re
import time
from xml.sax.saxutils import escape

from . import LAUNCHER, run
from .debugger import GDB

STYLE = re.compile(r"\x1b\[([0-9;]*)m")
PAPER, INK = "#1c2128", "#d5dae0"
COLOURS = ["#768390", "#f47067", "#6bc46d", "#daaa3f", "#6cb6ff", "#dcbdfb", "#56d4dd", INK]
CELL_WIDTH, CELL_HEIGHT = 9, 19


class Terminal:
    """It has a tmux server of its own."""

    def __init__(self, folder, *arguments, columns=110, rows=40):
        self.tmux = ["tmux", "-u", "-S", folder / "socket", "-f", "/dev/null"]
        start = ["env", "LC_ALL=C.UTF-8", f"VMGLASS_GDB={GDB}", LAUNCHER, "-q", "-nx"]
        start += ["-iex", "set debuginfod enabled off"]
        run(*self.tmux, "new", "-d", "-x", columns, "-y", rows, *start, *arguments, cwd=folder)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        run(*self.tmux, "kill-server")

    def resize(self, columns, rows):
        run(*self.tmux, "resize-window", "-x", columns, "-y", rows)

    def shows(self, texts, *keys):
        """Types the keys, and gives the screen, with its styles, once it has the text or texts."""
        if keys:
            run(*self.tmux, "send-keys", *keys)
        for _ in range(1200):
            screen = run(*self.tmux, "capture-pane", "-p", "-e").stdout
            if all(
                text in plain(screen) for text in ([texts] if isinstance(texts, str) else texts)
            ):
                return screen
            time.sleep(0.05)
        raise AssertionError(plain(screen))


def plain(screen):
    return STYLE.sub("", screen)


def styled_runs(screen):
    """Row, column, text, colour, and whether it is in reverse video."""
    colour, is_reversed = INK, False
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for index, piece in enumerate(STYLE.split(line)):
            if index % 2 == 0:
                yield row, column, piece, colour, is_reversed
                column += len(piece)
            for code in (int(each or 0) for each in piece.split(";") if index % 2):
                colour = (
                    INK if code in (0, 39) else COLOURS[code - 30] if 30 <= code < 38 else colour
                )
                is_reversed = code == 7 or (is_reversed and code not in (0, 27))


def highlighted(screen):
    runs = styled_runs(screen)
    return [text.strip() for _, _, text, colour, is_on in runs if is_on and colour == INK and text]


def as_svg(screen, columns):
    """Each word is placed by itself, so that the picture does not depend on the viewer's font."""
    width, height = (columns + 2) * CELL_WIDTH, (len(screen.splitlines()) + 1) * CELL_HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">',
        f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>',
    ]
    for row, column, text, colour, is_reversed in styled_runs(screen):
        x, y = (column + 1) * CELL_WIDTH, row * CELL_HEIGHT + CELL_HEIGHT // 2
        if is_reversed and text:
            size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            parts.append(f'<rect x="{x}" y="{y}" {size} fill="{colour}"/>')
        for word in re.finditer(r"\S+", text):
            place = f'x="{x + word.start() * CELL_WIDTH}" y="{y + 14}"'
            ink = PAPER if is_reversed else colour
            look = f'textLength="{len(word[0]) * CELL_WIDTH}" fill="{ink}"'
            parts.append(f"<text {place} {look}>{escape(word[0])}</text>")
    return "\n".join([*parts, "</svg>\n"])
