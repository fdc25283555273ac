"""The allocation tracker and the profiler."""

import html
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest
from support import run
from support.debugger import Gdb
from support.examples import compiled, messages, stopped, twostack

PROGRAMS = Path(__file__).parent / "programs"
AWKWARD = ['say "hi"', "a;b", "two\nlines", "(1)", "grüße", "back\\n&amp;", "\x1b[2J"]


def counted(script, *before, **keywords):
    program = compiled(PROGRAMS / "counted.c", "-DVMG_HOOKS")
    environment = {"VMGLASS": "allocs,profile,stacks", "SCRIPT": script, **keywords}
    wrapper = 'set exec-wrapper sh -c \'eval exec "$0" "$SCRIPT"\''
    return stopped(program, "", wrapper, *before, env=environment)


def own_counts(printed, what):
    rows = re.findall(rf"^{what} of (\S+):(.*)$", printed, re.M)
    return {name: [int(word) for word in counts.split()] for name, counts in rows}


def inferred(gdb):
    profile = gdb.json("vm profile")
    assert profile["problems"] == [] and all(graph["balanced"] for graph in profile["graphs"])
    return {graph["procedure"]: graph for graph in profile["graphs"]}


def edge_counts(graphs):
    return {name: [edge["count"] for edge in graph["edges"]] for name, graph in graphs.items()}


def test_buckets_are_right_at_every_boundary():
    sizes = [0, (1 << 64) - 1, *(size for n in range(63) for size in ((1 << n), (2 << n) - 1))]
    with counted(" ".join(f"a 0 {size}" for size in sizes) + " a 1 5368709120 s") as gdb:
        small, large = gdb.json("vm allocs")["kinds"]
        text = gdb("vm allocs")
    for bucket in small["sizes"]:
        assert bucket["count"] == sum(bucket["min"] <= size <= bucket["max"] for size in sizes)
    assert sum(bucket["count"] for bucket in small["sizes"]) == small["count"] == len(sizes)
    assert large["sizes"] == [{"min": 1 << 32, "max": (1 << 33) - 1, "count": 1}]
    for label in (
        "  0 B ",
        "  1 B ",
        "2 B .. 3 B",
        "512 B .. 1023 B",
        "4 GiB .. 8 GiB - 1",
        "5 GiB",
    ):
        assert label in text


def test_percentiles_marks_and_reset():
    with counted("c f " + "a 0 10 " * 9 + "c g a 0 5000 s a 1 7 s a 0 1 s") as gdb:
        report = gdb.json("vm allocs")
        assert report["kinds"][0]["size_at_most"] == {"50": 15, "90": 15, "99": 8191}
        assert [(a["procedure"], a["bytes"]) for a in report["allocators"]] == [
            ("g", 5000),
            ("f", 90),
        ]
        assert "no mark" in gdb("vm allocs -since")
        gdb("vm allocs mark", "continue")
        assert [kind["bytes"] for kind in gdb.json("vm allocs -since")["kinds"]] == [0, 7]
        gdb("vm allocs reset", "continue")
        assert [kind["bytes"] for kind in gdb.json("vm allocs")["kinds"]] == [1, 0]


def test_threads_lose_no_counts():
    def totals(threads):
        arguments = f"-r {threads - 1} queens 6"
        with stopped(
            twostack(), arguments, "vm allocs on -time", "vm profile on", at="printf"
        ) as gdb:
            calls = {row["procedure"]: row["calls"] for row in gdb.json("vm profile")["procedures"]}
            cell, segment = gdb.json("vm allocs")["kinds"]
            assert (
                segment["timed"] == segment["count"]
                and segment["nanoseconds"]
                and not cell["timed"]
            )
            return Counter({**calls, "cells": cell["count"]})

    alone = totals(1)
    assert alone["cells"] == 152
    assert totals(40) == Counter({name: 40 * count for name, count in alone.items()})


def test_counts_equal_the_trace():
    environment = {"VMGLASS": "trace,profile", "VMGLASS_RING": "65536"}
    columns = {
        "call": "calls",
        "tail-call": "calls",
        "fail": "fails",
        "redo": "redos",
        "choice": "choices",
    }
    columns |= dict.fromkeys(("proceed", "succeed", "succeed-discard"), "exits") | {
        "push": "frames"
    }
    with stopped(twostack(), "queens 5", env=environment) as gdb:
        events = gdb.json("vm trace")["events"]
        rows = gdb.json("vm profile")["procedures"]
    tally = Counter((e["procedure"], columns[e["event"]]) for e in events if e["event"] in columns)
    assert {(r["procedure"], c): r[c] for r in rows for c in columns.values() if r[c]} == tally
    assert {row["procedure"]: row["depth"] for row in rows} == {
        "queens/2": 1,
        "place/4": 6,
        "between/3": 5,
        "safe/4": 1,
    }


