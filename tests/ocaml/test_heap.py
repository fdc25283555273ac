"""OCaml's heap, against Gc.stat and Obj.reachable_words. tests/matrix runs later releases."""

import json
import re
import shutil

import pytest
from heap.helpers import address_of, by_type, checked_while_stepping, found_after
from ocaml.compilers import PROGRAMS, SMALL, SMALL_STACKS, activated, stripped_copy
from ocaml.oracle import THREADS, messages, printed_rows
from support import LAUNCHER, run
from support.debugger import Gdb

STUBS = ("heap_stubs.c",)
TINY_HEAPS = {"OCAMLRUNPARAM": "s=4k,h=32k,i=32k,d=4"}


@pytest.fixture(scope="module")
def holders(build):
    return stripped_copy(build("holders.ml", *THREADS, prepared=False, more=STUBS))


@pytest.fixture(scope="module")
def counted(holders):
    with Gdb(holders, env=SMALL) as gdb:
        gdb.printed = gdb(SMALL_STACKS, "break stopped", "run")
        yield gdb


@pytest.fixture(scope="module")
def faults(build):
    with Gdb(build("faults.ml", more=STUBS), env=SMALL) as gdb:
        gdb("break stopped")
        yield gdb


def test_what_is_live_is_what_a_full_collection_left(counted, holders, tmp_path):
    ((blocks, words),) = printed_rows(counted.printed, "stat")
    census = counted.json("vm heap -all")
    assert census["complete"] and census["garbage_is_certain"] and census["notes"] == []
    assert census["count"] - census["garbage_count"] == int(blocks)
    assert census["bytes"] - census["garbage_bytes"] == 8 * int(words)
    assert by_type(census)["block (tag 0, size 17)"]["garbage_count"] == 1  # Gc.stat's result
    core = counted.core(tmp_path / "core")
    with Gdb(holders, core) as dead:
        assert {**dead.json("vm heap -all"), "notes": []} == census  # of conda's missing build ID
    dumped = json.loads(run(LAUNCHER, "dump", "--json", "--heap", holders, core).stdout)
    assert dumped["runtimes"][0]["heap"]["bytes"] == census["bytes"]


def test_types_are_tags_sizes_and_code(counted):
    counts = {name: row["count"] for name, row in by_type(counted.json("vm heap -all")).items()}
    assert counts["block (tag 1, size 5)"] == 5700 and counts["float array"] == 6000
    assert counts["closure Holders.(fun)"] == 71 and counts["closure Holders.even"] == 1
    assert counts["closure Holders.add3 (partly applied)"] == 18 and counts["int64"] == 11
    assert counts["weak array or ephemeron"] == 2
    values = [each["value"] for each in counted.json("vm heap -all int64")["objects"]]
    assert sorted(values) == sorted(f"{n}L" for n in range(11))


def test_an_owner_retains_its_reachable_words(counted):
    ((words,),) = printed_rows(counted.printed, "reachable")
    owner = counted.json("vm heap -retained")["owners"][0]
    assert owner["path"] == "Holders[3], a global of module Holders"
    assert owner["retained_bytes"] == 8 * int(words)


def test_each_kind_of_root_is_named(counted):
    addresses = dict(printed_rows(counted.printed, "address"))
    why = {name: counted.json(f"vm why {address}") for name, address in addresses.items()}
    assert why["plain"]["root"] == "the global root plain_root"
    assert why["generational"]["root"] == "the global root generational_root"
    assert why["named"]["root"] == 'what Callback.register named "the answer"'
    assert why["finaliser"]["root"] == "a function given to Gc.finalise"
    assert re.match(
        r"a variable of frame 0 \(Holders.holder at .*, in engine", why["thread"]["root"]
    )
    assert why["frame"]["root"].startswith("a variable of frame 0 (Holders.main at holders.ml")
    assert ", of the C function heap_count_and_stop" in why["local"]["root"]
    assert why["shared"]["expression"] == "Holders[9][5]"
    assert why["label"]["expression"] == "Holders[3][5000][0][1]"
    assert counted("vm print Holders[3][5000][0][1]") == '"5000"\n'
    held = counted.json(f"vm referrers {addresses['frame']}")["objects"]
    assert {each["step"] for each in held if each["strength"] == "weak"} == {"<key 0>", "<key 5>"}


def test_young_garbage_is_counted_in_a_noalloc_call(holders):
    with Gdb(holders, env=SMALL) as gdb:
        gdb("break stopped", "run", "continue")
        census = gdb.json("vm heap -all")
        lines = by_type(census)["block (tag 1, size 5)"]
        assert census["complete"] and lines["count"] == 5740 and lines["garbage_count"] >= 39


