"""`layout vm` in tmux. REDRAW=1 writes docs/layout.svg again."""

import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

from support import ROOT
from support.examples import twostack
from support.terminal import CELL_HEIGHT, Terminal, as_svg, highlighted, plain

PICTURE = ROOT / "docs/layout.svg"
WINDOW_ROWS = 15


def python(folder, script):
    quiet = ["-iex", "set auto-load off", "-iex", "set debug-file-directory /nonexistent"]
    start = ["-iex", "set pagination off", "-iex", "set confirm off", "-ex", "run"]
    arguments = [*quiet, *start, "--args", "/usr/bin/python3.11", "-S", script]
    return Terminal(folder, *arguments, columns=80, rows=24)


def words_in_windows(svg):
    texts = ElementTree.fromstring(svg).findall("{*}text")
    kept = (each for each in texts if int(each.get("y")) < WINDOW_ROWS * CELL_HEIGHT + 10)
    return [each.text for each in kept if each.text.isascii()]


def test_source_locals_and_calls_follow_the_selection_at_80_by_24(tmp_path):
    shutil.copy(Path(__file__).parent / "programs/bank.py", tmp_path)
    with python(tmp_path, "bank.py") as terminal:
        terminal.shows("SIGABRT")
        screen = terminal.shows(["left = -15", ">#0", "=>  7"], "layout vm", "Enter")
        assert highlighted(screen)[:2] == ["=>  7          os.abort()", ">#0 withdraw  bank.py:7"]
        terminal.shows(["payee = 'power'", ">#1", "=> 13"], "vm up", "Enter")
        screen = terminal.shows("\n80\n", 'vm print bills["rent"]', "Enter")
        assert highlighted(screen)[0] == "=> 13          withdraw(account, amount)"
        assert "left = -15" not in plain(screen)
        if os.environ.get("REDRAW"):
            PICTURE.write_text(as_svg(screen, 80))
        assert words_in_windows(PICTURE.read_text()) == words_in_windows(as_svg(screen, 80))

        terminal.shows("1  import os", *["Up"] * 10)
        terminal.shows("=>  7", "vm down", "Enter")
        terminal.resize(100, 50)
        terminal.shows(["1  import os", "17  settle("], "echo", "Enter")
        (tmp_path / "moved").mkdir()
        (tmp_path / "bank.py").rename(tmp_path / "moved/bank.py")
        terminal.shows(["Cannot list", "left = -15"], "echo", "Enter")
        terminal.shows("=>  7", f"set substitute-path {tmp_path} {tmp_path}/moved", "Enter")
        terminal.shows("is not running", "kill", "Enter")


def test_odd_text_keeps_to_its_window_and_a_deep_frame_is_shown(tmp_path):
    (tmp_path / "odd.py").write_text(
        "import os\n"
        "def f(n, s):\n"
        f"\treturn f(n - 1, s) if n else os.abort()  # \x1b[2J {'漢' * 60}\n"
        "f(300, '\\x1b[2J' + 'é漢' * 40)\n"
    )
    with python(tmp_path, "odd.py") as terminal:
        terminal.shows("SIGABRT")
        terminal.shows(">#0", "layout vm", "Enter")
        screen = plain(terminal.shows(["n = 250", ">#250 f", " #251 f"], "vm frame 250", "Enter"))
        assert "# \\x1b[2J 漢" in screen and "s = '\\x1b[2Jé漢" in screen
        rows = screen.splitlines()[:WINDOW_ROWS]
        assert {len(row) + row.count("漢") for row in rows} == {80}
        os.utime(tmp_path / "odd.py", (4e9, 4e9))
        terminal.shows("Note: odd.py is newer than the program", "echo", "Enter")


def test_registers_and_choice_points_follow_each_stop_and_listings_are_styled(tmp_path):
    with Terminal(tmp_path, "-ex", "break checkpoint", "-ex", "run sum 3", twostack()) as terminal:
        terminal.shows("checkpoint")
        assert "\x1b[33msum/2" in terminal.shows("at sum/2+", "vm bt", "Enter")
        terminal.shows(["r0 = 1", "Choice points"], "layout vm", "Enter")
        terminal.shows("r0 = 2", "continue", "Enter")
        terminal.shows("| >#0", "tui new-layout own vm 2 cmd 1", "Enter", "layout own", "Enter")
