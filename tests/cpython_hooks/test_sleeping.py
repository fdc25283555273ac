"""The hooks are not in the interpreter until something needs them, nor after that."""

import json
import subprocess
from contextlib import contextmanager

from cpython.harness import NO_DEBUG_INFO, PYTHON, frames
from cpython_hooks.harness import PROGRAMS, calls, hooked
from support.cores import allow_cores
from support.debugger import Gdb

ASLEEP = ["False", "False"]


@contextmanager
def sleeper(folder):
    """The process, and a function that gives it a line. Its code has been specialised."""

    def work(line="", waits=True):
        process.stdin.write(line + "\n")
        process.stdin.flush()
        return waits and process.stdout.readline().split()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [PYTHON, PROGRAMS / "sleeper.py"]
    with subprocess.Popen(
        command, cwd=folder, env=hooked(), preexec_fn=allow_cores, **pipes
    ) as process:
        assert [work() for _ in range(10)] == [ASLEEP] * 10
        yield process, work


def test_a_debugger_that_attaches_wakes_them_and_lets_them_sleep(tmp_path):
    with sleeper(tmp_path) as (process, work):
        with Gdb(*NO_DEBUG_INFO, "-p", process.pid) as gdb:
            gdb("vm profile on", "vm allocs on", "vm break are_calls_hooked")
            work(waits=False)
            assert "are_calls_hooked" in gdb("continue")
            assert [frame["procedure"] for frame in frames(gdb)[:2]] == ["are_calls_hooked", "main"]
            counted = calls(gdb.json("vm profile"))
            assert (counted["leaf"], counted["Table.__getitem__"]) == (100, 100)
            rows = [
                row for row in gdb.json("vm allocs")["allocators"] if row["procedure"] == "leaf"
            ]
            assert [(row["kind"], row["count"]) for row in rows] == [("object", 100)]
            gdb("delete", "vm finish")
            assert frames(gdb)[0]["procedure"] == "main"
            gdb("detach")
        assert process.stdout.readline().split() == ["True", "True"]
        with Gdb(*NO_DEBUG_INFO, "-p", process.pid) as gdb:
            gdb("vm profile off", "vm allocs off", "detach")
        assert work() == ASLEEP


def test_the_program_wakes_them_itself(tmp_path):
    profile = 1 << 18
    with sleeper(tmp_path) as (_, work):
        for _ in range(2):
            assert work(f"api.vmg_switch_on({profile})") == ["True", "False"]
            assert work(f"api.vmg_switch_off({profile})") == ASLEEP
        work("api.vmg_save_report(b'report.json')")
    counted = calls(json.loads((tmp_path / "report.json").read_text()))
    assert (counted["leaf"], counted["Table.__getitem__"]) == (200, 200)
