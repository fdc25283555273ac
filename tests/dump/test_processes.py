"""`vmglass dump -p`, on stock Python."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import BUILD, LAUNCHER, run
from support.cores import dump, engines, names, report
from support.debugger import Gdb


def status_of(pid, key):
    return re.search(rf"^{key}:\t(\S+)", Path(f"/proc/{pid}/status").read_text(), re.M)[1]


def assert_runs(process):
    process.stdin.write(b"echo\n")
    process.stdin.flush()
    assert process.stdout.readline().startswith(b"echo ")
    tasks = os.listdir(f"/proc/{process.pid}/task")
    assert {status_of(task, "TracerPid") for task in tasks} == {"0"}
    assert not {status_of(task, "State") for task in tasks} & {"t", "T"}


def test_it_agrees_with_gdb_and_leaves_the_process_running(service):
    process = service("threads")
    document = report("-p", process.pid)
    assert_runs(process)
    with Gdb("-p", process.pid) as gdb:
        oracle = gdb.json("vm bt -engines")["engines"]
    assert len(oracle) == 22 and document["notes"] == []
    for engine, expected in zip(engines(document), oracle, strict=True):
        assert {key: engine[key] for key in expected} == expected
    assert (document["pid"], document["signal"], document["fault"]) == (process.pid, None, None)


def test_identical_stacks_are_grouped(service):
    pid = service("threads").pid
    text = dump("-p", pid).stdout
    assert re.findall(r"^== Engine (\d+)", text, re.M) == ["0", "1", "21"]
    assert '\n19 more with the same stack: 2 "Thread-2 (common)", 3 ' in text
    assert text.count("  common  ") == text.count("  odd  ") == 1
    for option in ("--all", "--locals"):
        assert dump(option, "-p", pid).stdout.count("  common  ") == 20
    assert re.search(r"secret += 'marmalade'", dump("--locals", "-p", pid).stdout)


def test_a_busy_program_gives_stacks_of_one_moment(service):
    """A torn stack would not alternate between the two functions, with depths that count down."""
    pid = service("busy").pid
    deepest = 0
    for _ in range(25):
        document = report("--all", "--locals", "-p", pid)
        assert not any(note.startswith("some memory was read") for note in document["notes"])
        for engine in engines(document):
            calls = [f for f in engine["frames"][1:] if f["procedure"] in ("climb", "descend")]
            depths = [int(frame["slots"][0]["value"]) for frame in calls]
            assert all(a != b for a, b in zip(names(calls), names(calls)[1:]))
            assert all(b - a in (0, 1) for a, b in zip(depths, depths[1:]))
            deepest = max(deepest, len(calls))
    assert deepest > 100


def test_contexts_are_read_after_the_pause_unless_it_is_held(service):
    pid = service("tasks").pid
    later, held = report("-p", pid), report("--hold", "-p", pid)
    assert engines(later) == engines(held)
    assert [names(engine["frames"]) for engine in engines(held)].count(["wait", "wait"]) == 300
    assert later["runtimes"][0]["checked"] == held["runtimes"][0]["checked"]
    assert held["notes"] == [] and "--hold" in later["notes"][0]


def test_children(service):
    pid = service("family").pid
    assert "children" not in report("-p", pid)
    shell, python = report("--children", "-p", pid)["children"]
    assert shell["runtimes"] == [] and status_of(python["pid"], "PPid") == str(shell["pid"])
    assert names(engines(python)[0]["frames"]) == ["serve", "<module>"]
    assert dump("-p", shell["pid"]).returncode == 3
    text = dump("--children", "-p", shell["pid"])
    assert text.returncode == 0
    assert re.findall(r"^Process (\d+)", text.stdout, re.M) == [
        str(child["pid"]) for child in (shell, python)
    ]


@pytest.mark.parametrize("killer", ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"])
def test_the_process_runs_on_if_the_dump_is_killed_in_the_pause(service, killer):
    process = service("tasks")
    for _ in range(200):
        command = ["env", "--default-signal", LAUNCHER, "dump", "--hold", "-p", str(process.pid)]
        dumping = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while dumping.poll() is None and status_of(process.pid, "TracerPid") == "0":
            continue
        dumping.send_signal(signal.SIGSTOP)
        time.sleep(0.01)
        was_held = status_of(process.pid, "TracerPid") != "0"
        dumping.send_signal(signal.Signals[killer])
        dumping.send_signal(signal.SIGCONT)
        assert dumping.communicate()[1] == b""
        assert_runs(process)
        if was_held:
            break
    assert was_held and dumping.returncode == -signal.Signals[killer]


def test_output_that_fails_or_blocks_does_not_hold_the_process(service):
    process = service("tasks")
    command = [LAUNCHER, "dump", "--all", "--hold", "-p", str(process.pid)]
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert result.stderr == b"vmglass: cannot write the output: No space left on device\n"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as blocked:
        assert blocked.stdout.readline().startswith(b"Signature")
        assert_runs(process)
        blocked.stdout.close()
        assert blocked.stderr.read() == b"" and blocked.wait() == -signal.SIGPIPE


def test_no_signal_is_lost(service):
    process = service("counting")
    loop = f'while "{LAUNCHER}" dump -p {process.pid} >/dev/null 2>&1; do :; done'
    with subprocess.Popen(["sh", "-c", loop]) as dumping:
        for _ in range(3000):
            process.send_signal(signal.SIGUSR1)
            process.stdin.write(b"echo\n")
            process.stdin.flush()
            assert sorted(process.stdout.readline()[:3] for _ in range(2)) == [b"ech", b"got"]
        assert dumping.poll() is None
        dumping.kill()


def test_a_stopped_process_stays_stopped(service):
    process = service("serve")
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    assert names(engines(report("-p", process.pid))[0]["frames"])[0] == "serve"
    process.stdin.close()
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.3)
    assert status_of(process.pid, "State") == "T"


def test_a_process_whose_main_thread_has_ended(service):
    document = json.loads(dump("--json", "-p", service("orphaned").pid).stdout)
    (serving,) = (engine for engine in engines(document) if engine["thread"])
    assert names(serving["frames"])[0] == "serve" and len(document["threads"]) == 1


def test_a_process_in_a_container(service, tmp_path):
    """Its IDs, its executable and its source are not those that we see."""
    source = Path(__file__).parent / "programs" / "service.py"
    (tmp_path / "source").write_text(source.read_text().replace("sys.stdin:", "sys.stdin:  # own"))
    os.utime(tmp_path / "source", (0, 0))
    inside = f"mount --bind {tmp_path}/source {source}; mount -t tmpfs none {tmp_path}; "
    inside += f'cp "$0" {tmp_path}/python; exec {tmp_path}/python "$@"'
    outer = service("threads", "unshare", "-rmpf", "--kill-child", "sh", "-c", inside)
    (python,) = report("--children", "-p", outer.pid)["children"]
    assert not Path(python["executable"]).exists()
    assert [engine["thread"] for engine in engines(python)] == list(range(1, 23))
    assert engines(python)[0]["frames"][0]["source"] == "for line in sys.stdin:  # own"


def test_an_executable_that_was_replaced(service, tmp_path):
    python = Path(shutil.copy("/usr/bin/python3.11", tmp_path))
    pid = service("serve", python=python).pid
    python.unlink()
    shutil.copy("/bin/true", python)
    engine = engines(report("-p", pid))[0]
    assert names(engine["frames"]) == ["serve", "<module>"]
    assert "Py_RunMain" in names(engine["mixed_frames"])


def assert_refused(result, *phrases):
    assert (result.returncode, result.stdout) == (2, "")
    assert all(phrase in result.stderr for phrase in phrases), result.stderr


def test_a_refusal_says_why_and_what_to_do(service):
    process = service("threads")
    with Gdb("-p", process.pid) as gdb:
        assert_refused(dump("-p", process.pid), f"process {gdb.process.pid} is tracing", "Detach")
    # In a user namespace of its own, even root may not trace what is outside.
    refused = run("unshare", "-U", BUILD / "bin/vmglass", "dump", "-p", process.pid, check=False)
    assert_refused(refused, "Permission denied", "sudo")
    assert_runs(process)
    process.kill()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert_refused(dump("-p", process.pid), "has ended")
    process.wait()
    assert_refused(dump("-p", process.pid), "there is no process")
