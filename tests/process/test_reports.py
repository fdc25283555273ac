"""The recorders without GDB: reports, fork, the watcher, and threads under ThreadSanitizer."""

import json
import subprocess
import time
from pathlib import Path

import pytest
from support import BUILD, LAUNCHER, run
from support.examples import compiled, example, twostack

FORKS = Path(__file__).parent / "programs" / "forks.c"


def forks():
    return compiled(FORKS, "-DVMG_HOOKS")


def calls(report):
    return {row["procedure"]: row["calls"] for row in json.loads(report.read_text())["procedures"]}


def test_reports_at_exit_and_on_request():
    at_exit = run(forks(), env={"VMGLASS": "allocs,profile"}).stderr
    assert "64 B .. 127 B" in at_exit and at_exit.count("procedure\n") == 2
    requested = run(forks(), "request")
    assert requested.stderr == "" and requested.stdout.splitlines()[1].split()[::7] == [
        "5",
        "parent",
    ]


@pytest.mark.parametrize(
    "words, expected", [("", {"parent": 5}), (",shared", {"parent": 5, "child": 14})]
)
def test_fork(tmp_path, words, expected):
    report = tmp_path / "report.json"
    run(forks(), env={"VMGLASS": "allocs,profile" + words, "VMGLASS_REPORT": str(report)})
    assert calls(report) == expected
    assert json.loads(report.read_text())["kinds"][0]["bytes"] == 100 * sum(expected.values())
    assert ") parent\n" in run(LAUNCHER, "export", "callgrind", report).stdout
    assert "not a saved" in run(LAUNCHER, "export", "dot", FORKS, check=False).stderr


def test_the_watcher_saves_meanwhile_and_after_a_kill(tmp_path):
    report = tmp_path / "report.json"
    environment = {"VMGLASS": "profile", "VMGLASS_REPORT": str(report), "VMGLASS_WATCH": "1"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([forks(), "hang"], env=environment, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        for _ in range(600):
            if report.exists() and calls(report) == {"parent": 5, "child": 14}:
                break
            time.sleep(0.1)
        assert calls(report) == {"parent": 5, "child": 14}
        # Its stderr ends only when the watcher, which shares it, has exited.
        assert process.communicate(b"\n", timeout=60)[1] == b""
    assert process.returncode == -9 and calls(report)["late"] == 1
    assert [path.name for path in tmp_path.iterdir()] == ["report.json"]


def test_a_full_disk_or_a_bad_path_keeps_the_previous_file(tmp_path):
    report = tmp_path / "report.txt"
    report.write_text("previous")
    full = run(forks(), "full", env={"VMGLASS": "profile", "VMGLASS_REPORT": str(report)})
    assert "File too large" in full.stderr and report.read_text() == "previous"
    assert list(tmp_path.iterdir()) == [report]
    bad = run(forks(), env={"VMGLASS": "profile", "VMGLASS_REPORT": "/no/such/folder/report"})
    assert "cannot save the report to /no/such/folder/report: No such file" in bad.stderr


def test_hooks_compile_to_nothing():
    assert "vmg_" not in "".join(
        line
        for line in run("nm", example("twostack", "-O2")).stdout.splitlines()
        if line.endswith("_")
    )
    assert "vmg_recorder_" in run("nm", twostack()).stdout


def test_threads_under_thread_sanitizer(tmp_path):
    vendored = BUILD / "vendor" / "vmglass.c"
    # Edge counters are documented as not atomic.
    program = twostack(
        vendored, "-fsanitize=thread", "-DNO_EDGE_COUNTS", compiler="clang", library=None
    )
    environment = {"VMGLASS": "trace,allocs,profile,stacks,time", "VMGLASS_SELECT": "place:9"}
    environment["VMGLASS_REPORT"] = str(tmp_path / "report.json")
    # This ThreadSanitizer cannot cope with the randomisation of newer kernels.
    result = run("setarch", "-R", program, "-r", "40", "queens", "5", env=environment)
    assert result.stderr == "" and calls(tmp_path / "report.json")["queens/2"] == 41
