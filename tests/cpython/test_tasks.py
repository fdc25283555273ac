"""vm tasks, against asyncio.all_tasks and each coroutine's own chain of awaits."""

import json
import os
from pathlib import Path

import pytest
from cpython.harness import NOTHING, PROGRAMS, Python, poke, variables
from support import run
from support.cores import dump, report

# What each task waits for: the kind, the object's or the owner's name, and its flags.
AWAITS = {
    "req-0": [("asyncio.Queue", "queue", "")],
    "req-199": [("asyncio.Lock", "lock", "lock")],
    "generators": [("asyncio.Event", "event", "")],
    "aclose": [("asyncio.Event", "event", "")],
    "anext": [("asyncio.Event", "event", "")],
    "delegate": [("future", "future", "")],
    "condition": [("asyncio.Condition", "condition", "")],
    "semaphore": [("asyncio.Semaphore", "semaphore", "")],
    "read": [("asyncio.StreamReader", "reader", "")],
    "drain": [("drain", "protocol", "")],
    "sleep": [("timer", None, "timed")],
    "await": [("await", "sleep", "")],
    "gather": [("gather", "req-0", ""), ("gather", "req-1", ""), ("future", "future", "")],
    "wait_for": [("wait_for", "sleep", "timed")],
    "wait": [("wait", "req-0", "timed"), ("wait", "sleep", "timed")],
    "either": [("wait", "either's mate", "any"), ("wait", "sleep", "any")],
    "shield": [("shield", "sleep", "")],
    "group": [("TaskGroup", "member-1", ""), ("TaskGroup", "member-2", "")],
    "timed": [("await", "timed's mate", "timed")],
    "pool": [("concurrent.futures.Future", "pool_0", "")],
    "queued": [("concurrent.futures.Future", None, "")],
    "woken": [],
}
STRIDE = int(os.environ.get("STRIDE", 61))  # instructions between two listings
RING = [["ring-1", "ring-2"], ["ring-2", "ring-3"], ["ring-3", "ring-1"]]


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("tasks"), PROGRAMS / "awaits.py", preload=NOTHING) as found:
        assert "SIGTRAP" in found.stop
        yield found


def stack(task):
    return [[frame["procedure"], frame["line"]] for frame in task["frames"]]


def cycles(document):
    return [
        sorted([wait["waiter"]["name"], wait["owner"]["name"]] for wait in deadlock["cycle"])
        for deadlock in document["deadlocks"]
    ]


def assert_agrees(document, oracle):
    tasks = {task["name"]: task for task in document["tasks"]}
    (running,) = (task for task in tasks.values() if task["state"] == "running")
    stacks = {task["address"]: stack(task) for task in document["tasks"]}
    assert [name for name, _ in stack(running)] == ["report", "main"]
    assert (running["name"][:5], running["running_on"]) == ("Task-", 0)
    assert {**stacks, running["address"]: stack(running)[1:]} == oracle["stacks"]
    states = [tasks[name]["state"] for name in ("woken", "new\x1b[2J é", "elsewhere", "abandoned")]
    assert states == ["ready", "not started", "waiting", "waiting"]
    names = {address: name for name, address in oracle["objects"].items()}
    for name, expected in AWAITS.items():
        found = [
            (
                wait["kind"],
                wait["owner"]["name"] if wait["owner"] else names.get(wait["object"]),
                " ".join(flag for flag in ("lock", "timed", "any") if wait[flag]),
            )
            for wait in tasks[name]["awaits"]
        ]
        assert found == expected, name
    assert cycles(document) == [RING]


def test_stock_python_live_and_from_its_core(gdb):
    document = gdb.json("vm tasks")
    assert (document["problems"], document["notes"]) == ([], [])
    assert_agrees(document, gdb.oracle())
    assert cycles(gdb.json("vm engines")) == [RING]
    core = gdb.core(gdb.folder / "core")
    assert_agrees(report("--tasks", gdb.python, core)["runtimes"][0], gdb.oracle())
    assert "== waits\n" in dump(gdb.python, core).stdout
    assert cycles(report(gdb.python, core)["runtimes"][0]) == [RING]


