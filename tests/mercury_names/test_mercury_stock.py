"""Stock programs, by the installed profiles, on a hand-made asm_fast machine with empty tables."""

import json
import re

import pytest
from specimens.mercury import PROGRAMS, stock
from support import LAUNCHER, run
from support.debugger import Gdb

SAMPLES = dict(
    line.split(" = ", 1) for line in (PROGRAMS / "stock/samples.txt").read_text().splitlines()
)
CALLERS = [("first/1-0", 30), ("descend/1-0", 21), ("descend/1-0", 20), ("main/2-0", 10)]


@pytest.fixture(scope="module")
def debug(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("debug"), "-DDEBUG", "-s")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def at_call(debug):
    with Gdb(debug) as gdb:
        gdb("run 1 2 0", "vm frame 4")
        yield gdb


def sound(gdb, command, key):
    document = gdb.json(command)
    assert (document["problems"], document["notes"]) == ([], [])
    assert not any(row.get("guess") for row in document[key])
    return document[key]


def places(frames):
    return [(frame["procedure"].removeprefix("search."), frame["line"]) for frame in frames]


def names(frames):
    return [name for name, _ in places(frames)]


def variables(frame):
    return {slot["variable"]: slot["value"] for slot in frame["slots"]}


def test_each_event_has_its_line_variables_and_callers(debug):
    passed = {"TypeInfo_for_T": "int", "Xs": "[1, 2]"}
    with Gdb(debug) as gdb:
        for resume, port, live in (
            (["run 1 2 0"], "CALL", passed),
            (["continue"], "EXIT", {**passed, "X": "1"}),
            (["continue", "continue"], "REDO", passed),
        ):
            gdb(*resume)
            frames = sound(gdb, "vm bt -full", "frames")
            assert places(frames) == [("member/2-0", 40), *CALLERS]
            assert (frames[0]["detail"], variables(frames[0])) == (f"{port} event", live)
            # X is to be returned in a register, which does not hold it yet.
            assert variables(frames[1]) == {"Xs": "[1, 2]"}
        choices = sound(gdb, "vm choices", "choices")
        assert names(choices) == ["member/2-0", "member/2-0", "first/1-0", "MR_do_interpreter"]
        assert choices[0]["alternative"] == "MR_do_trace_redo_fail_deep"
        assert "Xs=[1, 2]" in gdb("bt")


def test_between_events_only_the_procedures_line_is_known(debug):
    with Gdb(debug) as gdb:
        gdb("run 1 2 0", "continue", "continue")
        newest, caller, *_ = sound(gdb, "vm bt -full", "frames")
        assert places([newest, caller]) == [("accept/1-0", 50), ("first/1-0", 31)]
        assert (newest["detail"], newest["slots"]) == ("the procedure's line", [])
        alternative = sound(gdb, "vm choices", "choices")[1]
        assert (alternative["line"], variables(alternative)["Xs"]) == (41, "[1, 2]")


def test_terms_are_written_as_mdb_writes_them(at_call):
    shown = variables(sound(at_call, "vm bt -full", "frames")[-1])
    assert shown == {**SAMPLES, "STATE_VARIABLE_Total_2": "99", "Same": "99"}


@pytest.mark.parametrize(
    "path, value",
    [
        ("Table[0][1]", "2"),
        ("Floats[-1]", "nan"),
        ("Integers[3]", "-2i8"),
        ("Tree.swapped.key", "'y'"),
        ("Tree.swapped[3][0]", "2"),
        ("Nest[2][2][1][0]", "[3]"),
        ("Shapes[1][2]", "-5i8"),
        ("Shapes[2][1][1]", "7"),
        ("Any[2][0]", "green"),
        ("Closure[2]", "[8]"),
        ("Wrapped.inner", '"x"'),
    ],
)
def test_a_path_leads_into_a_term(at_call, path, value):
    assert at_call.json(f"vm print {path}")["value"] == value


def test_a_path_that_leads_nowhere_is_refused(at_call):
    assert "Table has no [2]" in at_call("vm print Table[2]")
    assert "Tree has no .right" in at_call("vm print Tree.right")


def test_long_cyclic_and_damaged_terms(debug):
    with Gdb(debug) as gdb:
        gdb("run 1 300 0", "vm frame 1", "set print elements 3")
        assert gdb.json("vm print Xs")["value"] == "[1, 2, 3, ...]"
        assert gdb.json("vm print Xs[299]")["value"] == "300"
        cell = int(gdb.json("vm print Xs")["word"], 16) - 1
        gdb("set print elements 5", f"set ((long *) {cell})[3] = {cell + 1}")
        assert gdb.json("vm print Xs")["value"] == "[1, 2, 1, 2, 1, ...]"
        for tail, shown, problem in (
            (cell + 2, f"<invalid {cell + 2:#x}>", "is no value of the type list"),
            (0x1001, "<unreadable 0x1000>", "cannot read a Mercury term"),
        ):
            gdb(f"set ((long *) {cell})[3] = {tail}")
            document = gdb.json("vm print Xs")
            assert re.match(rf"\[1, 2(,| \|) {shown}", document["value"])
            assert problem in document["problems"][0]["message"]


