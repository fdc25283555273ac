"""A machine that is between two states is not damaged; one whose data is gone is."""

import pytest
from gprolog.helpers import FROM_C, frames, names, stopped, survey, symbols, values

WALKS = ("vm bt", "vm choices", "vm stack trail", "vm check")
BANK, ATOMS, PREDICATES = "save_reg_bank", "pl_atom_tbl", "pl_pred_tbl"


@pytest.fixture(scope="module")
def unsettled(build):
    return build("unsettled")


def complaints(gdb, command):
    return [problem["message"] for problem in gdb.json(command)["problems"]]


@pytest.mark.parametrize(
    "scenario, start",
    [("trail", "here"), ("failed_query", "Call_Prolog_Fail"), ("error", "Pl_Throw_2")],
)
def test_no_instruction_is_called_damaged(unsettled, scenario, start):
    with stopped(unsettled, scenario, at=start) as gdb:
        found = survey(gdb, symbols(unsettled)["here"], "['check'], most_steps=1200")
    assert found["alarms"] == [] and found["checked"] > 200


def test_the_first_choice_point_is_made_with_no_clause_running(unsettled):
    with stopped(unsettled, "error", at="Pl_Create_Choice_Point") as gdb:
        found = survey(gdb, symbols(unsettled)["here"], "most_steps=60")
    assert found["alarms"] == [] and found["checked"] > 50


def test_the_frames_of_a_failed_query_are_skipped(unsettled):
    with stopped(unsettled, "failed_query", at="Pl_Query_End") as gdb:
        shown = frames(gdb)
    assert names(shown)[:2] == ["bare_query/1", "attempt/2"] and shown[1]["guess"]
    assert values(shown[1]["slots"]) == {"Y0": "one", "Y1": "two"}
    assert names(shown)[3:] == ["main/0", FROM_C]  # after the negation's own frame


def test_a_table_that_is_being_enlarged(unsettled):
    with stopped(unsettled, "predicates") as gdb:
        gdb("delete", "tbreak Pl_Hash_Realloc_Table", "continue", "tbreak free", "continue")
        for _ in ("moved", "freed"):
            checked = gdb.json("vm check")
            assert checked["problems"] == []
            assert "enlarging the table of predicates" in checked["notes"][0]
            gdb("finish")
        gdb("finish")
        assert names(frames(gdb))[-3:] == ["scenario/1", "main/0", FROM_C]


@pytest.mark.parametrize(
    "variables, complaint",
    [
        ([BANK], "no register bank"),
        ([BANK, ATOMS, PREDICATES, "p_jumper"], "no register bank"),
        ([ATOMS], "no atoms"),
        ([PREDICATES], "no predicates"),
        (["p_jumper"], "no record of a call from C"),
        (["pl_stk_tbl + 3 * 48 + 40"], "zones has no memory"),
    ],
)
def test_zeroed_variables_are_a_problem(search, variables, complaint):
    with stopped(search, "queens") as gdb:
        gdb(*(f"set *(long *) ((char *) &{variable}) = 0" for variable in variables))
        for command in WALKS:
            assert any(complaint in message for message in complaints(gdb, command)), command


def test_a_loop_in_the_table_of_predicates(search):
    with stopped(search, "queens") as gdb:
        gdb(f"set $bucket = *(long ***) &{PREDICATES} + 3")
        gdb("python while not gdb.parse_and_eval('*$bucket'): gdb.execute('set $bucket++')")
        gdb("set **$bucket = *$bucket")
        assert "the table of predicates loops" in complaints(gdb, "vm check")


def test_a_damaged_trail_is_still_found(search):
    with stopped(search, "trail") as gdb:
        gdb("set ((long *) $r13)[-1] = 0")
        (complaint,) = complaints(gdb, "vm check")
    assert complaint.endswith("refers to no cell")
