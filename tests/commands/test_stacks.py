"""The listings, against the two-stack machine's own account of itself."""

import json
import re

import pytest
from support.debugger import Gdb
from support.examples import our_view, own_view, procedures, stopped, stripped, twostack, values

LISTINGS = ("vm zones", "vm regs", "vm choices", "vm bt -full", "vm bt -engines", "vm check")


@pytest.mark.parametrize("arguments", ["queens 6", "-s 16 sum 12", "-s 16 deep 40", "-t 2 first 5"])
def test_stacks_are_the_machines_own_at_every_stop(arguments):
    with stopped(twostack(), f"-a print {arguments}") as gdb:
        printed = gdb.output
        while "exited" not in printed:
            assert our_view(gdb) == own_view(printed)
            assert gdb.json("vm check")["problems"] == []
            printed = gdb("continue")


def test_a_core_reads_like_the_process_also_when_stripped(tmp_path):
    with stopped(twostack(), "-t 2 -c 2 queens 5") as gdb:
        live = gdb(*LISTINGS)
        core = gdb.core(tmp_path / "core")
    assert "Problem" not in live and "Context 4" in live
    for program in (twostack(), stripped(twostack())):
        with Gdb(program, core) as gdb:
            assert gdb(*LISTINGS) == live


def test_two_runs_differ_only_with_raw_addresses():
    def listing(*settings):
        with stopped(twostack(), "queens 5", "set disable-randomization off", *settings) as gdb:
            return gdb(*LISTINGS)

    assert listing() == listing()
    assert listing("set vm raw-addresses on") != listing("set vm raw-addresses on")


def test_frame_kinds_and_segments():
    with stopped(twostack(), "-s 16 sum 3") as gdb:
        choices = gdb.json("vm choices")["choices"]
        kinds = [choice["layout"] for choice in choices]
        assert kinds == ["ordinary", "sentinel", "temp", "ordinary", "det-temp"]
        assert [(c["segment"], c["offset"]) for c in choices] == [
            (1, 10),
            (1, 2),
            (0, 12),
            (0, 9),
            (0, 3),
        ]
        assert "nondet segment 1, offset 10" in gdb("vm choices")
        used = [zone["used"] for zone in gdb.json("vm zones")["zones"] if zone["zone"] == "nondet"]
        assert used[1] == 13
        assert procedures(gdb, "vm bt -choice 4") == ["sum/2"]
        partial = gdb.json("vm bt -choice 0")
        assert [frame["procedure"] for frame in partial["frames"]] == ["between/3", "pick/2"]
        assert "sp is not saved" in partial["problems"][0]["message"]


def test_selecting_frames():
    with stopped(twostack(), "deep 3") as gdb:
        assert "cannot go down" in gdb("vm down")
        for depth in range(4):
            assert values(gdb.json("vm locals")) == {"v0": str(depth)}
            assert gdb("print $vm_slot(0) / 4", 'print $vm_value("v0")').count(f"{depth}") >= 2
            moved = gdb("vm up")
        assert "cannot go up" in moved
        assert gdb("vm down 2").startswith("#1 ")
        assert "the oldest is 3" in gdb("vm frame 9")
        assert gdb("vm frame").startswith("#1 ")
        gdb("stepi")
        assert gdb("vm frame").startswith("#0 ")


def test_a_register_is_not_taken_for_an_older_frames_slot():
    with stopped(twostack(), "sum 3") as gdb:
        gdb("vm frame -choice 0")
        for command in ("vm print r0", "vm set r0 = 5", "vm watch r0"):
            assert "add -register" in gdb(command)
        assert gdb("vm print -register r0") == "1\n"
        assert gdb("vm print redoip").startswith("between/3+")


def test_long_listings_keep_both_ends():
    with stopped(twostack(), "-s 100000 deep 5000") as gdb:
        folded = gdb.json("vm bt")
        indexes = [frame["index"] for frame in folded["frames"]]
        assert (indexes[0], indexes[-1]) == (0, 5000) and len(indexes) < 10
        assert len(indexes) + folded["omitted"] == 5001
        assert f"{folded['omitted']} frames left out" in gdb("vm bt")
        assert gdb("vm bt -all").count("\n") == 5001
        assert [f["index"] for f in gdb.json("vm bt -2")["frames"]] == [4999, 5000]
        assert gdb.json("vm bt 2")["omitted"] == 4999
        assert gdb("print $vm_depth()").endswith("= 5001\n")


@pytest.mark.parametrize("options", [(), ("-DFIND_ENGINES_BY_SYMBOL",)])
def test_engines_follow_threads(options):
    with stopped(twostack(*options), "-t 2 -c 1 deep 3") as gdb:
        engines = gdb.json("vm engines")["engines"]
        assert [(e["kind"], e["thread"]) for e in engines] == [
            ("engine", 1),
            ("engine", 2),
            ("engine", 3),
            ("context", None),
        ]
        for thread in (3, 2, 1):
            gdb(f"thread {thread}")
            assert len(procedures(gdb)) == 3 + thread
        assert "coroutine" in gdb("vm engine 3")
        assert len(procedures(gdb)) == 5
        assert "no engine 9" in gdb("vm engine 9")
        gdb("up")
        assert [len(e["frames"]) for e in gdb.json("vm bt -engines")["engines"]] == [4, 5, 6, 5]
        assert gdb("frame").startswith("#1 ")
        owner = gdb.json("vm where all_engines[2].now.sp - 2")
        assert (owner["engine"], owner["zone"], owner["slot"]) == (2, "det", "v0")
        assert gdb.json("vm where &all_engines[1].now.hp")["register"] == "hp"
        assert "in no zone" in gdb("vm where 64")


