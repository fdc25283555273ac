"""vm tasks, against coroutine.status and debug.getinfo."""

import json
import re

import pytest
from lua.harness import LUA, at_clock
from support import LAUNCHER, run

STATUS = {"not started": "suspended", "dead, by an error": "dead"}


@pytest.fixture(scope="module")
def gdb():
    with at_clock(LUA, "crowd.lua") as session:
        yield session


def lines(task):
    return ",".join(str(frame["line"]) for frame in task["frames"] if frame["line"])


def test_every_unfinished_coroutine_has_its_status_and_lines(gdb):
    oracle = {at: rest for at, *rest in re.findall(r"oracle (\S+) (\w+) (\S*)", gdb.output)}
    document = gdb.json("vm tasks")
    *coroutines, main = document["tasks"]
    found = {t["address"]: [STATUS.get(t["state"], t["state"]), lines(t)] for t in coroutines}
    (running,) = (task for task in coroutines if task["state"] == "running")
    (outer,) = (task for task in coroutines if task["state"] == "normal")
    (returned,) = oracle.keys() - found.keys()
    assert oracle.pop(returned) == ["dead", ""]
    assert found.pop(running["address"]) == ["running", "30"]
    assert found == {at: facts for at, facts in oracle.items() if facts[0] != "running"}
    assert [wait["owner"]["name"] for wait in main["awaits"]] == [outer["name"]]
    assert [wait["owner"]["name"] for wait in outer["awaits"]] == [running["name"]]
    assert (running["running_on"], document["deadlocks"], document["problems"]) == (0, [], [])


def test_the_odd_one_stands_out_and_can_be_selected(gdb):
    text = gdb("vm tasks")
    assert "306 tasks, in 7 groups" in text and "\n300 tasks (suspended): " in text
    assert len(text.splitlines()) < 50
    tasks = gdb.json("vm tasks")["tasks"]
    (odd,) = (task for task in tasks if lines(task) == "8,14")
    assert f'Task {odd["index"]} "{odd["name"]}" (suspended)' in text
    gdb(f"vm task {odd['name']}", "vm frame 1")
    assert gdb("vm print ticket") == "42\n"
    (new,) = (task for task in tasks if task["state"] == "not started")
    assert "has no frames" in gdb(f"vm task {new['index']}")
    assert "There is no task 306" in gdb("vm task 306")
    assert gdb("vm print ticket") == "42\n"


def test_a_dump_of_the_core_has_the_same_tasks(gdb, tmp_path):
    core = gdb.core(tmp_path / "core")
    (runtime,) = json.loads(run(LAUNCHER, "dump", "--tasks", "--json", core).stdout)["runtimes"]
    dumped, live = (
        [(task["name"], task["state"], task["awaits"], lines(task)) for task in found["tasks"]]
        for found in (runtime, gdb.json("vm tasks"))
    )
    assert dumped == live
