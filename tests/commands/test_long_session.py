"""One GDB through many programs, processes and settings."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import SCRIPT
from support.debugger import Gdb
from support.examples import EXAMPLES, compiled, example, procedures, stopped, twostack
from support.terminal import Terminal

LOADER = Path(__file__).parent / "programs" / "loader.c"
PENDING = "set breakpoint pending on"


def runtimes(gdb):
    return [runtime["name"] for runtime in gdb.json("vm info")["runtimes"]]


def tiered_library():
    return example("tiered", "-shared", "-fPIC", library=None)


def test_running_again_and_changing_file():
    with stopped(twostack(), "deep 2", "set disable-randomization off", "vm trace on") as gdb:
        first = gdb.json("vm bt")["frames"]
        gdb("vm up", "run deep 2")
        again = gdb.json("vm bt")["frames"]
        assert first[0]["pc"] != again[0]["pc"] and first[0]["label"] == again[0]["label"]
        assert gdb("vm frame").startswith("#0") and "call deep/2" in gdb("vm trace")
        gdb("kill", f"file {example('tiered')}", "run")
        assert runtimes(gdb) == ["tiered"] and procedures(gdb)[0] == "Shape.inner"


def test_fork_and_exec():
    with Gdb(compiled(LOADER, library=None)) as gdb:
        assert runtimes(gdb) == []
        gdb(PENDING, "set follow-fork-mode child", "break checkpoint", f"run x {twostack()} deep 2")
        assert procedures(gdb) == ["deep/2"] * 3 and gdb("info args") == "first = 0\n"


def test_dlopen_dlclose_and_two_runtimes():
    machine = compiled(EXAMPLES / "tutorial/machine.c", "-c", "-Dmain=unused", library=None)
    program = compiled(LOADER, EXAMPLES / "tutorial/describe.c", machine)
    with stopped(program, str(tiered_library()), PENDING) as gdb:
        for _ in range(2):
            assert runtimes(gdb) == ["tiny", "tiered"]
            assert gdb("vm runtime tiny") == "Runtime 0: tiny\n" and procedures(gdb) == ["solve/0"]
            assert "Shape.inner" in gdb("vm runtime 1", "vm bt") and "[vm] Shape.inner" in gdb("bt")
            assert "=== vmglass: tiered" in gdb("call (int) vmg_dump(1)")
            gdb("tbreak between_loads", "continue")
            assert runtimes(gdb) == ["tiny"] and "no runtime 1" in gdb("vm bt")
            gdb("continue")


def test_attach_and_detach():
    command = [twostack(), "-a", "pause", "deep", "3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with Gdb() as gdb:
            for _ in range(2):
                gdb(f"attach {process.pid}")
                assert len(procedures(gdb)) == 4
                assert "not running" in gdb("detach", "vm bt")
        assert process.communicate(b"\n", timeout=60)[0] == b"deep/2(3) = 6\n"


def test_several_inferiors_keep_their_own_selection():
    with stopped(twostack(), "deep 3") as gdb:
        gdb("vm up 2", f"add-inferior -exec {example('tiered')}", "inferior 2")
        assert "not running" in gdb("vm bt")
        gdb("run", "vm up 3", "inferior 1")
        assert procedures(gdb) == ["deep/2"] * 4
        assert gdb("vm frame 1").startswith("#1 ")
        gdb("inferior 2")
        assert gdb("vm frame").startswith("#3  leaf")


@pytest.mark.parametrize("helpers", ["host", "target"])
@pytest.mark.parametrize("stop", ["break checkpoint", "vm break pick"])
def test_a_breakpoints_commands_run_when_gdb_means_them_to(stop, helpers, tmp_path):
    script = tmp_path / "script"
    script.write_text(
        f"set vm helpers {helpers}\n{stop}\ncommands\nvm bt 1\ncontinue\nend\nrun sum 2\n"
    )
    with Gdb(twostack("-DFIND_ENGINES_BY_SYMBOL")) as gdb:
        printed = gdb(f"source {script}", "run sum 2")
    assert printed.count("exited normally") == 2 and "Breakpoint 1, #0" not in printed
    assert printed.count("Breakpoint 1, ") == (6 if "checkpoint" in stop else 2)
    assert printed.count("#0 ") == (6 if "checkpoint" in stop else 4)


def test_sourcing_twice():
    with stopped(example("tiered")) as gdb:
        before = gdb("set vm raw-addresses on", "bt", "vm bt", "info pretty-printer")
        assert gdb(f"source {SCRIPT}") == ""
        assert gdb("bt", "vm bt", "info pretty-printer") == before


@pytest.mark.parametrize(
    "setting",
    [
        "radix 16",
        "language rust",
        "language ada",
        "language fortran",
        "print elements unlimited",
        "print max-depth unlimited",
        "print address off",
        "backtrace limit 2",
        "output-radix 8",
    ],
)
def test_user_settings_change_nothing(setting):
    commands = [
        "vm bt -full 3",
        "vm choices 10",
        "vm frame 1",
        "vm print v2",
        "vm label place",
        "vm zones",
    ]
    with stopped(twostack("-DFIND_ENGINES_BY_SYMBOL"), "-t 1 queens 4", "set width 0") as gdb:
        expected = gdb(*commands)
        gdb(f"set {setting}")
        assert gdb(*commands) == expected
        assert gdb("set vm helpers target", *commands) == expected
        assert "v0 = 12 (was" in gdb("set vm helpers host", "vm set v0 = 12")
        assert "call " in gdb("vm break place", "continue").lower()


def test_ctrl_c_ends_a_long_walk():
    with stopped(twostack(), "-s 9000000 deep 3000000") as gdb:
        gdb.type("vm bt -all -full")
        os.read(gdb.process.stdout.fileno(), 100)
        gdb.process.send_signal(signal.SIGINT)
        printed = gdb.answer()
        assert printed.rstrip().endswith("Quit") and "#3000000" not in printed
        assert len(gdb.json("vm bt 2")["frames"]) == 2


def test_a_long_walk_shows_progress_on_a_terminal(tmp_path):
    slowly = (
        "python import time, vmglass.session.inferior as i; read = i.Inferior.read; "
        "i.Inferior.read = lambda *a: time.sleep(0.3) or read(*a)"
    )
    start = ["-ex", "break checkpoint", "-ex", "run -s 9000000 deep 3000000", "-ex", slowly]
    with Terminal(tmp_path, "-iex", "set vm frame-filter off", *start, twostack()) as terminal:
        terminal.shows("Breakpoint 1,")
        terminal.shows("Walking: ", "vm check", "Enter")
        assert "Walking" not in terminal.shows("Quit", "C-c")