def test_labels_as_people_type_them():
    with stopped(twostack(), "queens 4") as gdb:
        entry = gdb.json("vm label procedures[2].start")["labels"]
        assert [(label["kind"], label["name"]) for label in entry] == [("entry", "place/4")]
        for typed in ("place/4", "'place'/4", "place"):
            assert gdb.json(f"vm label {typed}")["labels"] == entry
        inside = gdb.json("vm label procedures[2].start + 1")["labels"]
        assert inside[0]["kind"] == "internal"
        assert gdb.json(f"vm label {inside[0]['name']}")["labels"] == inside
        assert gdb.json("vm label 16")["labels"][0]["kind"] == "unknown"
        assert gdb.json("vm label checkpoint")["labels"][0]["foreign"]
        assert gdb("vm label nothing/9") == 'No label is named "nothing/9".\n'
        assert gdb("complete vm label pl") == "vm label place/4\n"
        assert gdb("complete vm bt -mi") == "vm bt -mixed\n"


def test_printers_and_functions():
    with stopped(twostack(), "queens 4") as gdb:
        assert gdb("print this_engine->now.r[2]") == "$1 = [3,1,4,2]\n"
        assert gdb("vm print this_engine->now.r[2]", "vm print r2") == "[3,1,4,2]\n" * 2
        assert gdb("print procedures[0].start") == "$2 = between/3\n"
        assert gdb("print this_engine->context->det") == "$3 = det: 2 of 64 words\n"
        assert 'name = "safe/4"' in gdb("print procedures[1]")
        assert gdb("info args") == "first = 0\n"
        assert "r[2] = [3,1,4,2]" in gdb("display this_engine->now.r[2]")
        assert 'value="[3,1,4,2]"' in gdb(
            'interpreter-exec mi -enable-pretty-printing "-var-create - * this_engine->now.r[2]"'
        )
        assert gdb('print $vm_reg("sp") == (long) this_engine->now.sp').endswith("= 1\n")
        assert gdb("print $vm_procedure(5)").endswith('= "queens/2"\n')
        assert gdb('print $vm_label($vm_label("safe"))').endswith('= "safe/4"\n')
        assert gdb("set print elements 2", "vm print r2") == "[3,1,...]\n"
        assert 'no register named "zz"' in gdb('print $vm_reg("zz")')


def test_functions_in_a_breakpoint_condition():
    with stopped(twostack(), "sum 9", at='checkpoint if $vm_reg("r0") == 7 * 4') as gdb:
        assert gdb("vm print r0") == "7\n"


def test_looking_changes_nothing(tmp_path):
    with stopped(twostack(), "queens 4") as gdb:
        gdb("set may-call-functions off", "python gdb.events.memory_changed.connect(print)")
        printed = gdb(
            *LISTINGS, "bt full", 'print $vm_reg("sp")', "vm graph", "vm trace", "vm allocs"
        )
        assert "may-call-functions" not in printed and "MemoryChanged" not in printed


@pytest.mark.parametrize(
    "command, complaint",
    [
        ("vm bt -bogus", "Unknown option -bogus"),
        ("vm bt -choice", "needs a value"),
        ("vm bt -choice 99", "No choice point 99"),
        ("vm bt x", "whole number"),
        ("vm zones 3", "Unexpected argument"),
        ("vm print", "Argument required"),
        ("vm print nosuch", "No symbol"),
        ("vm print procedures[0]", "not a word"),
        ("vm stack none", "calls, choices"),
        ("vm frobnicate", "Undefined vm command"),
        ("vm label " + "x" * 600, "at most 511 bytes"),
    ],
    ids=range(11),
)
def test_bad_arguments_get_one_line(at_first_solution, command, complaint):
    printed = at_first_solution(command)
    assert complaint in printed and printed.count("\n") == 1


@pytest.fixture(scope="module")
def at_first_solution():
    with stopped(twostack(), "queens 4") as gdb:
        yield gdb


def test_every_listing_takes_json_and_all(at_first_solution):
    names = "info zones regs choices bt frame locals engines check trace allocs profile".split()
    for command in [*names, "print 4", "label place", "where 4", "stack calls"]:
        document = json.loads(at_first_solution(f"vm {command} -json -all"))
        assert (document["schema"], document["omitted"], document["problems"]) == (1, 0, [])


def test_without_a_process_or_a_descriptor():
    with Gdb(twostack()) as gdb:
        assert "twostack" in gdb("vm info")
        assert "not running" in gdb("vm bt")
    with Gdb("/bin/true") as gdb:
        assert "vmglass flags" in gdb("vm info")
        assert "No described runtime" in gdb("starti", "vm bt")
    with Gdb() as gdb:
        assert "No described runtime" in gdb("vm info")


@pytest.mark.parametrize("file", ["stacks.dot", "stacks.svg"])
def test_graph_of_a_deep_stack_is_small(tmp_path, file):
    with stopped(twostack(), "queens 8") as gdb:
        assert gdb(f"vm graph {tmp_path / file}").startswith("Wrote")
    text = (tmp_path / file).read_text()
    assert "nondet segment 0" in text and "prevfr" in text and re.search(r"\d+ more choices", text)
    assert ("<svg" in text) == file.endswith("svg") and text.count("offset") < 25
