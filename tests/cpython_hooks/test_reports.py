"""The recorders with no GDB: reports, the stream, fork and the watcher."""

import json
import subprocess

import pytest

from cpython.harness import PYTHON
from cpython_hooks.harness import PROGRAMS, calls, hooked, oracle, python, report, rows
from cpython.versions import HEAD, MINOR
from support import run


def allocations_of(document, procedure):
    return {
        row["kind"]: (row["count"], row["bytes"])
        for row in document["allocators"]
        if row["procedure"] == procedure
    }


def test_every_thread_is_counted(tmp_path):
    expected = oracle(tmp_path, "variety.py", "counts")["calls"]
    counted = calls(report(tmp_path, "profile", PROGRAMS / "variety.py", "threads"))
    assert {name: counted[name] for name in expected} == {n: 3 * c for n, c in expected.items()}


def test_the_programs_own_profiler_and_the_hooks_both_work(tmp_path):
    expected = oracle(tmp_path, "variety.py", "counts")
    arguments = (PROGRAMS / "variety.py", "counts")
    assert json.loads(python(tmp_path, *arguments, VMGLASS="trace").stdout) == expected
    assert expected["calls"].items() <= calls(report(tmp_path, "profile", *arguments)).items()


def test_a_subinterpreter_is_counted(tmp_path):
    inner = f"exec(compile(open({str(PROGRAMS / 'steps.py')!r}).read(), '{PROGRAMS}/s', 'exec'))"
    module = "_interpreters" if MINOR >= 13 else "_xxsubinterpreters"
    program = f"import {module} as s; i = s.create(); s.run_string(i, {inner!r}); s.destroy(i)"
    assert calls(report(tmp_path, "profile", "-c", program))["factorial"] == 6


def test_a_call_site_is_one_row_with_its_line(tmp_path):
    document = report(tmp_path, "profile", PROGRAMS / "variety.py")
    (site,) = [
        row
        for row in rows(document, "sites")
        if (row["caller"], row["procedure"]) == ("operators", "leaf")
    ]
    source = (PROGRAMS / "variety.py").read_text().splitlines()
    assert site["calls"] == 60 and "key=leaf" in source[site["line"] - 1]


def test_deep_recursion_runs_as_it_does_without_hooks(tmp_path):
    arguments = (PROGRAMS / "deep.py", 300000)
    printed = run(PYTHON, *arguments).stdout
    assert printed.startswith("300000 True\n300000\n")
    assert python(tmp_path, *arguments, VMGLASS="trace").stdout == printed
    counted = {row["procedure"]: row for row in rows(report(tmp_path, "profile", *arguments))}
    assert (counted["descend"]["calls"], counted["descend"]["depth"]) == (600002, 300001)
    assert counted["endless"]["calls"] == counted["endless"]["fails"] == int(printed.split()[-1])


@pytest.mark.parametrize("options", [(), ("-X", "dev"), ("-X", "tracemalloc")])
def test_allocations_belong_to_the_running_function(tmp_path, options):
    document = report(tmp_path, "allocs", *options, PROGRAMS / "allocate.py")
    assert allocations_of(document, "growing")["mem"][0] > 20
    assert allocations_of(document, "raw_blocks")["raw"][0] >= 66
    header = HEAD + 17  # its size, hash and NUL
    sizes = [header + size * scale for size in range(600, 700) for scale in (1, 10)]
    count, total = allocations_of(document, "large_objects")["object"]
    # Besides the bytes objects there are only integers and the range.
    assert 0 <= total - 2 * sum(sizes) <= 48 * (count - 2 * len(sizes))
    assert options or "raw" not in allocations_of(document, "large_objects")


def test_two_streamed_runs_are_the_same(tmp_path):
    for name in ("first", "second"):
        python(tmp_path, "-S", PROGRAMS / "variety.py", VMGLASS_STREAM=name)
    first, second = ((tmp_path / name).read_text() for name in ("first", "second"))
    assert first == second
    streamed = [line.split()[2:4] for line in first.splitlines()]
    expected = oracle(tmp_path, "variety.py", "events")
    start = streamed.index(expected[0])
    assert streamed[start : start + len(expected)] == expected


def test_a_selection_by_name_and_by_site(tmp_path):
    def streamed_calls(selection):
        variables = {"VMGLASS_STREAM": "-", "VMGLASS_EVENTS": "call", "VMGLASS_SELECT": selection}
        printed = python(tmp_path, PROGRAMS / "steps.py", **variables).stderr
        return [line.split()[3::2] for line in printed.splitlines()]

    by_name = streamed_calls("catcher:2")
    assert [name for name, _ in by_name] == ["catcher", "dive", "dive"]
    assert streamed_calls(f"@{by_name[1][1]}:1") == by_name[1:]


@pytest.mark.parametrize("switches, expected", [("", 7), (",shared", 3007)])
def test_forked_children_count_only_when_shared(tmp_path, switches, expected):
    document = report(tmp_path, "profile,allocs" + switches, PROGRAMS / "forks.py")
    assert calls(document)["work"] == expected
    assert allocations_of(document, "work")["object"][0] == expected


def test_the_watcher_saves_after_a_kill(tmp_path):
    path = tmp_path / "report.json"
    env = hooked(VMGLASS="profile,allocs", VMGLASS_WATCH=1000, VMGLASS_REPORT=path)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([PYTHON, PROGRAMS / "forks.py", "wait"], env=env, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        assert not path.exists()
        process.kill()
        # The watcher holds stderr until it exits.
        assert process.stderr.read() == b""
    document = json.loads(path.read_text())
    assert calls(document)["work"] == 3007
    assert allocations_of(document, "work")["object"][0] == 3007
