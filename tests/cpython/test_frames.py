"""Frames, variables, labels and the datastack, against `traceback` and `repr`."""

import linecache
import re

import pytest

from cpython.harness import PROGRAMS, PYTHON, UNLIMITED, Python
from cpython.harness import expected_sites, frames, select, site, sites, slot_named, variables
from cpython.versions import MINOR

CALLS = PROGRAMS / "appels_é.py"


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with Python(tmp_path_factory.mktemp("calls"), CALLS) as gdb:
        yield gdb


@pytest.fixture(scope="module", params=["live", "core", "target"])
def gdb(request, live):
    if request.param == "core":
        with live.open_core() as core:
            yield core
    elif request.param == "target":
        assert live("set vm helpers target") == ""
        yield live
        live("set vm helpers gdb")
    else:
        yield live


def test_there_is_no_debug_info(live):
    assert "No line number" in live("info line _PyEval_EvalFrameDefault")


def test_frames_are_those_of_traceback(gdb, live):
    assert sites(gdb) == expected_sites(live.oracle()["frames"])


def test_variables_are_those_of_repr(gdb, live):
    gdb(*UNLIMITED)
    compared = set()
    for frame, expected in zip(frames(gdb, "-full"), live.oracle()["frames"], strict=True):
        if frame["file"] != str(CALLS) or frame["procedure"] in ("<module>", "Body"):
            continue
        shown = {name: value for name, value in variables(frame).items() if value != "<unbound>"}
        assert shown == expected["variables"]
        compared |= set(shown)
    assert compared >= {"größe", "rest", "options", "shared", "own", "self", "count"}
    assert (".0" if MINOR == 11 else "side") in compared


def test_unbound_variables_cells_and_namespaces(gdb):
    select(gdb, "最深")
    assert slot_named(gdb, "unbound")["value"] == "<unbound>"
    select(gdb, "closure")
    cell = re.fullmatch(r"cell (0x\w+)", slot_named(gdb, "shared")["place"]).group(1)
    select(gdb, "inner")
    assert slot_named(gdb, "shared")["place"] == f"free, cell {cell}"
    select(gdb, "Body")
    assert slot_named(gdb, "width")["value"] == "3"
    select(gdb, "<module>")
    assert gdb.json("vm print greeting")["value"] == "'héllo'"


def test_a_sound_stack_passes_the_check(gdb, live):
    document = gdb.json("vm check")
    assert document["problems"] == []
    assert document["checked"]["engines"] == 1
    assert document["checked"]["frames"] == len(live.oracle()["frames"])


def test_source_text_is_shown(live):
    printed = live("vm bt -all")
    for _, file, line in expected_sites(live.oracle()["frames"]):
        assert linecache.getline(file, line).strip() in printed


def test_each_entry_from_c_has_its_own_native_frame(live):
    """Names the Python frames that each call of the interpreter runs."""
    groups, group = [], []
    for frame in frames(live, "-mixed"):
        if frame["kind"] != "native":
            group.append(frame["procedure"])
        elif group or frame["procedure"] == "_PyEval_EvalFrameDefault":
            assert frame["procedure"] == "_PyEval_EvalFrameDefault"
            groups.append(group)
            group = []
    comprehension = ["<listcomp>"] if MINOR == 11 else []
    assert groups[0] == ["stop", "最深", "inner", "closure", *comprehension, "__init__"]
    # From 3.12 a SEND that has been specialised stays in the interpreter.
    if MINOR == 11:
        assert groups[1:5] == [["producer"], ["delegate"], ["leaf"], ["task"]]
    assert ["compare"] == next(group[-1:] for group in groups if "compare" in group)
    assert groups[-3:] == [["<lambda>"], ["warm"] * 31 + ["Body"], ["<module>"]]
    assert sum(groups, []) == [name for name, _, _ in expected_sites(live.oracle()["frames"])]


def test_plain_bt_shows_frames_and_arguments_in_the_same_order(live):
    printed = live("set width 0", "bt")
    wanted = ("_PyEval_EvalFrameDefault", "最深", "__init__", "producer", "leaf", "compare")
    shown = re.findall(rf"\b({'|'.join(wanted)}) \(", printed)
    mixed = [frame["procedure"] for frame in frames(live, "-mixed")]
    assert shown == [name for name in mixed if name in wanted]
    assert re.search(r"最深 \(größe=5, flag=True, rest=\('é',\), options=\{'key'", printed)


def test_labels_name_bytecode_and_find_functions(gdb):
    frame = select(gdb, "__init__")
    assert frame["detail"] == "Shape.__init__"
    (label,) = gdb.json(f"vm label {frame['pc']}")["labels"]
    offset = int(re.fullmatch(r"__init__\+(\d+)", label["name"]).group(1))
    (entry,) = gdb.json("vm label Shape.__init__")["labels"]
    assert int(entry["address"], 16) + offset == int(frame["pc"], 16)


