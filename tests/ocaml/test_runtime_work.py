"""No instruction of the runtime's own work makes a healthy program look damaged."""

import json
import re
from pathlib import Path

import pytest
from ocaml.oracle import THREADS
from support.debugger import Gdb

STEPPER = Path(__file__).parent / "programs" / "stepper.py"
HELD = re.compile(
    r"<?(0x\w+: )?being (collected|compacted)>|\"h+\"|<fun Runtime.*|\[(\d); \3; \3\]"
)
CODE = re.compile(r".*\+\d+")


def reach(*places):
    return [command for place in places for command in (f"tbreak {place}", "continue")]


STRETCHES = {
    "a minor collection": (reach("caml_empty_minor_heap", "caml_oldify_mopup"), 60, 7),
    "a compaction": (reach("caml_compact_heap", "caml_fl_reset_and_switch_policy"), 30, 5),
    "a new minor heap": ([*reach("caml_set_minor_heap_size", "caml_stat_free"), "finish"], 20, 1),
    "a new thread": ([*reach("caml_thread_new", *["caml_alloc_small"] * 2), "finish"], 40, 1),
    "after a thread's end": (
        reach("caml_memprof_delete_th_ctx", "pthread_getspecific thread 1"),
        40,
        1,
    ),
}


@pytest.mark.parametrize("stretch", STRETCHES)
def test_no_alarm_and_no_wrong_value(build, stretch, tmp_path):
    commands, steps, stride = STRETCHES[stretch]
    with Gdb(build("runtime.ml", *THREADS)) as gdb:
        gdb("tbreak stopped", "run", *commands, "set scheduler-locking step", f"source {STEPPER}")
        gdb(f"python step_with_checks({steps}, '{tmp_path}/log', {stride})")
    stops = json.loads((tmp_path / "log").read_text())
    assert len(stops) == steps
    for stop in stops:
        assert stop["problems"] == [], stop["at"]
        assert len(stop["engines"]) in (2, 3), stop["at"]
        held = [value for value in stop["values"] if not CODE.fullmatch(value)]
        assert len(held) >= 6 and all(map(HELD.fullmatch, held)), stop
