"""No false alarm wherever a healthy program is stopped. SWIPL_STOPS multiplies the stops."""

import json
import os

import pytest
from swipl.session import PROGRAMS, started

COMMANDS = ["check -heap", "bt -full", "choices -full"]
SCALE = int(os.environ.get("SWIPL_STOPS", 1))


def survey(prolog, folder, parts, stops, steps, move=None, commands=COMMANDS, too_few=0):
    with started(prolog, folder, "busy.pl", f"'forever([{parts}])'") as gdb:
        gdb("delete", f"source {PROGRAMS}/stepper.py")
        call = f"python survey({stops * SCALE}, {steps}, {commands}, {move!r}, {too_few})"
        result = json.loads(gdb(call, timeout=300 * SCALE).splitlines()[-1])
    assert result["problems"] == []
    return result


@pytest.mark.parametrize(
    "parts", ["choices,control,exceptions,debugging", "terms,database,tables", "engines,threads"]
)
def test_at_random(prolog, tmp_path, parts):
    assert survey(prolog, tmp_path, parts, 25, 6, too_few=20)["checked"] > 20


@pytest.mark.parametrize(
    "parts, functions",
    [
        ("engines", ["PL_create_engine", "PL_set_engine", "PL_open_query", "PL_destroy_engine"]),
        (
            "threads",
            ["pthread_create", "pthread_setspecific", "PL_cut_query", "pthread_cond_destroy"],
        ),
    ],
    ids=["engines", "threads"],
)
def test_while_engines_start_and_end(prolog, tmp_path, parts, functions):
    """An interrupt would nearly always find the main thread waiting, at one instruction."""
    move = f"python strike_in_turn({functions}, 400)"
    assert survey(prolog, tmp_path, parts, 40, 2, move, too_few=80)["checked"] > 80


def test_while_a_query_is_opened_over_rubbish(prolog, tmp_path):
    move = "python strike('each_solution', 1); strike('PL_open_query', 1); spoil_free_space()"
    assert survey(prolog, tmp_path, "each_solution(true)", 1, 350, move, ["check"])["checked"] > 100


def test_inside_the_collector_and_while_stacks_move(prolog, tmp_path):
    """Both begin by blocking signals."""
    move = "python strike('pthread_sigmask', 400)"
    result = survey(prolog, tmp_path, "collection,shifts", 50, 2, move=move)
    notes = " ".join(result["notes"])
    assert "is collecting garbage" in notes and "stacks are being moved" in notes