def test_data_is_not_mistaken_for_bytecode(live):
    select(live, "closure")
    (label,) = live.json(f"vm label {slot_named(live, 'own')['word']}")["labels"]
    assert label["kind"] == "unknown"


def test_dump_from_inside_the_process(live):
    printed = live("call (int) vmg_dump(1)")
    assert printed.rstrip().endswith("= 0")
    for name, file, line in expected_sites(live.oracle()["frames"]):
        assert re.search(rf"{re.escape(name)} .*{re.escape(file.split('/')[-1])}:{line}", printed)


def test_a_deep_stack_spans_chunks(tmp_path):
    with Python(tmp_path, PROGRAMS / "deep.py", 10_000) as gdb:
        listed = frames(gdb)
        lines = [10] + [9] * 9_998 + [14]
        assert [frame["line"] for frame in listed] == lines
        assert {frame["zone"] for frame in listed} == {"datastack"}
        segments = [frame["segment"] for frame in listed]
        assert segments == sorted(segments, reverse=True)
        assert set(segments) == set(range(segments[0] + 1)) and segments[0] > 50
        assert listed[-1]["offset"] == 1  # the first word of the oldest chunk is never used
        assert gdb.json("vm check")["problems"] == []


@pytest.mark.skipif(MINOR != 11, reason="only frames of this size fill a chunk")
def test_chunks_report_their_use_even_when_the_newest_is_full(tmp_path):
    frame_words, frames_in_chunk = 14, 146
    with Python(tmp_path, PROGRAMS / "deep.py", 3 * frames_in_chunk - 1) as gdb:
        listed = frames(gdb)
        tops = {frame["segment"]: frame["offset"] + frame_words for frame in reversed(listed)}
        assert {zone["segment"]: zone["used"] for zone in gdb.json("vm zones")["zones"]} == tops
        assert tops[2] == frame_words * frames_in_chunk


def test_throw_finalisers_tracing_and_handlers(tmp_path):
    with Python(tmp_path, PROGRAMS / "unusual.py") as gdb:
        for caller in ("catcher", "__del__", "finalised", "tracer", "handling"):
            listed = frames(gdb)
            assert listed[1]["procedure"] == caller
            assert [site(frame) for frame in listed] == expected_sites(gdb.oracle()["frames"])
            assert gdb.json("vm check")["problems"] == []
            registers = {each["name"]: each["value"] for each in gdb.json("vm regs")["registers"]}
            gdb("continue")
        assert registers["exc_value"] == "ValueError('bad', 2)"


def test_specialised_calls_have_the_frames_of_traceback(tmp_path):
    with Python(tmp_path, PROGRAMS / "specialised.py") as gdb:
        for _ in ("plain", "traced"):
            oracle = gdb.oracle()
            assert sites(gdb) == expected_sites(oracle["frames"])
            assert gdb.json("vm check")["problems"] == []
            select(gdb, "<module>")
            assert gdb.json("vm print paused.gi_yieldfrom")["word"] == oracle["awaited"]
            assert len(oracle["forms"]) >= (2 if MINOR == 11 else 5)
            gdb("continue")


def test_a_file_name_that_is_not_utf8(tmp_path):
    program = tmp_path / "caf\udce9.py"
    program.write_text("import signal\nsignal.raise_signal(signal.SIGTRAP)  # found\n")
    with Python(tmp_path, program, python=PYTHON) as gdb:
        assert "# found" in gdb("vm bt")


@pytest.mark.skipif(MINOR >= 15, reason="it crashes that Python")
def test_a_frame_that_a_frame_object_owns(tmp_path):
    with Python(tmp_path, PROGRAMS / "frame_object.py") as gdb:
        assert sites(gdb) == expected_sites(gdb.oracle()["frames"])
        assert select(gdb, "<module>")["file"] == "<snippet>"
        assert slot_named(gdb, "width")["value"] == "3"
        assert gdb.json("vm check")["problems"] == []


def test_code_that_no_function_holds_has_labels(tmp_path):
    program = "import os; loose = compile('1', 'loose.py', 'eval'); os.abort()"
    with Python(tmp_path, "-c", program) as gdb:
        (label,) = gdb.json(f"vm label {slot_named(gdb, 'loose')['word']}")["labels"]
    assert label["name"] == "code object of <module>"


def test_asking_about_the_c_stack_does_not_grow_it(tmp_path):
    with Python(tmp_path, "-c", "import os; os.abort()") as gdb:
        before = gdb("info proc mappings")
        assert "in no zone" in gdb("vm where $sp") and "in no zone" in gdb("vm where $sp - 500000")
        assert "[stack]" in before and gdb("info proc mappings") == before
