"""CPython's heap, against its gc module and sys.getsizeof."""

import json

import pytest
from cpython.harness import NOTHING, PYTHON, Python
from cpython.versions import IS_FREE_THREADED, MINOR
from heap.helpers import PROGRAMS, address_of, by_type, checked_while_stepping, found_after
from support import LAUNCHER, run

COUNT, CLASS = (12, 24) if IS_FREE_THREADED else (0, 8)
FIRST_ITEM = f"*(long *)({{}} + {CLASS + 16})"


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("heap"), PROGRAMS / "holders.py", preload=NOTHING) as gdb:
        yield gdb


def test_counts_and_garbage_are_the_collectors(gdb):
    census, oracle = gdb.json("vm heap"), gdb.oracle()
    rows = by_type(census)
    assert census["complete"] and len(census["notes"]) == IS_FREE_THREADED
    assert {name: rows[name]["count"] for name in oracle["counts"]} == oracle["counts"]
    assert rows["function"]["count"] == oracle["functions"]
    assert {name for name, row in rows.items() if row["garbage_count"]} == {"Ring"}
    assert (census["garbage_count"], census["guessed_garbage_count"]) == (20, 0)
    assert rows["str"]["count"] > 300 and "collections.Counter" in rows


def test_sizes_are_getsizeofs(gdb):
    oracle = gdb.oracle()["sizes"]
    found = [
        [address, name, gdb.json(f"vm why {address}")["object"]["bytes"]]
        for address, name, _ in oracle
    ]
    assert found == oracle


def test_paths_are_in_pythons_words(gdb):
    oracle = gdb.oracle()
    paths = {address: gdb.json(f"vm why {address}") for address in oracle["paths"].values()}
    assert {path["expression"]: address for address, path in paths.items()} == oracle["paths"]
    assert {path["root"] for path in paths.values()} == {"a global of module __main__"}
    assert "argument is a variable of frame 0 (stop at" in gdb(f"vm why {oracle['argument']}")
    assert "a variable of frame 0 (waits at" in gdb(f"vm why {oracle['in_thread']}")
    assert gdb(f"vm why {oracle['cached']}").startswith("remembered<field at +")
    # A ContextVar caches its value without counting it, so either of two words may be the holder.
    assert IS_FREE_THREADED or "guess" in gdb(f"vm why {oracle['in_context']}")


def test_referrers_are_the_collectors(gdb):
    holders = gdb.json("vm referrers shared")["objects"]
    strong = {int(each["address"], 16) for each in holders if each["strength"] == "strong"}
    assert sorted(strong) == gdb.oracle()["referrers"]
    assert [each["step"] for each in holders if each["strength"] == "weak"] == ["<referent>"]


def test_the_largest_owner(gdb):
    owners = gdb.json("vm heap -retained")["owners"]
    (chain,) = (each for each in owners if each["path"].startswith("chain,"))
    assert chain["retained_count"] == 5000


def test_many_paths_through_one_holder(gdb):
    owners = gdb.json("vm heap -retained -all")["owners"]
    paths = {int(each["address"], 16): each["path"].split(",")[0] for each in owners}
    assert [paths[address] for address in gdb.oracle()["twice"]] == [
        f"again[{index}]" for index in range(99)
    ]


def test_an_address_in_a_block_apart(gdb):
    def place(address):
        found = gdb.json(f"vm where {address}")["object"]
        return int(found["address"], 16), found["part"], found["offset"]

    again, numbers = address_of(gdb, "again"), gdb.oracle()["numbers"]
    assert place(FIRST_ITEM.format(again) + " + 16") == (again, "items", 16)
    assert place(numbers + 80) == (address_of(gdb, "numbers"), "items", 80)
    assert "80 bytes into the items of the array.array at" in gdb(f"vm where {numbers + 80}")
    assert gdb.json(f"vm why {numbers + 80}")["expression"] == "numbers"
    assert place("&cache[2.5]")[:2] == (address_of(gdb, "cache"), "table")
    assert place("&error.args[0]")[1] is None
    session = 'cache["by name"]["k7"]'
    assert place(f"&{session}.text")[0] == address_of(gdb, session)


@pytest.mark.skipif(IS_FREE_THREADED, reason="its collector has no lists")
def test_a_broken_list_leaves_a_check_incomplete(gdb):
    link = f"*(long *){address_of(gdb, 'again') - 16}"
    gdb(f"set $link = {link}", f"set {link} = 0")
    checked = gdb.json("vm check -heap")
    gdb(f"set {link} = $link")
    assert checked["problems"] and not checked["complete"]


