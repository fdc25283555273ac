"""vm profile and vm allocs, against accounts that owe nothing to the hooks."""

import json
import re
from collections import Counter

import pytest
from gprolog.helpers import SMALL
from gprolog_hooks.helpers import PROGRAMS, touring
from support import run

KINDS = {"choice point": "choices", "environment": "frames"}


def recorded(program, tour):
    """The profile and the allocations of the tour alone."""
    with touring(program, tour) as gdb:
        gdb("vm profile on", "vm allocs on", "continue")
        return gdb.json("vm profile -all"), gdb.json("vm allocs -all")


def by_name(profile):
    return {
        row["procedure"]: (row["choices"], row["redos"], row["frames"])
        for row in profile["procedures"]
    }


def symbol(procedure):
    return "X0_" + procedure.replace("/", "__a")


@pytest.mark.parametrize("tour", ["arities", "queens"])
def test_counts_equal_those_of_breakpoints(build, tours, tour):
    with touring(build("tours", hooks=False), tour) as gdb:
        expected = json.loads(re.search("tally (.*)", gdb(f"source {PROGRAMS / 'tally.py'}"))[1])
    profile, allocations = recorded(tours, tour)
    counts = Counter()
    for row in profile["procedures"]:
        for what in ("choices", "redos", "frames"):
            counts[f"{symbol(row['procedure'])} {what}"] = row[what]
    for row in allocations["allocators"]:
        key = f"{symbol(row['procedure'])} {KINDS[row['kind']]}"
        assert row["count"] == counts[key]
        counts[f"{key} bytes"] = row["bytes"]
    assert +counts == expected and len(expected) > 10
    for kind in allocations["kinds"]:
        what = KINDS[kind["kind"]]
        assert kind["count"] == sum(n for key, n in expected.items() if key.endswith(what))


@pytest.mark.parametrize(
    "tour, expected",
    [
        # Choice points, redos and environments, from reading the programs.
        ("dynamic", {"colour/1": (1, 2, 0), "retract/1": (1, 1, 1)}),
        ("consulted", {"outer/1": (0, 0, 1), "inner/1": (4, 2, 5), "chosen/1": (0, 0, 3)}),
        ("foreign", {"count_to/2": (2, 2, 0)}),
        ("built_ins", {"'$between_alt'/0": (1, 2, 0), "<undo in C>": (3, 0, 0)}),
    ],
)
def test_counts_of_predicates_without_clause_code(tours, tour, expected):
    counted = by_name(recorded(tours, tour)[0])
    assert {name: counted[name] for name in expected} == expected


def test_the_report_at_exit_needs_no_gdb(tours, tmp_path):
    report = tmp_path / "report"
    run(tours, "consulted", env={**SMALL, "VMGLASS": "profile", "VMGLASS_REPORT": str(report)})
    assert re.search(r" 2 +4 +5 .* inner/1 ", report.read_text())


def test_a_minimal_program_links_and_runs(build):
    program = build("control", "--min-size")
    assert "depth/2" in run(program, "recursion", env={"VMGLASS": "allocs"}).stderr
