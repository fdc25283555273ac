"""The trace, the profile and the allocations in GDB, against Python's own accounts."""

import json
import re

import pytest

from cpython.harness import INCLUDE, PYTHON
from cpython.versions import IS_FREE_THREADED
from cpython_hooks.harness import PROGRAMS, REPEATABLE, Hooked, calls, oracle, rows
from support import run

# In the first, no domain calls another.
ALLOCATORS = ["mimalloc", "debug"] if IS_FREE_THREADED else ["malloc", "pymalloc", "debug"]


def listing(gdb, command):
    document = gdb.json(command)
    assert document["problems"] == []
    return document


def within_everything(events):
    pairs = [[event["event"], event["procedure"]] for event in events]
    return pairs[pairs.index(["call", "everything"]) : pairs.index(["proceed", "everything"]) + 1]


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A live process and its core, after a run of everything."""
    folder = tmp_path_factory.mktemp("variety")
    switches = "trace,profile,stacks,allocs"
    with Hooked(folder, "variety.py", "stop", VMGLASS=switches, VMGLASS_RING=8192) as live:
        assert "SIGTRAP" in live("run")
        with live.open_core() as core:
            yield {"live": live, "core": core, "folder": folder}


@pytest.mark.parametrize("source", ["live", "core"])
def test_events_equal_those_of_setprofile(stopped, source):
    expected = oracle(stopped["folder"], "variety.py", "events")
    assert ["fail", "raises"] in expected and ["call", "brief_19_é€𝄞"] in expected
    assert within_everything(listing(stopped[source], "vm trace -all")["events"]) == expected


@pytest.mark.parametrize("source", ["live", "core"])
def test_counts_equal_those_of_cprofile(stopped, source):
    expected = oracle(stopped["folder"], "variety.py", "counts")
    document = listing(stopped[source], "vm profile -all")
    outside = {"<module>": 1, "Table": 1, "Pause": 1}
    assert calls(document) == {**expected["calls"], **outside}
    edges = {}
    for site in rows(document, "sites"):
        if site["caller"] in expected["calls"]:
            edge = f"{site['caller']} {site['procedure']}"
            edges[edge] = edges.get(edge, 0) + site["calls"]
    assert edges == expected["edges"]
    unfinished = [row for row in rows(document) if row["calls"] != row["exits"] + row["fails"]]
    assert [row["procedure"] for row in unfinished] == ["<module>"]


@pytest.mark.parametrize("command", ["vm trace -all", "vm profile -all", "vm allocs -all"])
def test_a_core_shows_what_the_process_did(stopped, command):
    live, core = (listing(stopped[source], command) for source in ("live", "core"))
    core["notes"] = [note for note in core["notes"] if "no build ID" not in note]  # conda-forge's
    assert core == live
    assert stopped["core"](command).startswith(stopped["live"](command))


@pytest.mark.parametrize("source", ["live", "core"])
def test_other_tools_read_the_exports(stopped, source, tmp_path):
    forms = ("callgrind", "dot", "folded")
    for form in forms:
        assert "Wrote" in stopped[source](f"vm profile -{form} {tmp_path / form}")
    annotated = run("callgrind_annotate", "--threshold=100", "--auto=no", tmp_path / "callgrind")
    assert annotated.stderr == ""
    assert re.search(r"^ *60 .*:Table\.__getitem__$", annotated.stdout, re.MULTILINE)
    drawn = run("dot", "-Tsvg", tmp_path / "dot")
    assert drawn.stderr == "" and "brief_7_é€𝄞" in drawn.stdout
    folded = (tmp_path / "folded").read_text().splitlines()
    assert "<module>;everything;specialised;Table.__getitem__ 60" in folded


def test_each_thread_has_its_own_events(tmp_path):
    expected = oracle(tmp_path, "variety.py", "events")
    with Hooked(tmp_path, "variety.py", "threads", "stop", VMGLASS="trace") as live:
        live("run")
        with live.open_core() as core:
            for gdb in (live, core):
                threads = {}
                for event in listing(gdb, "vm trace -all")["events"]:
                    threads.setdefault(event["recording"], []).append(event)
                workers = [each for each in threads.values() if each[0]["procedure"] == "worker"]
                assert [within_everything(events) for events in workers] == [expected] * 3


@pytest.fixture(scope="module")
def tally(tmp_path_factory):
    """What allocate.py asks of each domain, on a Python with no hooks."""
    library = tmp_path_factory.mktemp("tally") / "tally.so"
    run("cc", "-shared", "-fPIC", f"-I{INCLUDE}", PROGRAMS / "tally.c", "-o", library)
    env = {**REPEATABLE, "PYTHONMALLOC": ALLOCATORS[0]}
    return json.loads(run(PYTHON, "-S", PROGRAMS / "allocate.py", library, env=env).stdout)


def totals(document):
    return {kind["kind"]: [kind["count"], kind["bytes"]] for kind in document["kinds"]}


@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_allocations_equal_an_independent_tally(tmp_path, tally, allocator):
    assert all(count for count, _ in tally.values())
    with Hooked(tmp_path, "allocate.py", "stop", PYTHONMALLOC=allocator) as live:
        live("run", "vm allocs on", "continue")
        assert totals(listing(live, "vm allocs")) == tally
        with live.open_core() as core:
            assert totals(listing(core, "vm allocs")) == tally


def test_a_mark_and_a_reset_leave_out_what_came_before(tmp_path, tally):
    with Hooked(tmp_path, "allocate.py", "stop", VMGLASS="allocs,time") as gdb:
        gdb("run", "vm allocs mark", "continue")
        assert totals(listing(gdb, "vm allocs -since")) == tally
        gdb("run", "vm allocs reset", "continue")
        document = listing(gdb, "vm allocs")
        assert totals(document) == tally
        assert all(kind["timed"] == kind["count"] for kind in document["kinds"])


def test_a_deep_stack_is_walked_across_the_extra_c_stacks(tmp_path):
    with Hooked(tmp_path, "deep.py", 30000, "stop") as gdb:
        gdb("run")
        assert listing(gdb, "vm check")["checked"]["frames"] == 30003
