"""Stops at which Caml_state is stale, or the heap is not to be trusted."""

import shutil
from pathlib import Path

import pytest
from ocaml.oracle import ENTRY, UNKNOWN, callstacks, messages, procedures, rows, values
from support import run
from support.debugger import Gdb

OUTERMOST = ["Stops", "caml_program", ENTRY]


@pytest.fixture(params=["as built", "stripped"])
def gdb(request, build, stripped):
    program = build("stops.ml")
    with Gdb(program if request.param == "as built" else stripped(program)) as session:
        yield session


def backtrace(gdb):
    document = gdb.json("vm bt -full -all")
    assert document["problems"] == []
    assert gdb.json("vm check")["problems"] == []
    return document


def test_a_noalloc_call_is_not_taken_for_the_last_recorded_one(gdb):
    gdb("break stopped", "run noalloc", "continue")
    document = backtrace(gdb)
    assert procedures(document) == ["Stops.quiet", "Stops.noalloc", *OUTERMOST]
    assert "noalloc" in document["frames"][0]["note"]
    registers = {slot["name"]: slot["value"] for slot in gdb.json("vm regs")["registers"]}
    assert "stale" in registers["bottom_of_stack"]


def test_in_the_collector_called_from_inside_a_try(gdb):
    gdb("break caml_garbage_collection", "run collect")
    document = backtrace(gdb)
    assert procedures(document) == ["Stops.pair", "Stops.collect", *OUTERMOST]
    assert values(document["frames"][0]) == {"r12": '"yyy"', "rbx": "41"}
    assert "Stops.collect" in gdb("bt") and "main" in procedures(gdb.json("vm bt -mixed"))


def test_a_block_that_the_collector_is_moving_is_not_shown(gdb):
    gdb("break caml_garbage_collection", "run collect", "break caml_oldify_mopup", "continue")
    held = values(backtrace(gdb)["frames"][0])
    assert "being collected" in held["r12"] and held["rbx"] == "41"


def test_slots_are_not_shown_during_compaction(gdb):
    gdb("break caml_compact_heap", "run compact", "break caml_invert_root", "continue")
    frame = backtrace(gdb)["frames"][0]
    assert frame["procedure"] == "Stops.compact"
    assert ["being compacted" in value for value in values(frame).values()] == [True]


def test_in_an_ocaml_signal_handler(gdb):
    (expected,) = callstacks(gdb("break stopped", "run signal"))
    document = backtrace(gdb)
    assert rows(document) == expected
    assert procedures(document)[1:3] == [ENTRY, "Stops.signalled"]
    assert '"held"' in values(document["frames"][2]).values()


def test_a_wild_pointer_live_from_a_core_and_from_the_c_handler(gdb, tmp_path):
    assert "SIGSEGV" in gdb("run wild")
    at_fault = backtrace(gdb)
    assert procedures(at_fault) == ["Stops.wild", *OUTERMOST]
    core = gdb.core(tmp_path / "core")
    gdb("break sigaction", "continue")
    assert "signal handler called" in gdb("bt -no-filters")
    assert backtrace(gdb)["frames"] == at_fault["frames"]
    gdb("kill", f"core-file {core}")
    assert backtrace(gdb)["frames"] == at_fault["frames"]


def test_an_index_out_of_bounds_inside_a_try(gdb):
    gdb("break caml_array_bound_error", "run bounds")
    assert procedures(backtrace(gdb)) == ["Stops.bounds", *OUTERMOST]
    assert "main" in procedures(gdb.json("vm bt -mixed"))


def test_a_stack_overflow(gdb):
    gdb("set exec-wrapper prlimit --stack=262144")
    assert "SIGSEGV" in gdb("run overflow")
    depth = int(gdb("output $rax >> 1"))
    names = procedures(gdb.json("vm bt -all"))
    assert names[-4:] == ["Stops.overflow", *OUTERMOST]
    assert set(names[:-4]) == {"Stops.endless"} and len(names) - 4 in (depth, depth + 1)
    assert procedures(gdb.json("vm choices"), "choices") == ["Stops.overflow", ENTRY]
    gdb("break *caml_raise_exception", "continue")  # on the signal handler's own stack
    assert procedures(gdb.json("vm bt -all")) == names


def test_a_noalloc_function_that_calls_back_is_reported(gdb):
    gdb("break stopped", "run lie")
    document = gdb.json("vm bt")
    assert procedures(document) == ["Stops.(fun)", ENTRY]
    assert "noalloc" in messages(document)


def test_before_any_ocaml_code(gdb):
    gdb("break caml_startup_common", "break *caml_start_program", "run noalloc")
    for _ in range(2):
        assert gdb.json("vm bt")["frames"] == []
        gdb("continue")


def test_next_still_steps_over_a_collection(build):
    with Gdb(build("stops.ml")) as gdb:
        gdb("break probe_request_collection", "run allocate", "finish")
        for _ in range(2):
            assert "caml_call_gc" not in gdb("next", "info symbol $pc")
        assert int(gdb("output Caml_state->stat_minor_collections")) == 1


def test_the_walker_in_the_target_agrees_inside_ocaml_code(gdb):
    gdb("run wild")
    outside = backtrace(gdb)
    gdb("set vm helpers target")
    assert backtrace(gdb) == outside


@pytest.mark.parametrize("fault, newest", [("wild", "Stops.wild"), ("overflow", "Stops.endless")])
def test_a_crash_dump_starts_at_the_fault(build, fault, newest):
    dump = run("prlimit", "--stack=262144", build("stops.ml"), f"{fault}-dump", check=False).stderr
    frames = dump.partition("-- backtrace\n")[2].partition("\n--")[0]
    assert frames.split()[:2] == ["#0", newest]
    assert "caml_program" in frames and "guess" not in frames


def test_loading_a_plugin_and_a_fault_in_it(build, tmp_path):
    shutil.copy(Path(__file__).parent / "programs" / "plugin.ml", tmp_path)
    run("ocamlopt", "-g", "-shared", "plugin.ml", "-o", "plugin.cmxs", cwd=tmp_path)
    with Gdb(build("host.ml", "dynlink.cmxa")) as gdb:
        gdb("tbreak caml_register_frametable", f"run {tmp_path / 'plugin.cmxs'}")
        loading = backtrace(gdb)
        assert procedures(loading) == [UNKNOWN] and "Dynlink" in loading["notes"][0]
        gdb("continue")
        names = procedures(backtrace(gdb))
        assert names[:3] == ["Plugin.wild", "Plugin", ENTRY] and "Host" in names
        assert procedures(gdb.json("vm choices"), "choices")[0] == "Plugin.wild"


@pytest.mark.parametrize("variant", ["d", "_pic"])
def test_other_builds_of_the_runtime(build, variant):
    with Gdb(build("stops.ml", "-runtime-variant", variant)) as gdb:
        (expected,) = callstacks(gdb("break stopped", "run signal"))
        assert rows(backtrace(gdb)) == expected
