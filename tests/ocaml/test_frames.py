"""Frames, handlers and labels at a stop in C, against Printexc.get_callstack."""

import pytest
from ocaml.oracle import ENTRY, callstacks, procedures, rows, values
from support import run
from support.debugger import Gdb

SOURCE = "données/café.ml"
HANDLERS = ["Café.guarded", "Café.guarded", ENTRY, ENTRY, "Café.main", ENTRY]


@pytest.fixture(scope="module")
def program(build):
    return build("calls.ml", name=SOURCE)


@pytest.fixture(scope="module")
def stop(program):
    with Gdb(program, cwd=program.parent) as gdb:
        (expected,) = callstacks(gdb("break stopped", "run"))
        yield gdb, expected


def test_frames_are_those_of_printexc(stop):
    gdb, expected = stop
    assert expected[0].startswith(f"inlined|Café.innermost|{SOURCE}|5|")
    assert rows(gdb.json("vm bt -all")) == expected


@pytest.mark.parametrize("strip", [False, True])
def test_live_and_from_a_core(program, stripped, strip, tmp_path):
    program = stripped(program) if strip else program
    with Gdb(program) as gdb:
        (expected,) = callstacks(gdb("break stopped", "run"))
        live = gdb.json("vm bt -full -all"), gdb.json("vm choices")
        core = gdb.core(tmp_path / "core")
    assert rows(live[0]) == expected
    assert procedures(live[1], "choices") == HANDLERS
    with Gdb(program, core) as gdb:
        assert (gdb.json("vm bt -full -all"), gdb.json("vm choices")) == live


def test_each_entry_from_c_is_a_transition(stop):
    names = procedures(stop[0].json("vm bt -all"))
    assert [names[at - 1] for at, name in enumerate(names) if name == ENTRY] == [
        "Café.bounce'",
        "Café.bounce'",
        "caml_program",
    ]


def test_mixed_backtrace_puts_c_between_the_right_frames(stop):
    gdb, _ = stop
    mixed = procedures(gdb.json("vm bt -mixed -all"))
    own = procedures(gdb.json("vm bt -all"))
    assert [name for name in mixed if name in own] == own
    landmarks = ("probe_stop", "probe_call_back", "Café.bounce'", "Café.leaf", "main")
    assert [name for name in mixed if name in landmarks] == [
        "probe_stop",
        "Café.leaf",
        *["Café.bounce'", "probe_call_back"] * 2,
        "Café.bounce'",
        "main",
    ]
    assert not any(name.startswith("camlCaf") for name in mixed)


def test_plain_bt_shows_inlined_frames_in_order(stop):
    printed = stop[0]("bt")
    order = ["probe_stop", "Café.innermost", "Café.middle", "Café.leaf", "probe_call_back"]
    places = [printed.index(name) for name in [*order, "Café.main"]]
    assert places == sorted(places)


def test_a_live_slot_is_at_the_place_shown(stop):
    gdb, _ = stop
    leaf = gdb.json("vm bt -full -all")["frames"][2]
    (label,) = [slot for slot in leaf["slots"] if slot["value"] == '"naïve"']
    address = int(leaf["address"], 16) + int(label["place"].removeprefix("sp+"))
    assert label["word"] in gdb(f"print/x *(long *) {address}")
    assert '= "naïve"' in gdb(f"print *(value *) {address}")


def test_backtrace_from_each_handler(stop):
    gdb, _ = stop
    whole = procedures(gdb.json("vm bt -all"))
    entries = [at for at, name in enumerate(whole) if name == ENTRY]
    guarded, main = whole.index("Café.guarded"), whole.index("Café.main")
    starts = [guarded, guarded, entries[0], entries[1], main, entries[2]]
    for choice, start in zip(gdb.json("vm choices")["choices"], starts, strict=True):
        resumed = gdb.json(f"vm bt -full -all -choice {choice['index']}")
        assert procedures(resumed) == whole[start:]
        assert values(resumed["frames"][0]) == {}


def test_a_raise_goes_to_the_first_choice(build):
    with Gdb(build("steps.ml")) as gdb:
        gdb("break *caml_raise_exn", "run")
        assert procedures(gdb.json("vm bt"))[:2] == ["Steps.thrower", "Steps.reraiser"]
        choice = gdb.json("vm choices")["choices"][0]
        gdb("stepi 5")
        assert choice["pc"] in gdb("print/x $pc")
        assert gdb.json("vm bt")["frames"][0]["procedure"] == choice["procedure"]


