"""`vm check` takes short cuts through long runs of like frames, and still sees every word."""

import os
import random

import pytest
from gprolog.helpers import PROGRAMS, choices, frames, stopped
from support import BUILD, ROOT, run

DECODER = ROOT / "c_helpers/runtimes/gprolog/decoder"
MIXED_SHAPES = ["choices_with_environments", "choices_in_a_recursion", "consulted"]
DEPTH, FIRST_ARGUMENT = 150, 9
# Enough for the check to read ahead, and the most words that a level has.
VERY_DEEP, LEVEL_WORDS, ROOMY = 12_000, 26, {"LOCALSZ": "8192", "TRAILSZ": "1024"}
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


@pytest.mark.parametrize("shape", MIXED_SHAPES)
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


@pytest.fixture(scope="module")
def plodding_decoder(tmp_path_factory):
    """The same decoder, but it skims nothing."""
    folder = tmp_path_factory.mktemp("plodding")
    sources = [path for path in DECODER.glob("*.c") if path.name != "skim.c"]
    (folder / "skim.c").write_text("unsigned gp_skim(void) { return 0; }\n")
    options = "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{BUILD / 'include'}"
    run("cc", *options, *sources, folder / "skim.c", "-o", folder / "decoder.so")
    return folder / "decoder.so"


def damages(start, top):
    """Commands that spoil one word and that mend it, for a row of words at each of some depths."""
    chance = random.Random(1)
    for _ in range(int(os.environ.get("DEPTHS", 1))):
        first = chance.randrange(start, top - 8 * LEVEL_WORDS, 8)
        for address in range(first, first + 8 * LEVEL_WORDS, 8):
            word = f"*(long *) {address}"
            near = f"*(long *) {chance.randrange(first, first + 8 * LEVEL_WORDS, 8)}"
            for value in (0x16, chance.choice([0, address, near, "$kept + 8", "$kept - 8"])):
                yield (f"set $kept = {word}", f"set {word} = {value}"), f"set {word} = $kept"


def verdicts(program, shape, *setup):
    with stopped(program, shape, VERY_DEEP, PROGRAMS / "deep_consulted.pl", env=ROOMY) as gdb:
        gdb(*setup)
        start = int(gdb("output/d ((long *) &pl_stk_tbl)[3 * 6 + 5]"))
        top = max(int(gdb(f"output/d {top}")) for top in ("$r14", "((long *) $r12)[258]"))
        found = [gdb("vm check")]
        for spoil, mend in damages(start, top):
            found.append(gdb(*spoil, "vm check", mend))
        gdb(f"call (int) munmap({(3 * start + top) // 4 & -4096}, 4096)")
        return found + [gdb("vm check")]


@pytest.mark.parametrize("shape", ["choices", "environments", *MIXED_SHAPES])
def test_skimming_changes_no_verdict(build, plodding_decoder, shape):
    sound, *spoilt, holed = found = verdicts(build("deep"), shape)
    assert found == verdicts(build("deep"), shape, f"vm decoder {plodding_decoder}")
    assert "no problems" in sound and "cannot read" in holed
    assert sum("Problem:" in verdict for verdict in spoilt) > len(spoilt) // 4
