"""`vm check` takes short cuts through long runs of like frames, and still sees every word."""

import pytest
from gprolog.helpers import PROGRAMS, choices, frames, stopped

DEPTH, FIRST_ARGUMENT = 150, 9
# Counted back from the frame. A choice point's BCI, and an environment's, may be stale.
CHOICE_WORDS, ENVIRONMENT_WORDS = (1, 2, 4, 5, 6, 7, 8), (1, 3, 4)


def missed_words(gdb, address, words):
    """Those that can be overwritten without a problem being found in that frame."""
    missed = []
    for word in words:
        place = f"((long *) {address})[-{word}]"
        gdb(f"set $kept = {place}", f"set {place} = 0x16")
        if address not in [problem["address"] for problem in gdb.json("vm check")["problems"]]:
            missed.append(word)
        gdb(f"set {place} = $kept")
    return missed


@pytest.mark.parametrize(
    "shape", ["choices_with_environments", "choices_in_a_recursion", "consulted"]
)
def test_damage_in_the_middle_of_a_deep_stack(build, shape):
    with stopped(build("deep"), shape, DEPTH, PROGRAMS / "deep_consulted.pl") as gdb:
        rows = choices(gdb)
        checked = gdb.json("vm check")
        assert checked["problems"] == []
        assert checked["checked"]["choices"] == len(rows) == DEPTH + 1
        assert checked["checked"]["frames"] == DEPTH + 3
        words = CHOICE_WORDS + (() if shape == "consulted" else (FIRST_ARGUMENT,))
        assert missed_words(gdb, rows[DEPTH // 2]["address"], words) == []
        environment = frames(gdb, f"-choice {DEPTH // 2}")[0]["address"]
        assert missed_words(gdb, environment, ENVIRONMENT_WORDS) == []
