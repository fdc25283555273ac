"""Threads, subinterpreters and suspended generators."""

import re

import pytest

from cpython.harness import FUNCTION, PROGRAMS, Python
from cpython.harness import expected_sites, frames, poke, site, sites, slot_named, variables
from cpython.versions import IS_FREE_THREADED, MINOR

BLOCKED = "detached" if IS_FREE_THREADED else "without the GIL"


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("threads"), PROGRAMS / "threads.py") as gdb:
        yield gdb


@pytest.fixture(scope="module", params=["live", "core"])
def gdb(request, live):
    if request.param == "live":
        yield live
    else:
        with live.open_core() as core:
            yield core


def engines(gdb):
    document = gdb.json("vm engines -all")
    assert document["problems"] == []
    return document["engines"]


def test_each_thread_has_its_own_stack(gdb, live):
    expected = live.oracle()["threads"]
    numbers = {
        lwp: number for number, lwp in re.findall(r"(\d+) +\w.*LWP (\d+)", gdb("info threads"))
    }
    assert len(expected) == 4 and set(numbers) == set(expected)
    for lwp, thread in expected.items():
        gdb(f"thread {numbers[lwp]}")
        assert sites(gdb) == expected_sites(thread["frames"])


def test_threads_are_listed_oldest_first_with_their_names(gdb):
    threads = [engine for engine in engines(gdb) if not engine["context"]]
    assert [each["name"] for each in threads] == ["MainThread", "wörker 1", "wörker 2", "stopper"]
    # raise_signal releases the GIL.
    assert {each["state"] for each in threads} == {BLOCKED}


def test_suspended_generators_show_what_they_await(gdb, live):
    oracle = live.oracle()
    contexts = {engine["context"]: engine for engine in engines(gdb)}
    assert oracle["finished"] not in contexts
    states = [contexts[address]["state"] for address in oracle["contexts"]]
    kinds = ["generator", "coroutine", "async generator"]
    assert states == ["new generator"] + [f"suspended {kind}" for kind in kinds]
    for address, expected in oracle["contexts"].items():
        gdb(f"vm engine {contexts[address]['index']}")
        listed = frames(gdb, "-full")
        assert [site(frame) for frame in listed] == expected_sites(expected)
        for frame, described in zip(listed, expected):
            assert described["variables"].items() <= variables(frame).items()
        assert gdb.json("vm check")["problems"] == []


def test_a_borrowed_subinterpreter_belongs_to_the_thread_that_runs_it(tmp_path):
    with Python(tmp_path, PROGRAMS / "subinterpreter.py") as gdb:
        assert sites(gdb) == expected_sites(gdb.oracle()["frames"])
        listed = engines(gdb)
        # From 3.13 an interpreter that is not running has no thread state.
        idle = [("interpreter 2", "idle")] if MINOR < 13 else []
        states = [(each["name"], each["state"]) for each in listed[:-2]]
        assert states == [*idle, ("interpreter 1", BLOCKED)]
        gdb(f"vm engine {listed[-1]['index']}")
        assert sites(gdb)[0][0] == "borrow"
        gdb("thread 1")
        assert sites(gdb)[-1][:2] == ["<module>", str(PROGRAMS / "subinterpreter.py")]


def test_a_threads_states_come_innermost_first(tmp_path):
    with Python(tmp_path, PROGRAMS / "nested.py") as gdb:
        entered = {}
        for engine in engines(gdb):
            gdb(f"vm engine {engine['index']}")
            mixed = [frame["procedure"] for frame in frames(gdb, "-mixed")]
            (name,) = [each for each in mixed if (each or "").startswith("in_")]
            runner = mixed.index("_PyEval_EvalFrameDefault", mixed.index(name))
            calls_above = mixed[:runner].count("_PyEval_EvalFrameDefault")
            entered.setdefault(engine["thread"], []).append((name, calls_above))
        assert sorted(entered.values()) == [
            [("in_1", 1), ("in_2", 3), ("in_0", 5)],
            [("in_4", 1), ("in_3", 3), ("in_0", 5)],
        ]


def test_many_threads_keep_their_names(tmp_path):
    with Python(tmp_path, PROGRAMS / "crowd.py", 200, 300) as gdb:
        names = [engine["name"] for engine in engines(gdb)]
    assert names[:201] == ["MainThread"] + [f"worker {number}" for number in range(200)]
    assert names[201:] == ["sleep"] * 300


def test_a_collection_is_a_note(tmp_path):
    program = (
        "import gc, os\n"
        "class Mortal:\n    def __del__(self): os.abort()\n"
        "mortal = Mortal(); mortal.cycle = mortal; del mortal; gc.collect()"
    )
    with Python(tmp_path, "-c", program) as gdb:
        document = gdb.json("vm check")
        assert document["problems"] == [] and "collector is running" in document["notes"][0]
        assert gdb.json("vm bt")["notes"] == []  # the running engine needs no walk of the heap


def test_a_long_chain_of_awaits_is_listed_in_order_and_checked_once(tmp_path):
    length = 500
    with Python(tmp_path, PROGRAMS / "chain.py", length) as gdb:
        outermost = slot_named(gdb, "outermost")["word"]
        (index,) = [each["index"] for each in engines(gdb) if each["context"] == outermost]
        gdb(f"vm engine {index}")
        listed = frames(gdb, "-full")
        depths = [int(variables(frame)["depth"]) for frame in listed]
        assert depths == list(reversed(range(length)))
        # Each engine's innermost and outermost, and the thread's one frame.
        assert gdb.json("vm check")["checked"]["frames"] == 2 * length
        gdb("vm frame 200")
        poke(gdb, slot_named(gdb, FUNCTION)["address"], 0)
        (problem,) = gdb.json("vm check")["problems"]
        assert problem["message"].endswith(f"{FUNCTION} is not a function")
        assert problem["address"] == listed[200]["address"]
