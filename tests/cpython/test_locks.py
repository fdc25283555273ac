"""Who waits for whom among threads, in a program that is built to be stuck in known ways."""

import json
import os
import subprocess
import time

import pytest
from cpython.harness import NO_DEBUG_INFO, PROGRAMS, PYTHON
from cpython.versions import IS_FREE_THREADED
from support.cores import dump, report
from support.debugger import Gdb

DUMPS = int(os.environ.get("DUMPS", 10))
# The kind, the object, the owner, and whether it has a timeout.
WAITS = {
    "ab": ("threading.RLock", "second", "ba", False),
    "ba": ("threading.RLock", "first", "ab", False),
    "joined": ("threading.RLock", "third", "joiner", False),
    "joiner": ("join", None, "joined", False),
    "in C": ("mutex", "gate", "MainThread", False),
    "timed": ("threading.RLock", "first", "ab", True),
    "plain": ("threading.Lock", "plain", None, False),
    "event": ("threading.Event", "event", None, False),
    "queue": ("queue.Queue", "items", None, False),
    "loop": ("threading.RLock", "first", "ab", False),
    "simple": ("queue.SimpleQueue", "simple", None, False),
    "barrier": ("threading.Barrier", "barrier", None, False),
    "printer": ("threading.Lock", "plain", None, False),
    "second printer": ("io.BufferedWriter", "output", "printer", False),
    "shared": ("multiprocessing.SemLock", None, None, False),
    "importer": ("join", None, "second importer", False),
    "second importer": ("import lock", None, "importer", False),
    "submitter": ("concurrent.futures.Future", None, "pool_0", False),
    "pool_0": ("threading.RLock", "fourth", "submitter", False),
    "client": ("concurrent.futures.Future", None, "server", False),
}
CYCLES = [
    ["ab", "ba"],
    ["importer", "second importer"],
    ["joined", "joiner"],
    ["pool_0", "submitter"],
    ["ring-0", "ring-1"],
]


class Stuck(subprocess.Popen):
    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        super().__init__([PYTHON, "-B", PROGRAMS / "blocked.py"], text=True, **pipes)
        self.names = json.loads(self.stdout.readline())

    def waits(self, document):
        return {
            wait["waiter"]["name"]: (
                wait["kind"],
                self.names.get(wait["object"]),
                wait["owner"] and wait["owner"]["name"],
                wait["timed"],
            )
            for wait in document["waits"]
        }

    def settled(self, expected):
        """The first dump in which the threads have got that far."""
        deadline = time.monotonic() + 20
        while True:
            (runtime,) = json.loads(dump("--json", "--tasks", "-p", self.pid).stdout)["runtimes"]
            if self.waits(runtime) == expected or time.monotonic() > deadline:
                assert self.waits(runtime) == expected
                return runtime
            time.sleep(0.1)

    def tell(self, line):
        print(line, file=self.stdin, flush=True)


@pytest.fixture
def stuck():
    with Stuck() as process:
        try:
            process.settled(WAITS)
            yield process
        finally:
            process.kill()


def cycles(document):
    found = [[wait["waiter"]["name"] for wait in each["cycle"]] for each in document["deadlocks"]]
    return sorted(map(sorted, found))


def test_each_wait_and_deadlock_in_gdb_in_a_dump_and_in_a_core(stuck, tmp_path):
    text = dump("-p", stuck.pid)
    assert text.returncode == 0 and text.stdout.count("\nDeadlock, in a cycle of 2:\n") == 5
    (runtime,) = report("--tasks", "-p", stuck.pid)["runtimes"]
    with Gdb(*NO_DEBUG_INFO, "-p", stuck.pid) as gdb:
        documents = [runtime, gdb.json("vm tasks"), gdb.json("vm engines")]
        listed = gdb("set width 0", "vm engines")
        core = gdb.core(tmp_path / "core")
    with Gdb(*NO_DEBUG_INFO, PYTHON, core) as gdb:
        documents += [gdb.json("vm engines"), report(PYTHON, core)["runtimes"][0]]
    for document in documents:
        assert (stuck.waits(document), cycles(document)) == (WAITS, CYCLES)
    assert '"joiner" waits for engine 3 "joined" (join)\n' in listed
    assert ", whose owner is not recorded\n" in listed
    task, *_ = runtime["tasks"]
    assert (task["name"], task["state"]) == ("blocker", "running")
    assert [wait["owner"]["name"] for wait in task["awaits"]] == ["ab"]
    assert [frame["procedure"] for frame in task["frames"]] == ["call_acquire", "block_the_loop"]


def test_a_program_that_cannot_exit_waits_for_its_thread(stuck):
    stuck.tell("exit")
    expected = {**WAITS, "MainThread": ("join", None, "event", False)}
    del expected["second printer"]  # its file is no longer sys.stdout
    stuck.settled(expected)


def test_a_thread_with_no_frames_waits_to_flush(stuck):
    stuck.tell("flush")
    stuck.settled({**WAITS, "MainThread": WAITS["second printer"]})


def test_a_mutex_against_the_gil(stuck):
    stuck.tell("hang")
    expected = {**WAITS, "MainThread": ("mutex", "mutex", "in C", False)}
    expected["in C"] = ("the GIL", None, "MainThread", False)
    if IS_FREE_THREADED:
        del expected["in C"]
        expected["MainThread"] = ("mutex", "mutex", None, False)
    runtime = stuck.settled(expected)
    holders = [lock["holder"]["name"] for lock in runtime["runtime_locks"]]
    assert holders == ["MainThread"] * (not IS_FREE_THREADED)
    assert cycles(runtime) == [["MainThread", "in C"]] * (not IS_FREE_THREADED) + CYCLES


@pytest.mark.parametrize("options", [[], ["--tasks"]], ids=["read later", "read in a pause"])
def test_a_busy_program_has_no_deadlock_and_no_damage(options):
    with subprocess.Popen(
        [PYTHON, "-B", PROGRAMS / "task_churn.py"], stdout=subprocess.PIPE
    ) as target:
        try:
            assert target.stdout.readline() == b"ready\n"
            reports = [report(*options, "-p", target.pid) for _ in range(DUMPS)]
        finally:
            target.kill()
    runtimes = [each["runtimes"][0] for each in reports]
    assert [each["problems"] for each in reports] == [[]] * DUMPS
    assert [each["deadlocks"] for each in runtimes] == [[]] * DUMPS
    assert any(each["waits"] for each in runtimes)
    assert "some memory was read after" not in str([each["notes"] for each in reports])
