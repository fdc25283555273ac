"""With any one word unreadable, every query's output is the same as before, or has a problem.

SWEEP is how many of one query's words are tried before the sweep falls back on an even sample.
"""

import os
from collections import defaultdict
from pathlib import Path

import pytest
import specimens
from support import BUILD, ROOT, run
from support.examples import SNAPSHOT_READER, compiled

LIBRARY = BUILD / "lib/vmglass/libvmglass-gdb.so"
PLUMBING = ("memory.c", "reader.c", "lists.c", "bridge.c", "places.c", "session.h", "<artificial>")
# These follow words that need not be pointers, so a failure means nothing to them.
GUESSERS = ("cpy_add_if_object", "refer_to_ordered_keys")


def call_stack(addresses):
    lines = run("addr2line", "-sipfe", LIBRARY, *addresses).stdout.splitlines() if addresses else []
    calls = [line.removeprefix(" (inlined by) ").split(" (discr")[0] for line in lines]
    return " < ".join([call for call in calls if not any(f" {n}:" in call for n in PLUMBING)][:8])


def described(offences):
    """A line for each place in the code that ignored a failure. Word 0 is a false alarm."""
    by_calls = defaultdict(list)
    for query, word, *addresses in map(str.split, offences):
        by_calls[tuple(addresses)].append((query, word))
    by_place = defaultdict(list)
    for addresses, cases in by_calls.items():
        by_place[call_stack(addresses)] += cases
    return "\n".join(
        f"{','.join(sorted(dict(cases)))}: {len(cases)} words, as {cases[0][1]}: {place}"
        for place, cases in sorted(by_place.items())
        if not any(guesser in place for guesser in GUESSERS)
    )


@pytest.mark.parametrize("runtime", specimens.NAMES)
def test_no_failed_read_passes_for_an_answer(runtime, tmp_path):
    source = Path(__file__).parent / "programs" / "sweep.c"
    linked = (LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-I", ROOT / "c_helpers")
    sweep = compiled(source, *SNAPSHOT_READER, *linked, library=None)
    offences = []
    for snapshot in specimens.snapshots(runtime, tmp_path):
        ran = run(sweep, snapshot, os.environ.get("SWEEP", 1500), timeout=3600)
        *found, tried = ran.stdout.splitlines()
        print(f"{snapshot.name}: {tried} words failed in turn")
        assert int(tried) > 1000
        offences += found
    if report := described(offences):
        pytest.fail(report, pytrace=False)
