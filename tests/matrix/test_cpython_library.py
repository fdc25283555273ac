"""The library's values, asyncio's tasks and threads' waits, on each CPython that Debian lacks."""

import re
import subprocess
import sys

import pytest
from cpython.harness import NOTHING, PROGRAMS, Python, poke
from cpython.versions import SPECS, stripped
from support import ROOT, run
from support.cores import report

EVERYWHERE = ["library_values", "tasks", "locks"]
# NumPy 2 is the same for each, but for the size of an object's head.
WITH_NUMPY = ["3.14t"]
# These repeat what 3.11 has shown, or are slow.
ONLY_SOMETIMES = "not picture and not shown_once and not healthy_loop"
STEPPED = ["3.14t", "3.15"]


@pytest.mark.parametrize("series", SPECS)
def test_the_oracles(series):
    names = EVERYWHERE + ["arrays"] * (series in WITH_NUMPY)
    files = [ROOT / f"tests/cpython/test_{name}.py" for name in names]
    chosen = ["-k", ONLY_SOMETIMES] * (series not in STEPPED)
    command = (sys.executable, "-m", "pytest", "-q", *chosen, *files)
    run(*command, env={"VMGLASS_PYTHON": series}, timeout=1800)


@pytest.mark.parametrize("series", SPECS)
def test_an_eager_task_runs_on_top_of_its_maker(series, tmp_path):
    with Python(tmp_path, PROGRAMS / "eager.py", python=stripped(series), preload=NOTHING) as gdb:
        tasks = gdb.json("vm tasks")["tasks"]
    assert [
        (task["state"], [frame["procedure"] for frame in task["frames"]]) for task in tasks
    ] == [
        ("running", ["child"]),
        ("running", ["child", "main"]),
    ]


@pytest.mark.parametrize("series", ["3.14", "3.14t"])
def test_without_asyncios_own_offsets_the_heap_is_searched(series, tmp_path):
    with Python(tmp_path, PROGRAMS / "awaits.py", python=stripped(series), preload=NOTHING) as gdb:
        expected = gdb.json("vm tasks")
        start = int(re.search(r"(0x\w+) - \w+ is \.AsyncioDebug", gdb("info files"))[1], 16)
        for index in range(13):
            poke(gdb, start + 8 * index, 0)
        assert gdb.json("vm tasks") == expected


def stack_as_ps_has_it(task, series):
    """Before 3.15 it does not see into async generators."""
    frames = task["frames"][::-1]
    kinds = [frame["layout"] for frame in frames] + ["async generator"]
    seen = frames if series == "3.15" else frames[: kinds.index("async generator")]
    return " -> ".join(frame["detail"] or frame["procedure"] for frame in reversed(seen))


@pytest.mark.parametrize("series", ["3.14", "3.14t", "3.15"])
def test_against_asyncio_ps(series):
    python = stripped(series)
    with subprocess.Popen([python, "-B", PROGRAMS / "server.py"], stdout=subprocess.PIPE) as target:
        try:
            assert target.stdout.readline() == b"ready\n"
            _, _, *table = run(python, "-m", "asyncio", "ps", target.pid).stdout.splitlines()
            tasks = report("--tasks", "-p", target.pid)["runtimes"][0]["tasks"]
        finally:
            target.kill()
    rows = [re.split(r"(?<!->) +(?!->| )", line.strip()) for line in table]
    ours = {(task["address"], task["name"], stack_as_ps_has_it(task, series)) for task in tasks}
    assert ours == {tuple(row[1:4]) for row in rows}
    edges = {
        (task["name"], wait["owner"]["name"])
        for task in tasks
        for wait in task["awaits"]
        if wait["owner"]
    }
    assert edges == {(row[-2], row[2]) for row in rows if row[-1] != "0x0"}
    assert len(edges) == 11
