"""At every instruction the frames are those of a shadow stack, or are said to be unknown."""

import json
import re
from collections import defaultdict
from pathlib import Path

import pytest
from ocaml.oracle import UNKNOWN, procedures
from support.debugger import Gdb

STEPPER = Path(__file__).parent / "programs" / "stepper.py"
OCAML_FUNCTION = re.compile(r"caml([A-Z]|_apply|_curry)")
ENTRY_RETURN = "caml_start_program"
MID_RAISE = "the frames cannot be known while an exception is between its raise and its handler"


@pytest.fixture(scope="module", params=["plain", "compact with backtraces"])
def stops(request, build, tmp_path_factory):
    plain = request.param == "plain"
    program = build("steps.ml") if plain else build("steps.ml", "-compact")
    log = tmp_path_factory.mktemp("steps") / "log.json"
    with Gdb(program, env={"OCAMLRUNPARAM": "b=0" if plain else "b"}) as gdb:
        gdb("rbreak ^camlSteps__exercise", "run", "continue", "delete")
        entry = gdb("info symbol $pc")
        assert " + " not in entry, entry
        outer = [int(frame["pc"], 16) for frame in gdb.json("vm bt")["frames"][1:]]
        printed = gdb(
            f"source {STEPPER}", f"python step_until('camlSteps__finish', '{log}')", timeout=600
        )
        assert log.exists(), printed[-2000:]
    return [{**stop, "outer": outer} for stop in json.loads(log.read_text())]


def where(stop):
    return f"{stop['function']}: {stop['instruction']}"


def expected_pcs(stop):
    newest = [stop["pc"]] if OCAML_FUNCTION.match(stop["function"]) else []
    callers = [
        call["pc"]
        for call in stop["calls"]
        if OCAML_FUNCTION.match(call["function"]) or call["function"] == ENTRY_RETURN
    ]
    return newest + callers + stop["outer"]


def is_raising(stop):
    """Whether this instruction is on the way from a raise to its handler."""
    active = [stop["function"]] + [call["function"] for call in stop["calls"]]
    instruction = " ".join(stop["instruction"].split())
    if stop["function"].startswith("camlSteps__quick"):
        return instruction.startswith(("pop", "jmp *%r11"))
    if stop["function"] == "caml_start_program":
        return instruction.startswith(("or ", "jmp"))
    return "caml_raise_exn" in active or "caml_raise_exception" in active


def test_frames_match_the_shadow_stack(stops):
    for stop in stops:
        frames = [frame for frame in stop["bt"]["frames"] if frame["kind"] != "inlined"]
        assert stop["bt"]["problems"] == stop["check"]["problems"] == [], where(stop)
        if stop["bt"]["notes"]:
            assert is_raising(stop), where(stop)
            assert stop["bt"]["notes"] == stop["check"]["notes"] == [MID_RAISE]
            assert procedures(stop["bt"]) == [UNKNOWN]
            assert stop["check"]["checked"]["frames"] == 0
            continue
        assert [int(frame["pc"], 16) for frame in frames] == expected_pcs(stop), where(stop)
        assert not any(frame["guess"] for frame in frames), where(stop)


def test_a_raise_is_known_until_it_moves_the_stack(stops):
    entries = [
        stop
        for before, stop in zip(stops, stops[1:])
        if stop["function"].startswith("caml_raise_ex") and before["instruction"][:4] == "call"
    ]
    assert {stop["function"] for stop in entries} == {"caml_raise_exn", "caml_raise_exception"}
    assert not any(stop["bt"]["notes"] for stop in entries)


def test_the_steps_cover_the_runtime_s_assembly(stops):
    assert {stop["function"] for stop in stops} >= {
        "caml_call_gc",
        "caml_c_call",
        "caml_callback_asm",
        "caml_start_program",
        "caml_ml_array_bound_error",
        "caml_apply2",
        "probe_stop_noalloc",
    }


def test_the_newest_frame_is_named_after_the_running_function(stops):
    names = defaultdict(set)
    for stop in stops:
        symbol = re.fullmatch(r"camlSteps__([a-z]+)_\d+", stop["function"])
        if symbol:
            names[symbol[1]].add(stop["bt"]["frames"][0]["procedure"])
    named = "exercise index interrupted leaf many reraiser switch tail thrower".split()
    assert names == {
        **{name: {f"Steps.{name}"} for name in named},
        "quick": {"Steps.quick", UNKNOWN},
        "fun": {"Steps.exercise.(fun)", "Steps.(fun)"},
    }


def test_a_live_register_is_followed_into_and_out_of_the_collector(stops):
    places = set()
    for stop in stops:
        for frame in stop["bt"]["frames"]:
            for slot in frame["slots"] if frame["procedure"] == "Steps.interrupted" else []:
                if slot["name"].startswith("r"):
                    assert slot["value"] == '"held"', where(stop)
                    places.add("saved" in slot["place"])
    assert places == {True, False}


def test_handlers_are_always_listed(stops):
    for stop in stops:
        assert stop["choices"]["problems"] == [], where(stop)
        assert stop["choices"]["choices"][-1]["kind"] == "transition"
    assert max(len(stop["choices"]["choices"]) for stop in stops) >= 3


def test_young_ptr_never_goes_back_to_a_stale_value(stops):
    """No collection happens here, so it only falls, but for an allocation that is undone."""
    lowest = None
    for stop in stops:
        (young,) = [slot for slot in stop["regs"]["registers"] if slot["name"] == "young_ptr"]
        if young.get("guess"):
            continue
        word = int(young["word"], 16)
        if OCAML_FUNCTION.match(stop["function"]) and "0x8(%r14),%r15" not in stop["instruction"]:
            assert word == stop["r15"], where(stop)
        lowest = min(word, lowest or word)
        assert word - lowest <= 24, where(stop)
