"""One deep state, seen live, from a core and through the target's own helpers."""

import pytest
from mercury_runtime import RUNTIME
from mercury_session import (
    DEPTH,
    WIDTH,
    assert_calls_are,
    assert_calls_match,
    assert_choices_match,
    assert_registers_match,
    calls_of,
    expected_calls,
    registers_of,
    slots_of,
    sound,
    stopped,
)
from support.debugger import Gdb


@pytest.fixture(scope="module", params=["live", "core", "target", "aborted core"])
def gdb(request, driver, tmp_path_factory):
    directory = tmp_path_factory.mktemp("views")
    with stopped(driver, directory, "abort" if "abort" in request.param else "plain") as live:
        if request.param == "target":
            assert live("set vm helpers target") == ""
        if "core" not in request.param:
            yield live
            return
        path = live.core(directory / "core")
    with Gdb(driver, path) as core:
        core.report = live.report
        yield core
    path.unlink()


def test_the_nondet_stack_is_the_runtimes(gdb):
    shapes = {choice["layout"] for choice in assert_choices_match(gdb, gdb.report())}
    assert shapes - {"sentinel"} == {"ordinary", "temp", "det-temp"}
    assert ("sentinel" in shapes) == RUNTIME.has("stseg")


def test_frame_variables_and_alternatives(gdb):
    labels = gdb.report().labels
    choices = sound(gdb, "vm choices -all")["choices"]
    own = [c for c in choices if int(c["pc"], 16) == labels["walk__choose_1_0_i1"]]
    assert {choice["procedure"] for choice in own} == {"walk.choose/1-0"}
    assert [[(slot["name"], slot["value"]) for slot in choice["slots"]] for choice in own] == [
        [("framevar1", str(n)), ("framevar2", "-7")] for n in range(WIDTH + 1)
    ]
    assert choices[0]["alternative"] == "MR_do_fail"


def test_registers_survive_foreign_code(gdb):
    assert_registers_match(gdb, gdb.report())


def test_heap_pointers_are_marked(gdb):
    registers = registers_of(gdb)
    assert registers["r2"]["value"].startswith("gc heap 0x" if RUNTIME.has("gc") else "heap+")
    assert registers["r2"]["value"].endswith(" (tag 1)")
    assert [registers[name]["value"] for name in ("r1", "r3")] == ["101", "-3"]


def test_the_chain_of_calls(gdb):
    assert_calls_are(calls_of(gdb), expected_calls())


@pytest.mark.grade(RUNTIME.has_layouts)
def test_calls_are_the_layout_dump(gdb):
    frames = calls_of(gdb)
    assert_calls_match(frames, gdb.report())
    assert not any(frame["guess"] for frame in frames)


def test_the_det_stack_is_cut_into_its_frames(gdb):
    frames = sound(gdb, "vm stack -all det")["frames"]
    descents = [slots_of(frame) for frame in frames if frame["words"] == 7]
    assert [slots["stackvar1"]["value"] for slots in descents] == list(map(str, range(DEPTH + 1)))
    assert all(frame["guess"] for frame in frames)


def test_every_label_is_named_after_its_procedure(gdb):
    for label, address in gdb.report().labels.items():
        module, name, arity, mode, _ = label.removeprefix("fn__").replace("__", "_").split("_")
        (found,) = sound(gdb, f"vm label {address:#x}")["labels"]
        assert found["name"].startswith(f"{module}.{name}/{arity}-{mode}")
        assert found["kind"] == "internal"


def test_check_finds_nothing_wrong(gdb):
    checked = sound(gdb, "vm check")["checked"]
    assert checked["choices"] == len(gdb.report().nondet)
    separators = 0 if RUNTIME.knows_frames or RUNTIME.has("mmsc") else 1
    assert checked["frames"] == len(expected_calls()) + separators


def test_zones_have_the_runtimes_segments(gdb):
    report = gdb.report()
    for stack, zone in (("det", "det"), ("non", "nondet")):
        origins = report.origins[stack]
        assert (len(origins) > 2) == RUNTIME.has("stseg")
        place = f"{zone} segment 1, offset 9" if len(origins) > 1 else f"{zone}+9"
        assert place in gdb(f"vm where (void **){origins[min(1, len(origins) - 1)]:#x} + 9")