@pytest.mark.parametrize(
    "mistake, said",
    [
        (
            "roots",
            r"\[0\] of the block \(tag 0, size 2\) .* free part of the minor.* Faults\[2\]\[1\],",
        ),
        (
            "freed",
            r"\[1\] of .* which is free memory; that is Faults\[2\], a global of module Faults",
        ),
        ("interior", r"\[1\] of .* into the middle of the block \(tag 0, size 10000\)"),
        ("unmarked", r"was left unmarked, and will be freed; that is Faults\[2\]\[1\],"),
        ("barrier", r"\[1\] of .* is not in the remembered set.* that is Faults\[2\],"),
        ("root-barrier", r"the global root generational_root points from old to young"),
        ("padding", r"the string at \w+ has a bad last word.* that is Faults\[2\]\[0\],"),
        ("header", r"bad last word.*\[9000\]\[1\].* has the bad header 0x4141414141414141"),
        ("young-header", r"has the bad header 0x4141414141414141.* that is Faults\[2\]\[1\],"),
        ("return", r"a function has returned without CAMLreturn"),
    ],
)
def test_a_stubs_mistake_is_found(faults, mistake, said):
    faults(f"run {mistake}")
    assert re.search(said, messages(faults.json("vm check -heap")))
    if mistake == "header":
        census = faults.json("vm heap")
        assert not census["complete"] and census["count"] > 20000


def test_seeded_faults(faults, build):
    faults("run none")
    cells, pair = address_of(faults, "Faults[2]"), address_of(faults, "Faults[4][7]")
    assert found_after(faults) == ""
    assert "into the middle" in found_after(faults, ("long", cells, pair + 4))
    assert "its tag does not suit its size" in found_after(faults, ("char", pair - 8, 253))
    assert "has no code" in found_after(faults, ("char", pair - 8, 247), ("long", pair, 64))
    assert "has no table of operations" in found_after(faults, ("char", pair - 8, 255))
    faults(f"set *(long *) {cells} = 4096")
    wild = faults.json("vm check -heap")
    said = messages(wild) if build.release >= "5" else " ".join(wild["notes"])
    assert re.search(r"\[0\] of .* points to 0x1000, .* that is Faults\[2\],", said)
    assert len(wild["problems"] + wild["notes"]) == 1


def test_a_wild_young_pointer_is_found_during_the_collection_that_will_follow_it(faults):
    faults("run collect")
    assert "into the middle of the block (tag 0, size 200)" in messages(
        faults.json("vm check -heap")
    )
    faults("set breakpoint pending off", "tbreak caml_alloc_shr_for_minor_gc")
    faults("tbreak caml_shared_try_alloc", "continue", "finish")
    found = faults.json("vm check -heap")
    assert "where no block starts; that is Faults[2][1]," in messages(found)
    assert any("counts are approximate" in note for note in found["notes"])


def test_a_result_that_only_a_register_holds_is_checked(faults):
    faults("tbreak heap_pair_without_roots", "run roots")
    while "camlFaults" not in faults("info symbol $pc"):
        faults("finish")
    assert "that is $rax, a register (a guess)" in messages(faults.json("vm check -heap"))


@pytest.mark.parametrize(
    "functions, stops, stride, note",
    [
        ("caml_oldify_mopup caml_empty_minor_heaps_once", 8, 600, ""),
        ("caml_major_collection_slice", 10, 900, ""),
        ("caml_modify caml_alloc_shr caml_alloc_string", 20, 60, ""),
        ("caml_compact_heap", 2, 900, "the heap is being compacted"),
    ],
    ids=["minor", "major", "mutator", "compaction"],
)
def test_no_false_alarm_while_it_collects(build, functions, stops, stride, note):
    program = stripped_copy(build("churn_alone.ml", prepared=False, more=("churn.ml",)))
    with Gdb(program, env=TINY_HEAPS) as gdb:
        gdb("set breakpoint pending off", "tbreak caml_gc_compaction", "run")
        gdb(*(f"break {function}" for function in functions.split()), "continue")
        found = checked_while_stepping(gdb, stops, stride)
        notes = " ".join(found["notes"] + gdb.json("vm check -heap")["notes"])
    assert found["alarms"] == [] and note in notes


def test_the_globals_of_a_plugin_are_roots(build, tmp_path):
    shutil.copy(PROGRAMS / "plugin.ml", tmp_path)
    options = {"cwd": tmp_path, "env": activated(build.release)}
    run("ocamlopt", "-g", "-shared", "plugin.ml", "-o", "plugin.cmxs", **options)
    with Gdb(build("host.ml", "-I", "+dynlink", "dynlink.cmxa", prepared=False), env=SMALL) as gdb:
        assert "SIGSEGV" in gdb(f"run {tmp_path / 'plugin.cmxs'}")
        assert gdb.json("vm check -heap")["problems"] == []
        strings = gdb.json("vm heap -all string")["objects"]
        (kept,) = [each["address"] for each in strings if each["value"] == '"kkkkk"']
        assert gdb.json(f"vm why {kept}")["expression"] == "Plugin[0]"
