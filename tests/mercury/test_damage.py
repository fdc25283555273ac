"""Scribbled stacks: the frames up to the damage, then its address."""

import random

import pytest
from mercury_report import WORD
from mercury_runtime import RUNTIME
from mercury_session import calls_of, sound, stopped


@pytest.fixture(scope="module")
def gdb(driver, tmp_path_factory):
    with stopped(driver, tmp_path_factory.mktemp("damage"), "plain") as session:
        yield session


def damaged(gdb, address, word, *commands):
    place = f"*(unsigned long *){address:#x}"
    gdb(f"set $saved = {place}", f"set {place} = {word:#x}")
    documents = [gdb.json(command) for command in commands]
    gdb(f"set {place} = $saved")
    return documents


def problem_addresses(document):
    return {int(problem["address"], 16) for problem in document["problems"]}


def nth_frame(gdb, shape, n):
    frames = gdb.report().nondet
    index = [i for i, frame in enumerate(frames) if frame["shape"] == shape][n]
    return index, frames[index]["address"]


@pytest.mark.parametrize("distance", [0, -8, 1, 2, 1 << 30])
def test_a_bad_prevfr(gdb, distance):
    index, address = nth_frame(gdb, "ordinary", 20)
    for document in damaged(gdb, address, address - distance * WORD, "vm choices -all", "vm check"):
        assert address in problem_addresses(document)
        assert document.get("choices") is None or len(document["choices"]) == index


@pytest.mark.grade(RUNTIME.has("stseg"))
def test_a_sentinel_that_links_to_its_own_segment(gdb):
    index, address = nth_frame(gdb, "sentinel", 0)
    (document,) = damaged(gdb, address, address + 7 * WORD, "vm choices -all")
    assert (len(document["choices"]), problem_addresses(document)) == (index, {address})


@pytest.mark.grade(RUNTIME.has("stseg"))
def test_a_sentinel_whose_redoip_is_hijacked(gdb):
    index, address = nth_frame(gdb, "sentinel", 0)
    label = gdb.report().labels["walk__once_0_0_i2"]
    (document,) = damaged(gdb, address - WORD, label, "vm choices -all")
    assert (document["choices"][index]["layout"], document["problems"]) == ("sentinel", [])


@pytest.mark.grade(RUNTIME.has("stseg"))
def test_a_bad_link_between_det_segments(gdb):
    link = gdb.report().origins["det"][-1] + 2 * WORD
    (document,) = damaged(gdb, link, link, "vm bt")
    assert problem_addresses(document) == {link}


@pytest.mark.parametrize("slot", [1, 2, 3, 4], ids=["redoip", "redofr", "succip", "succfr"])
def test_check_names_a_bad_slot(gdb, slot):
    address = nth_frame(gdb, "ordinary", 0)[1] - slot * WORD
    (document,) = damaged(gdb, address, 0x1238, "vm check")
    assert address in problem_addresses(document)


@pytest.mark.grade(RUNTIME.has_layouts)
def test_a_bad_return_address_in_a_det_frame(gdb):
    frame = [f for f in calls_of(gdb) if f["procedure"] == "walk.descend/1-0"][3]
    slot = int(frame["address"], 16) - 6 * WORD
    (document,) = damaged(gdb, slot, 0x1238, "vm bt -all")
    assert (len(document["frames"]), problem_addresses(document)) == (frame["index"] + 1, {slot})


def test_random_scribbles_never_stop_gdb_and_leave_no_trace(gdb):
    before = sound(gdb, "vm bt")
    report = gdb.report()
    choose = random.Random(1).choice
    tops = [report.registers["sp"], report.registers["maxfr"]]
    words = [0, 1, (1 << 8 * WORD) - 1, *tops, *list(report.labels.values())[::3]]
    links = {frame["address"] - slot * WORD for frame in report.nondet for slot in range(3)}
    noticed = 0
    for _ in range(80):
        address, word = choose(tops) - choose(range(30)) * WORD, choose(words)
        documents = damaged(gdb, address, word, "vm bt -full", "vm choices", "vm check")
        if address in links and word in words[:3]:
            assert address in problem_addresses(documents[-1])
            noticed += 1
    assert noticed, "no scribble put a wild word in a link"
    assert sound(gdb, "vm bt") == before