def test_seeded_faults(gdb):
    holder, shared = address_of(gdb, "holders[0]"), address_of(gdb, "shared")
    item, text = FIRST_ITEM.format(holder), address_of(gdb, 'cache["by name"]["k7"].text')
    said = found_after(gdb, ("long", item, 4096))
    assert f"[0] of the list at {holder:#x} points to 0x1000, which is not allocated" in said
    assert "that is holders[0], where holders is a global of module __main__" in said
    assert "into the middle of the Mark" in found_after(gdb, ("long", item, shared + 8))
    said = found_after(gdb, ("int", text + COUNT, 0))
    assert ".text of the Session" in said and "it was freed" in said
    said = found_after(gdb, ("int", shared + COUNT, f"*(int *){shared + COUNT} - 1"))
    assert "has a reference count that is 1 below the references found; that is shared" in said
    assert "has a bad header" in found_after(gdb, ("long", holder + CLASS, 8))
    assert "contradicts itself" in found_after(gdb, ("long", holder + CLASS + 8, 99))
    assert found_after(gdb) == ""


def test_a_tuple_of_a_wild_size_is_not_read_through_all_memory(gdb):
    size = f"*(long *){address_of(gdb, 'error.args') + CLASS + 8}"
    gdb(f"set {size} = 10000000")
    checked = gdb.json("vm check -heap -all")
    gdb(f"set {size} = 1")
    assert any("contradicts itself" in problem["message"] for problem in checked["problems"])
    assert len(checked["problems"]) < 30


def test_two_cores_show_what_grew(gdb, tmp_path):
    """It lets the program go on, so it comes after the others that share it."""
    saved = [tmp_path / "before.json", tmp_path / "after.json"]
    for path in saved:
        census = gdb.json("vm heap")
        core = gdb.core(tmp_path / "core")
        path.write_text(run(LAUNCHER, "dump", "--heap", "--json", PYTHON, core).stdout)
        dumped = json.loads(path.read_text())["runtimes"][0]["heap"]
        assert dumped == {key: census[key] for key in dumped}
        gdb("continue")
    grown = json.loads(run(LAUNCHER, "compare-heaps", "--json", *saved).stdout)
    assert by_type(grown)["Session"]["count_change"] == 50
    assert "+50" in run(LAUNCHER, "compare-heaps", *saved).stdout
    refused = run(LAUNCHER, "compare-heaps", saved[0], core, check=False)
    assert refused.returncode == 2 and "is not JSON" in refused.stderr


def test_much_of_the_library_at_work(tmp_path):
    with Python(tmp_path, PROGRAMS / "libraries.py", preload=NOTHING) as gdb:
        checked, rows = gdb.json("vm check -heap"), by_type(gdb.json("vm heap"))
        assert checked["problems"] == [] and checked["objects"] > 50000
        # What an uninitialised word holds varies between runs.
        assert len(checked["notes"]) <= 2 and all("still in use" in n for n in checked["notes"])
        assert MINOR > 11 or rows["numpy.ndarray"]["bytes"] > 8 * 10**6
        gdb("continue")
        collected = gdb.oracle()
    for name in ["argparse.HelpFormatter", *([] if IS_FREE_THREADED else ["list", "function"])]:
        assert rows[name]["garbage_count"] == collected.get(name, 0)
    assert collected["argparse.HelpFormatter"] > 0


@pytest.mark.skipif(IS_FREE_THREADED, reason="it cannot use malloc")
def test_misuse_by_c_code(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONMALLOC", "malloc")
    with Python(tmp_path, PROGRAMS / "misused.py", preload=NOTHING) as gdb:
        (parent,) = gdb.json("vm heap Parent")["objects"]
        assert not parent["live"] and parent["garbage_is_guess"]
        assert "This is a guess" in gdb(f"vm why {parent['address']}")
        assert gdb.json("vm heap")["guessed_garbage_count"] == 3
        # All but the first seven go to a fast bin.
        assert ": 30 problems." in gdb("vm check -heap")
        (note,) = (each for each in gdb.json("vm check -heap")["notes"] if "cursor," in each)
        assert "of the set_iterator" in note and "an object that was freed" in note


def test_a_finalised_interpreter_has_no_census(tmp_path):
    stops_at_exit = "import os, signal; os.kill(os.getpid(), signal.SIGTRAP)"
    with Python(tmp_path, "-S", "-c", stops_at_exit, preload=NOTHING) as gdb:
        gdb("catch syscall exit_group", "continue")
        assert not gdb.json("vm heap")["complete"]
        assert "there is no interpreter" in gdb("vm check -heap")


def test_no_false_alarm_at_any_instruction(tmp_path):
    with Python(tmp_path, "-S", PROGRAMS / "churn.py") as gdb:
        gdb("break PyObject_GC_Del", "break PyMem_Realloc", "break PyObject_ClearWeakRefs")
        found = checked_while_stepping(gdb, 40, 150)
    assert found["alarms"] == []
    assert any("the collector is running" in note for note in found["notes"])