def test_prepared_python_with_tasks_written_in_python(tmp_path):
    with Python(tmp_path, PROGRAMS / "awaits.py", "python") as gdb:
        assert_agrees(gdb.json("vm tasks"), gdb.oracle())


def test_like_stacks_are_shown_once(gdb):
    text = gdb("set width 0", "vm tasks")
    lock = gdb.oracle()["objects"]["lock"]
    crowd = text.split("\n199 tasks (waiting): ")[1].splitlines()
    assert '"req-1", ' in crowd[0] and crowd[0].endswith('"req-5", ...')
    assert crowd[1] == f"  each waits for asyncio.Lock {lock}, whose owner is not recorded"
    assert text.count("Lock.acquire") == 1 and '"req-0" (waiting)\n' in text
    assert '"ring-1" (waiting, deadlocked)' in text.splitlines()[2]
    assert "Deadlock, in a cycle of 3:" in text and "\x1b" not in text
    assert gdb("vm tasks -all").count("Lock.acquire") == 199


def test_a_task_can_be_selected(gdb):
    assert '"req-7" (waiting)' in gdb("vm task req-7")
    gdb("vm up 2")
    assert variables(gdb.json("vm locals"))["key"] == "'key7'"
    assert gdb.json("vm print lock._loop")["value"] == gdb.oracle()["loops"][0]
    assert gdb.json('vm print objects["old loop"]')["value"] == gdb.oracle()["loops"][2]
    gdb("vm task generators")
    found = [frame["procedure"] for frame in gdb.json("vm bt")["frames"]]
    assert found == ["wait", "rows", "relayed", "consume"]
    assert "There is no task done." in gdb("vm task done")
    (running,) = (task for task in gdb.json("vm tasks")["tasks"] if task["state"] == "running")
    gdb(f"vm task {running['index']}")
    assert gdb.json("vm bt")["frames"][0]["procedure"] == "report"


def test_the_picture_has_the_deadlock_in_red_and_a_box_for_the_crowd(gdb):
    dot = gdb("vm graph -waits")
    red = [line for line in dot.splitlines() if "penwidth" in line]
    assert [sum(sign in line for line in red) for sign in ("->", "ring-")] == [3, 3]
    assert "and 198 more like it" in dot and "req-9" not in dot
    assert "req-9" in gdb("vm graph -waits -all")
    assert "<svg" in run("dot", "-Tsvg", input=dot).stdout


def test_a_damaged_task_is_reported_and_the_rest_are_listed(gdb):
    before = gdb.json("vm tasks")["tasks"]
    address = next(task["address"] for task in before if task["name"] == "req-3")
    coroutine = gdb.json("vm task req-3") and gdb.json("vm engine")["engines"][0]["context"]
    field = gdb(f"find /g {address}, +256, {coroutine}").split()[0]
    poke(gdb, field, 64)
    document = gdb.json("vm tasks")
    poke(gdb, field, coroutine)
    assert len(document["tasks"]) == len(before) - 1
    assert "cannot read an asyncio task" in document["problems"][0]["message"]


def test_a_coroutine_that_is_not_pythons_own_has_a_wait_and_no_frames(tmp_path):
    with Python(tmp_path, PROGRAMS / "foreign_coroutine.py", preload=NOTHING) as gdb:
        document = gdb.json("vm tasks")
        assert "has no frames that can be selected" in gdb("vm task old")
    _, new, old = document["tasks"]
    assert [new["state"], old["state"], new["frames"], old["frames"]] == [
        "pending",
        "waiting",
        [],
        [],
    ]
    assert [wait["kind"] for wait in old["awaits"]] == ["future"]
    assert document["notes"] == ["a task whose coroutine is not Python's own has no frames"]


def test_a_healthy_loop_is_never_called_damaged_or_deadlocked(tmp_path):
    with Python(tmp_path, PROGRAMS / "task_life.py", preload=NOTHING) as gdb:
        gdb(f"source {Path(__file__).parent / 'stepper.py'}", "set suppress-cli-notifications on")
        gdb(f"python follow_tasks('seen.json', {STRIDE})", timeout=3000)
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen["alarms"] == []
    assert {"not started", "running", "waiting", "ready"} <= set(seen["states"])
