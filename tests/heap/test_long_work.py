"""A census of a live process, and one that takes long."""

import json
import subprocess

import pytest
from heap.helpers import by_type
from support import LAUNCHER, ROOT, run
from support.examples import stopped, twostack
from support.terminal import Terminal


@pytest.fixture(scope="module")
def process():
    command = ["/usr/bin/python3", ROOT / "tests/bench/programs/many_objects.py", "instances"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, "300000"], **pipes) as process:
        process.stdout.readline()
        yield process


def is_answering(process):
    process.stdin.write(b"\n")
    process.stdin.flush()
    return float(process.stdout.readline()) > 0


def test_a_process_is_counted_and_runs_on(process):
    report = json.loads(run(LAUNCHER, "dump", "--heap", "--json", "-p", process.pid).stdout)
    census = report["runtimes"][0]["heap"] | {"problems": report["problems"]}
    assert census["complete"] and by_type(census)["Point"]["count"] == 300000
    printed = run(LAUNCHER, "dump", "--heap", "--tasks", "-p", process.pid).stdout
    assert "== heap" in printed and "== tasks" in printed and "backtrace" not in printed
    assert is_answering(process)


def test_progress_is_shown_and_ctrl_c_ends_it(process, tmp_path):
    slowly = (
        "python import time, vmglass.session.inferior as i; read = i.Inferior.read; "
        "i.Inferior.read = lambda *a: time.sleep(0.05) or read(*a)"
    )
    start = ("-iex", "set debug-file-directory /nonexistent", "-p", process.pid)
    with Terminal(tmp_path, *start, "-ex", slowly, "-ex", "echo ready\\n") as terminal:
        terminal.shows("ready")
        terminal.shows("Finding objects", "vm heap", "Enter")
        screen = terminal.shows("Quit", "C-c")
        assert "Finding" not in screen and "Garbage" not in screen
        terminal.shows("detached", "detach", "Enter")
    assert is_answering(process)


def test_a_runtime_without_a_heap_is_no_damage(tmp_path):
    with stopped(twostack(), "queens 5") as gdb:
        core = gdb.core(tmp_path / "core")
    refused = run(LAUNCHER, "dump", "--heap", core, check=False)
    assert refused.returncode == 3 and "does not describe its heap" in refused.stdout
