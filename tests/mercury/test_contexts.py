"""Engines on threads, suspended contexts and generators, live and from a core."""

import pytest
from mercury_runtime import RUNTIME
from mercury_session import (
    DEPTH,
    WIDTH,
    assert_calls_are,
    assert_choices_match,
    assert_registers_match,
    calls_of,
    expected_calls,
    sound,
    stopped,
)
from support.debugger import Gdb

SAVED_REGISTERS = ("sp", "curfr", "maxfr")
WORKER_CALLS = expected_calls(DEPTH // 2, WIDTH // 2, "walk.worker/0-0")


def live_and_core(gdb, program, directory):
    yield gdb
    with Gdb(program, gdb.core(directory / "core")) as core:
        yield core
    (directory / "core").unlink()


def select(gdb, **fields):
    engines = sound(gdb, "vm engines")["engines"]
    (engine,) = [e for e in engines if all(e[key] == value for key, value in fields.items())]
    gdb(f"vm engine {engine['index']}")


def test_a_context_in_the_run_queue(driver, tmp_path):
    with stopped(driver, tmp_path, "queue") as live:
        main, worker = live.report(0), live.report(1)
        for gdb in live_and_core(live, driver, tmp_path):
            assert len(sound(gdb, "vm engines")["engines"]) == 2
            assert_choices_match(gdb, worker)
            assert_calls_are(calls_of(gdb), WORKER_CALLS)
            assert "init_thread" in gdb(f"vm where {main.registers['sp']:#x}")
            select(gdb, state="runnable")
            assert_registers_match(gdb, main, SAVED_REGISTERS)
            assert_choices_match(gdb, main)
            assert_calls_are(calls_of(gdb), expected_calls())


@pytest.mark.grade(RUNTIME.has("gc") and not RUNTIME.has("mmos"))
def test_a_context_that_waits_on_no_list(driver, tmp_path):
    kind = "future" if RUNTIME.has("par") else "semaphore"
    with stopped(driver, tmp_path, "wait") as live:
        for gdb in live_and_core(live, driver, tmp_path):
            main, worker = sound(gdb, "vm tasks")["tasks"]
            assert (main["state"], worker["state"]) == (f"waiting for a {kind}", "running")
            (wait,) = main["awaits"]
            assert wait["kind"] == kind
            assert kind != "future" or wait["object"] == gdb("output/x (long) awaited")
            gdb("vm task 0")
            assert_choices_match(gdb, live.report(0))
            assert_calls_are(calls_of(gdb)[1:], expected_calls())


@pytest.mark.grade(RUNTIME.has("par"))
@pytest.mark.parametrize("program", ["driver", "stripped"])
def test_each_thread_selects_its_engine(program, request, tmp_path):
    path = request.getfixturevalue(program)
    with stopped(path, tmp_path, "threads", engines=2) as live:
        main, worker = live.report(0), live.report(1)
        for gdb in live_and_core(live, path, tmp_path):
            engines = sound(gdb, "vm engines")["engines"]
            assert [engine["state"] for engine in engines] == ["running", "idle", "running"]
            for engine, report in ((engines[2], worker), (engines[0], main)):
                gdb(f"thread {engine['thread']}")
                assert_registers_match(gdb, report)
                assert_choices_match(gdb, report)
            select(gdb, state="idle")
            assert sound(gdb, "vm bt")["frames"] == []
            assert sound(gdb, "vm choices")["choices"] == []


@pytest.mark.grade(RUNTIME.has("par"))
def test_all_engines_in_one_backtrace(driver, tmp_path):
    with stopped(driver, tmp_path, "threads", engines=2) as gdb:
        listing = gdb("vm bt -engines")
        assert listing.index("walk.main/2-0") < listing.index("walk.worker/0-0")
        gdb("vm engine 2")
        assert_calls_are(calls_of(gdb), WORKER_CALLS)
        sound(gdb, "vm check")


@pytest.mark.grade(RUNTIME.has("mmos"))
def test_generator_contexts(driver, tmp_path):
    with stopped(driver, tmp_path, "generators", 8, 8) as live:
        main, outer, inner = map(live.report, range(3))
        for gdb in live_and_core(live, driver, tmp_path):
            assert len(sound(gdb, "vm engines")["engines"]) == 3
            assert_choices_match(gdb, inner)
            for state, report in (("waiting for answers", main), ("generator", outer)):
                select(gdb, state=state)
                # Each has since pushed the frame of a consumer.
                choices = sound(gdb, "vm choices -all")["choices"]
                assert choices[0]["procedure"].startswith("table_builtin.table_mmos_consume")
                addresses = [int(c["address"], 16) for c in choices[1:] if c["layout"] != "base"]
                assert addresses == [frame["address"] for frame in report.nondet]
            assert "for walk.worker/0" in gdb("vm engines")
