"""Stops that are harder than a call to C: faults, prologues, commits, callbacks, empty tables."""

import pytest
from mercury_runtime import RUNTIME
from mercury_session import (
    DEPTH,
    assert_calls_are,
    assert_calls_match,
    assert_choices_match,
    assert_registers_match,
    calls_of,
    expected_calls,
    procedures,
    registers_of,
    sound,
    stopped,
)

ENTRY = "_entry_mercury__" if RUNTIME.has("asm") else "mercury__"


def words_in_use(gdb, register):
    return int(registers_of(gdb)[register]["value"].split("+")[1])


def test_a_det_program_has_its_calls_in_order(driver, tmp_path):
    with stopped(driver, tmp_path, "det") as gdb:
        frames = calls_of(gdb)
        descents = ["walk.descend/1-0"] * (DEPTH + 1)
        assert procedures(frames) == ["walk.probe/0-0", *descents, "walk.main/2-0"]
        assert int(frames[0]["address"], 16) == gdb.report().registers["sp"]
        gdb("vm frame 5")
        assert "stackvar1 = 4 " in gdb("vm locals")


def test_after_a_commit_maxfr_is_in_an_older_segment(driver, tmp_path):
    with stopped(driver, tmp_path, "commit") as gdb:
        report = gdb.report()
        assert (len(report.origins["non"]) > 1) == RUNTIME.has("stseg")
        assert len(assert_choices_match(gdb, report)) == 1
        assert procedures(calls_of(gdb))[:3] == [
            "walk.probe/0-0",
            "walk.once/0-0",
            "walk.descend/1-0",
        ]


def test_labels_and_layouts_are_found_while_the_tables_are_empty(driver, tmp_path):
    with stopped(driver, tmp_path, "lazy", first=["break before_tables"]) as gdb:
        early = calls_of(gdb)
        assert_calls_are(early, expected_calls())
        gdb("continue")
        late = calls_of(gdb)
        assert [frame["address"] for frame in early] == [frame["address"] for frame in late]


def test_a_fault_in_a_procedure_with_no_frame(driver, tmp_path):
    with stopped(driver, tmp_path, "leaf") as gdb:
        assert "SIGSEGV" in gdb.stop
        calls = ["walk.leaf/0-0", *expected_calls()]
        assert_calls_are(calls_of(gdb), calls)
        # The runtime's own handler goes on to end the process.
        gdb("break MR_dump_prev_locations", "continue")
        assert "signal handler called" in gdb("bt 8")
        assert_calls_are(calls_of(gdb), calls)
        assert_choices_match(gdb, gdb.report())


@pytest.mark.parametrize("procedure", ["walk__probe_0_0", "walk__pick_0_0"])
def test_no_instruction_of_a_prologue_gives_a_wrong_certain_frame(driver, tmp_path, procedure):
    calls = expected_calls(2, 2)
    calls = calls if "probe" in procedure else calls[1:]
    with stopped(driver, tmp_path, "plain", 2, 2, [f"break *&{ENTRY}{procedure}"]) as gdb:
        assert procedures(calls_of(gdb))[:2] == calls[:2]
        assert sorted(procedures(calls_of(gdb))) == sorted(calls)
        for _ in range(12):
            gdb("nexti")
            frames = [f for f in gdb.json("vm bt -all")["frames"] if f["kind"] != "transition"]
            assert frames[0]["procedure"] == calls[0]
            assert procedures(frames) == calls or all(frame["guess"] for frame in frames[1:])


def test_calls_go_on_beyond_a_callback_from_c(driver, tmp_path):
    with stopped(driver, tmp_path, "callback", 8, 4) as gdb:
        assert_choices_match(gdb, gdb.report(1))
        frames = sound(gdb, "vm bt -all")["frames"]
        (boundary,) = [f["index"] for f in frames if f["procedure"] == "engine_done"]
        assert frames[boundary - 1]["procedure"] == "walk.worker/0-0"
        calls = expected_calls(4, 2, "walk.worker/0-0") + expected_calls(8, 4)
        found = procedures(calls_of(gdb))
        if RUNTIME.knows_frames or RUNTIME.has("mmsc"):
            assert found == calls
        else:
            # A scan sees nothing of the procedure that called C.
            calls.remove("walk.probe/0-0")
            assert sorted(found) == sorted(calls)
        mixed = procedures(sound(gdb, "vm bt -mixed")["frames"])
        assert mixed.index("foreign_call") < mixed.index("walk.pick/0-0") < mixed.index("main")


def test_the_calls_that_backtracking_would_resume(driver, tmp_path):
    with stopped(driver, tmp_path, "plain", 1, 1) as gdb:
        choices = sound(gdb, "vm choices")["choices"]
        index = {choice["procedure"]: choice["index"] for choice in choices}
        side = calls_of(gdb, f"vm bt -choice {index['walk.side/0-0']}")
        assert procedures(side) == ["walk.side/0-0", "walk.choose/1-0", "walk.once/0-0"]
        once = calls_of(gdb, f"vm bt -choice {index['walk.once/0-0']}")
        assert procedures(once) == expected_calls(1, 1)[-4:]


@pytest.mark.grade(not RUNTIME.has("stseg"))
def test_det_stack_overflow(driver, tmp_path):
    with stopped(driver, tmp_path, "plain", 10**8, first=["set env MERCURY_OPTIONS="]) as gdb:
        assert "SIGSEGV" in gdb.stop
        frames = calls_of(gdb, "vm bt")
        assert set(procedures(frames[:-1])) == {"walk.descend/1-0"}
        assert frames[-1]["procedure"] == "walk.main/2-0"
        # main has one word and descend seven, and the newest may not have moved sp yet.
        assert frames[-1]["index"] - (words_in_use(gdb, "sp") - 1 - 4) // 7 in (0, 1)


@pytest.mark.grade(not RUNTIME.has("stseg"))
def test_nondet_stack_overflow(driver, tmp_path):
    with stopped(driver, tmp_path, "plain", 1, 10**8) as gdb:
        assert "SIGSEGV" in gdb.stop
        choices = sound(gdb, "vm choices")["choices"]
        assert choices[0]["guess"]
        assert choices[-2]["procedure"] == "walk.once/0-0"
        assert choices[0]["offset"] == words_in_use(gdb, "maxfr")
        # Twelve calls of choose leave 12 + 4 + 3 frames, of 111 words.
        assert choices[-1]["index"] == pytest.approx(choices[0]["offset"] * 19 / 111, abs=8)


def test_a_stripped_program(stripped, tmp_path):
    with stopped(stripped, tmp_path, "plain") as gdb:
        report = gdb.report()
        assert_registers_match(gdb, report)
        choices = assert_choices_match(gdb, report)
        assert choices[0]["alternative"] == "MR_do_fail"
        frames = calls_of(gdb)
        assert len(frames) == len(expected_calls())
        if RUNTIME.has_layouts:
            if not RUNTIME.has("asm"):  # an entry is then a C function that nothing registers
                frames[0]["procedure"] = frames[0]["procedure"] or "walk.probe/0-0"
            assert_calls_match(frames, report)


def test_high_level_c_is_refused_by_name(tmp_path, monkeypatch):
    (tmp_path / "empty.c").write_text("int main(void) { return 0; }\n")
    monkeypatch.setenv("MERCURY_CFLAGS", "")
    program = RUNTIME.compile(tmp_path / "hlc", tmp_path / "empty.c", components=["hlc", "gc"])
    with stopped(program, tmp_path, "plain", first=["break main"]) as gdb:
        assert "grade hlc.gc is high-level C" in gdb("vm bt")