def test_a_tree_that_holds_itself_is_cut_at_the_limit_of_depth(debug):
    with Gdb(debug) as gdb:
        gdb("run 1 2 0", "vm frame 4", "set print max-depth unlimited")
        tree = int(gdb.json("vm print Tree")["word"], 16)
        gdb(f"set *(long *) {tree - 1} = {tree}")
        assert gdb.json("vm print Tree")["value"].startswith("node(" * 32 + "..., 1, ")
        assert gdb.json(f"vm print Tree{'.left' * 40}.key")["value"] == "1"


def test_a_line_stops_at_its_events_and_before_its_calls(debug):
    with Gdb(debug) as gdb:
        gdb("vm break search.m:21", "vm break search.m:40", "run 1 2 0")
        frames = sound(gdb, "vm bt", "frames")
        assert (places(frames), frames[0]["note"]) == (CALLERS[1:], "about to call")
        assert "Breakpoint 2, search.m:40" in gdb("continue")
        assert gdb.json("vm print Xs")["value"] == "[1, 2]"
        assert len(sound(gdb, "vm choices", "choices")) == 3
        assert "Line 11 of search.m has no event" in gdb("vm break search.m:11")
        assert "compiled for the debugger from other.m" in gdb("vm break other.m:11")


def test_a_plain_grade_under_a_commit(plain):
    with Gdb(plain) as gdb:
        gdb("run 1 3 2")
        calls = ["accept/1-0", *(name for name, _ in CALLERS)]
        assert names(sound(gdb, "vm bt", "frames")) == calls
        choices = sound(gdb, "vm choices", "choices")
        assert names(choices) == ["member/2-0"] * 3 + ["MR_do_interpreter"]
        assert [choice["alternative"] for choice in choices[:3]] == ["MR_do_fail"] * 3
        assert choices[3]["alternative"].startswith("search.first/1-0")
        assert choices[3]["note"] == "redoip borrowed"
        # The redoip that the commit has saved is no return address to a scan either.
        assert [frame["words"] for frame in gdb.json("vm stack det")["frames"]] == [5, 3, 3, 2, 4]
        # From here one path jumps to MR_do_redo, which is no tail call: the frame is still there.
        gdb("set *(long *) &stops_in_commit = 1", "continue")
        assert names(sound(gdb, "vm bt", "frames")) == calls[1:]


def test_a_stripped_core_is_read_without_gdb(plain, tmp_path):
    run("strip", "-o", tmp_path / "search", plain)
    with Gdb(tmp_path / "search") as gdb:
        gdb("run 2 3 2")
        core = gdb.core(tmp_path / "core")
    report = json.loads(run(LAUNCHER, "dump", "--json", core).stdout)
    (engine,) = report["runtimes"][0]["engines"]
    accept, first, *descents, main = [frame["procedure"] for frame in engine["frames"]]
    assert main == "main/2-0" and len(descents) == 3
    assert len({accept, first, *descents}) == 3
    assert all(re.fullmatch(r"<unnamed \.text\+0x\w+>", name) for name in (accept, *descents))
    owners = [choice["procedure"] for choice in engine["choices"]]
    assert len(set(owners[:3]) - {accept, first, *descents}) == 1


def test_check_passes_over_deep_stacks_and_misses_nothing(plain):
    with Gdb(plain) as gdb:
        gdb("run 9000 2000 1999")
        document = gdb.json("vm check")
        counts = {key: document["checked"][key] for key in ("frames", "choices", "others")}
        assert counts == {"frames": 9004, "choices": 2001, "others": 9004}
        assert document["problems"] == []
        choice = int(gdb.json("vm choices -all")["choices"][900]["address"], 16)
        frame = int(gdb.json("vm bt 1501")["frames"][1500]["address"], 16)
        for address in (*range(choice - 32, choice + 1, 8), frame - 16):
            gdb(f"set $saved = *(long *) {address}", f"set *(long *) {address} = 8")
            assert gdb.json("vm check")["problems"], hex(address)
            gdb(f"set *(long *) {address} = $saved")


def test_contexts_that_are_on_no_list_are_tasks(plain):
    with Gdb(plain) as gdb:
        gdb("run 0 1 0 waiting")
        tasks = {task["name"]: task for task in sound(gdb, "vm tasks", "tasks")}
        assert {name: task["state"] for name, task in tasks.items()} == {
            "main": "running",
            "reader": "waiting for a future",
            "taker": "waiting for a semaphore",
            "joiner": "waiting",
        }
        kinds = [tasks[name]["awaits"][0]["kind"] for name in ("reader", "taker", "joiner")]
        assert kinds == ["future", "semaphore", "parallel conjunction"]
        assert int(tasks["reader"]["awaits"][0]["object"], 16) == int(gdb("output/d &future"))
        for name in ("reader", "taker", "joiner"):
            gdb(f"vm task {name}")
            assert names(sound(gdb, "vm bt", "frames"))[-1] == "worker/1-0"
        gdb("set *(long *) &MR_thread_barrier_count = 9")
        assert "counts 10 contexts, of which 4 were found" in gdb("vm tasks")


@pytest.mark.parametrize(
    "grade, refusal",
    [("hlc_gc_tags3", "is high-level C"), ("reg_gc_tags3", "vmglass make-profile")],
)
def test_another_grade_is_refused_by_name(tmp_path, grade, refusal):
    with Gdb(stock(tmp_path, "-s", f"-DGRADE=MR_grade_v19_{grade}")) as gdb:
        gdb("run 0 1 0")
        answer = gdb("vm bt")
        assert f"v19_{grade}" in answer and refusal in answer