def test_an_indirect_site_has_a_row_for_each_target():
    with stopped(twostack(), "apply 4", "vm profile on", at="printf") as gdb:
        sites = gdb.json("vm profile -callees apply")["sites"]
        assert sorted(site["procedure"] for site in sites) == ["deep/2", "fib/2"]
        assert len({site["site"] for site in sites}) == 1
        assert "<unknown caller>" in gdb("vm profile -callers apply")
        assert "no procedure named" in gdb("vm profile nobody")
        gdb("vm profile reset")
        assert not any(row["calls"] for row in gdb.json("vm profile")["procedures"])


def test_a_full_table_counts_what_it_drops():
    with counted(" ".join(f"c f{n} r" for n in range(20)) + " s", VMGLASS_ROWS="8") as gdb:
        profile = gdb.json("vm profile")
        assert (
            sum(site["calls"] + site["exits"] for site in profile["sites"]) + profile["dropped"]
            == 40
        )
        assert profile["dropped"] and "found the table full" in gdb("vm profile")


@pytest.mark.parametrize(
    "arguments", ["queens 5", "first 6", "sum 5", "apply 6", "-s 16 -c 2 deep 30"]
)
def test_inferred_edges_equal_counted_ones_on_the_machine(arguments, tmp_path):
    program = twostack("-DCOUNT_EVERY_EDGE")
    with stopped(program, arguments, at="start") as gdb:
        gdb("delete", "break note_edge", "ignore 2 5", "continue", "delete")
        for _ in range(12):
            # Between two instructions, wherever that is.
            if "exited" in gdb("vm step 3"):
                break
            own = own_counts(gdb("call print_edge_counts()", "call (int) fflush(0)"), "edges")
            assert edge_counts(inferred(gdb)) == own
            core, at_core = gdb.core(tmp_path / "core"), own
    with Gdb(program, core) as gdb:
        assert edge_counts(inferred(gdb)) == at_core


@pytest.mark.parametrize("seed", range(8))
def test_inferred_edges_equal_counted_ones_on_random_graphs(seed, tmp_path):
    program = compiled(PROGRAMS / "random_flow.c", "-DVMG_HOOKS")
    with stopped(program, str(seed)) as gdb:
        printed = gdb.output
        for stop in range(6):
            graphs = inferred(gdb)
            assert edge_counts(graphs) == own_counts(printed, "edges")
            calls = {n: [block["calls"] or 0 for block in g["blocks"]] for n, g in graphs.items()}
            assert calls == own_counts(printed, "calls")
            assert all(
                sum(e["counted"] for e in g["edges"]) < len(g["edges"]) for g in graphs.values()
            )
            core = gdb.core(tmp_path / "core") if stop == 5 else None
            printed = gdb("continue")
    with Gdb(program, core) as gdb:
        assert inferred(gdb) == graphs


def test_flow_that_does_not_balance_is_reported():
    with stopped(twostack(), "deep 5") as gdb:
        gdb("set var *deep[2].taken = 0")
        profile = gdb.json("vm profile deep")
        assert "does not balance" in messages(profile)
        assert min(edge["count"] for edge in profile["graphs"][0]["edges"]) < 0
        assert "not to be trusted" in gdb("vm profile deep")


def test_exports_keep_names(tmp_path):
    with counted(" ".join(f"c {shlex.quote(name)}" for name in AWKWARD) + " s") as gdb:
        assert [row["procedure"] for row in gdb.json("vm profile")["procedures"]] == AWKWARD
        assert "\x1b" not in gdb("vm profile")
        gdb(f"vm profile -callgrind {tmp_path}/c -folded {tmp_path}/f -dot {tmp_path}/d")
    shown = [name.replace("\n", "\\n").replace("\x1b", "\\x1b") for name in AWKWARD]
    annotated = run("callgrind_annotate", "--threshold=100", "--auto=no", tmp_path / "c")
    assert annotated.stderr == "" and all(f":{name}\n" in annotated.stdout for name in shown)
    stacks = [
        line.rsplit(" ", 1)[0].split(";") for line in (tmp_path / "f").read_text().splitlines()
    ]
    assert (
        max(stacks, key=len) == [name.replace(";", "\\x3b") for name in shown] and len(stacks) == 7
    )
    drawn = run("dot", "-Tsvg", tmp_path / "d")
    assert drawn.stderr == "" and all(f">{name}<" in html.unescape(drawn.stdout) for name in shown)


def test_a_flow_graph_draws(tmp_path):
    with stopped(twostack(), "queens 4", "vm profile on") as gdb:
        gdb(f"vm profile -dot {tmp_path}/d place")
        assert "holds no stacks" in gdb(f"vm profile -folded {tmp_path}/f")
    drawn = run("dot", "-Tplain", tmp_path / "d")
    assert drawn.stderr == "" and "1 live" in drawn.stdout
