"""What is the same in every runtime: stops at hooks, watches, namespaces, and GDB's own end."""

import re
import signal
import subprocess
import time
from pathlib import Path

from stopping.harness import PROGRAMS, between_rounds
from support import flags
from support.debugger import Gdb
from support.examples import twostack

PYTHON = "/usr/bin/python3.11"
TICKING = "import time\ndef tick(): time.sleep(0.01)\nprint(flush=True)\nwhile True: tick()"


def test_a_temporary_breakpoint_at_a_hook_shows_only_the_languages_position():
    with Gdb(twostack()) as gdb:
        printed = gdb("vm tbreak deep", "vm break absent", "run deep 5")
        assert "\nTemporary breakpoint 1, call of deep\nCall 1: call deep/2" in printed
        assert "vmg_stop" not in printed
        printed = gdb("continue")
        assert "exited normally" in printed and "Breakpoint 2 saw no call of absent" in printed
        assert "No label of machine code is at a.pl:3" in gdb("vm break a.pl:3")
        assert "cannot stop at exceptions" in gdb("vm catch")
        assert "numbered from 1" in gdb("vm break a.pl:0")


def test_condition_ignore_and_commands_on_a_watch():
    with between_rounds(PYTHON, "-BS rounds.py plain", "getppid") as gdb:
        gdb("delete", "vm tbreak outer", "continue", "vm next 3")
        gdb('vm watch x if !$_streq($vm_value("x"), "0")', "ignore 3 1")
        gdb.type("commands 3\necho commanded\\n\nend")
        gdb.answer()
        printed = gdb("continue")
        assert re.findall("New value = (.*)", printed) == ["2"]
        assert printed.count("commanded") == 1
        assert "stop only if 0" in gdb("condition 3 0", "info breakpoints")


def test_a_line_and_a_modules_function_before_a_run_with_hooks():
    with Gdb(PYTHON, cwd=PROGRAMS) as gdb:
        gdb(f"set exec-wrapper env LD_PRELOAD={flags('cpython', '--hooks')[0]}")
        gdb("vm break shelf.py:2", "vm tbreak shelf.price", "condition 2 1")
        assert re.search(
            r"breakpoint 2, call of shelf.price\nCall \d+", gdb("run -BS rounds.py plain")
        )
        assert "Breakpoint 1, shelf.py:2" in gdb("continue")


def test_steps_and_breakpoints_in_a_pid_namespace():
    preload = f"LD_PRELOAD={flags('cpython', '--hooks')[0]}"
    isolated = ["unshare", "-Urpf", "--kill-child", "env", preload, PYTHON, "-Sc", TICKING]
    with subprocess.Popen(isolated, stdout=subprocess.PIPE, cwd=PROGRAMS) as outer:
        try:
            assert outer.stdout.readline()
            child = Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text().strip()
            with Gdb("-p", child) as gdb:
                assert re.search(r"^(Call|After call) \d+: ", gdb("vm step", timeout=30), re.M)
                assert "breakpoint 1, <string>:2" in gdb("vm tbreak <string>:2", "continue")
                assert "<string>:4" in gdb("vm next -line")
        finally:
            outer.kill()


def test_gdb_quits_cleanly_on_a_signal_while_the_program_runs():
    with Gdb(PYTHON, "-iex", "maint set internal-error corefile no") as gdb:
        gdb("starti -Sc 'import time; time.sleep(30)'", "vm info")
        gdb.type("continue")
        assert b"Continuing" in gdb.process.stdout.readline()
        time.sleep(0.5)
        gdb.process.send_signal(signal.SIGTERM)
        assert b"internal-error" not in gdb.process.stdout.read()