def test_check_counts_everything(stop):
    gdb, _ = stop
    checked = gdb.json("vm check")
    assert checked["problems"] == []
    assert checked["checked"]["choices"] == len(HANDLERS)
    assert checked["checked"]["frames"] == len(gdb.json("vm bt -all")["frames"])


def test_zones_and_registers_are_the_runtime_s(program):
    with Gdb(program, env={"OCAMLRUNPARAM": "s=8k"}) as gdb:
        gdb("break stopped", "run")
        zones, major = gdb("vm zones"), gdb("output Caml_state->stat_heap_wsz")
        young = gdb.json("vm regs")["registers"][0]
        assert young["word"] in gdb("print/x Caml_state->young_ptr")
        used = gdb("output Caml_state->young_alloc_end - Caml_state->young_ptr")
        assert young["value"] == f"minor-{used}"
    assert f"{used} of 8192 words" in zones and f"of {major} words" in zones


@pytest.mark.parametrize(
    "name, symbol",
    [
        ("Café.leaf", "__leaf_"),
        ("Café.Inner.(+!)", "__$2b$21_"),
        ("Café.bounce'", "__bounce$27_"),
        ("Café.runner#run", "__fun_"),
        ("Stdlib__List.map", "camlStdlib__List__map_"),
        ("Café", "__entry"),
    ],
)
def test_labels_are_typed_as_printexc_shows_them(stop, name, symbol):
    gdb, _ = stop
    (label,) = gdb.json(f"vm label {name}")["labels"]
    assert label["name"] == name
    assert symbol in gdb(f"info symbol {label['address']}")
    assert gdb.json(f"vm label {label['address']}")["labels"][0]["name"] == name


@pytest.mark.parametrize("command", ["bt -full -all", "choices", "regs"])
def test_the_walker_in_the_target_agrees(program, command):
    with Gdb(program) as gdb:
        gdb("break stopped", "run")
        outside = gdb.json(f"vm {command}")
        gdb("set vm helpers target")
        assert gdb.json(f"vm {command}") == outside


def test_dump_on_request(stop):
    printed = stop[0]("call (int) vmg_dump(1)")
    assert "= 0" in printed
    assert "Café.innermost" in printed and f"{SOURCE}:5" in printed


def test_dump_on_a_crash(build):
    result = run(build("stops.ml"), "crash", check=False)
    (expected,) = callstacks(result.stdout)
    assert result.returncode < 0
    for row in expected[:2]:
        _, name, file, line, _ = row.split("|")
        assert name in result.stderr and f"{file}:{line}" in result.stderr


def test_without_g_a_failed_bounds_check_in_a_try_has_its_callers(build):
    with Gdb(build("stops.ml", debug=False)) as gdb:
        (expected,) = callstacks(gdb("break stopped", "run signal"))
        assert rows(gdb.json("vm bt -all")) == expected
        gdb("break caml_array_bound_error", "run bounds")
        document = gdb.json("vm bt")
    newest, *older = document["frames"]
    assert (newest["procedure"], newest["line"]) == ("Stops.bounds", None)
    assert procedures(document)[1:] == ["Stops", "caml_program", ENTRY]
    assert document["problems"] == [] and not any(frame["guess"] for frame in older)


def test_a_deep_stack(build):
    with Gdb(build("stops.ml")) as gdb:
        (expected,) = callstacks(gdb("break stopped", "run deep"))
        assert len(expected) > 20000
        assert rows(gdb.json("vm bt -all")) == expected
        assert len(gdb("vm bt").splitlines()) < 30


def test_the_first_frames_of_a_deep_stack_unwind_few_c_frames(build):
    count = "unwound.add(int(frame.read_register('sp')))"
    with Gdb(build("stops.ml")) as gdb:
        gdb("break stopped", "run deep", "python import gdb.unwinder; unwound = set()")
        gdb(f"python methods = {{'__call__': lambda _, frame: {count}}}")
        gdb("python counter = type('Counter', (gdb.unwinder.Unwinder,), methods)('counter')")
        gdb("python gdb.unwinder.register_unwinder(None, counter)")
        assert procedures(gdb.json("vm bt 5")) == ["Stops.deep"] * 5
        assert 3 <= int(gdb("python print(len(unwound))")) <= 4  # stopped, probe_stop, deep
