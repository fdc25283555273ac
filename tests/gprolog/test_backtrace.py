"""`vm bt`, and GDB's own `bt`, through native code, bytecode and C."""

import re

import pytest
from gprolog.helpers import FROM_C, choices, frames, line_of, names, registers, stopped, values

BOTTOM = ["scenario/1", "main/0", FROM_C]


def in_order(text, words):
    return re.search(".*".join(map(re.escape, words)), text, re.DOTALL)


def test_sizes_are_exact_and_unset_variables_are_not_shown_as_terms(search):
    with stopped(search, "sizes") as gdb:
        shown = frames(gdb)
    assert names(shown) == ["here/0", "after_cut/1", *BOTTOM]
    assert values(shown[1]["slots"]) == {"Y0": "small", "Y1": "a", "Y2": "<unset>"}
    assert (shown[1]["line"], shown[1]["detail"]) == (line_of("search.pl", "after_cut"), "clause 1")
    assert not any(frame["guess"] for frame in shown)


def test_bytecode_environments_are_named(search, programs):
    with stopped(search, "consulted", programs / "consulted.pl") as gdb:
        shown = frames(gdb)
    assert names(shown) == ["here/0", "inner/2", "middle/2", "outer/1", *BOTTOM]
    assert [frame["kind"] for frame in shown[1:5]] == 3 * ["interpreted"] + ["compiled"]
    assert values(shown[2]["slots"]) == {"Y0": "7000000000000", "Y1": "<unset>"}
    assert values(shown[3]["slots"]) == {"Y0": "7", "Y1": "big(7)"}
    assert shown[3]["detail"] == "clause 2"
    assert shown[3]["file"].endswith("consulted.pl")


@pytest.mark.parametrize("program", ["search", "stripped"])
def test_calls_from_c_nest(program, request):
    with stopped(request.getfixturevalue("search"), "nested") as gdb:
        address = gdb("output/x (long) &here")
    with stopped(request.getfixturevalue(program), "nested", at=f"*{address}") as gdb:
        shown = frames(gdb)
    assert names(shown) == ["here/0", "level/1", *2 * [FROM_C, "query/1", "level/1"], *BOTTOM]
    assert [values(shown[i]["slots"])["Y0"] for i in (4, 7)] == ["2", "1"]


def test_c_and_prolog_frames_interleave(search):
    entry = ["Pl_Call_Prolog", "query"]
    with stopped(search, "nested") as gdb:
        mixed = names(gdb.json("vm bt -mixed -all")["frames"])
        plain = gdb("bt")
    wanted = ["here", "here/0", "level/1", *2 * [*entry, "query/1", "level/1"], *BOTTOM[:2]]
    wanted += ["Pl_Execute_Directive", "Pl_Start_Prolog", "main"]
    assert [name for name in mixed if name in wanted] == wanted
    assert in_order(plain, [*entry, *entry, "Pl_Start_Prolog", " main "]), plain
    assert not re.search(r"in (\?\?)? \(\)", plain)


def test_unwinding_survives_a_call_that_overwrites_the_return_address(search):
    with stopped(search, "seven") as gdb:
        assert names(frames(gdb)) == ["seven/7", *BOTTOM]
        assert in_order(gdb("bt"), ["seven", "Pl_Call_Compiled", " main "])


@pytest.mark.parametrize(
    "scenario, expected",
    [
        ("borrowed", ["here/0", "inside/1", FROM_C, "bare_query/1"]),
        ("again", ["here/0", "second/0", FROM_C, "second_solution/1"]),
        ("open", ["open_query/1"]),
    ],
)
def test_each_way_of_calling_from_c(search, scenario, expected):
    with stopped(search, scenario) as gdb:
        assert names(frames(gdb)) == expected + BOTTOM
        assert gdb.json("vm check")["problems"] == []


def test_the_chain_of_a_choice_point_is_what_backtracking_restores(search):
    def chain(rows):
        return [(row["procedure"], row["address"], row["pc"]) for row in rows]

    with stopped(search, "queens") as gdb:
        gdb("continue 4")
        oldest = [row for row in choices(gdb) if row["procedure"] == "sel/3"][-1]
        predicted = frames(gdb, f"-choice {oldest['index']}")
        assert chain(predicted) != chain(frames(gdb)[1:])
        gdb("delete", f"break *{oldest['pc']} if $r14 == {oldest['address']}", "continue")
        gdb("nexti")
        assert chain(frames(gdb)[1:]) == chain(predicted)


def test_the_chain_of_a_choice_point_passes_through_c(search):
    with stopped(search, "nested") as gdb:
        newer, older = [row["index"] for row in choices(gdb) if row["procedure"] == "pick/1"]
        assert names(frames(gdb, f"-choice {older}")) == ["level/1", *BOTTOM]
        through = names(frames(gdb, f"-choice {newer}"))
        assert through == ["level/1", FROM_C, "query/1", "level/1", *BOTTOM]
    with stopped(search, "open") as gdb:
        assert names(frames(gdb, "-choice 0")) == ["choose/1", FROM_C, "open_query/1", *BOTTOM]


@pytest.mark.parametrize("function", ["compare", "on_signal"])
def test_registers_and_frames_are_right_under_libc(search, function):
    with stopped(search, "libc") as gdb:
        before, choices_before = registers(gdb), choices(gdb)
        gdb("handle SIGUSR1 nostop", f"break foreign.c:{function}", "continue")
        if function == "on_signal":  # as a handler's own code might
            gdb("set $r12 = 1", "set $r14 = 2")
        assert int(gdb("output/d $r12 != (long) save_reg_bank"))
        after = registers(gdb)
        assert [after[name] for name in ("B", "H", "TR")] == [before[n] for n in ("B", "H", "TR")]
        assert choices(gdb) == choices_before
        running = "sort_in_libc/0" if function == "compare" else "signal_self/0"
        assert names(frames(gdb)) == [running, *BOTTOM]


def test_an_entry_has_its_arguments_and_a_return_has_none(search):
    with stopped(search, "queens", at="*X0_sel__a3") as gdb:
        live = {name: value for name, value in registers(gdb).items() if name.startswith("A")}
        shown = frames(gdb)
        assert list(live) == ["A1", "A2", "A3"] and live["A2"] == "[1,2,3,4]"
        assert names(shown[:2]) == ["sel/3", "place/3"] and values(shown[0]["slots"]) == live
        gdb(f"tbreak *{shown[1]['pc']}", "continue")
        assert "A1" not in registers(gdb)
        assert names(frames(gdb)) == names(shown[1:])


def test_an_error_does_not_lend_its_environment_to_the_caller(search):
    with stopped(search, "error", at="Pl_Throw_2") as gdb:
        shown = frames(gdb)
    assert names(shown[:3]) == ["'$unwind'/1", None, "'$catch_internal1'/5"]
    assert shown[1]["guess"] and shown[1]["slots"] == []


def test_every_call_that_raises_an_error_keeps_the_chain(search):
    running = set()
    with stopped(search, "error", at="Pl_Err_Type") as gdb:
        gdb("rbreak ^X1_24706C5F657272", "rbreak ^X1_247468726F77", "rbreak ^X1_24756E77696E64")
        while "'$unwind'/1" not in running:
            gdb("continue")
            shown = names(frames(gdb))
            assert shown[-5:] == [None, "'$catch_internal1'/5", *BOTTOM]
            running.add(shown[0])
    assert {"'$pl_err_type'/2", "'$throw'/4"} <= running


def test_a_built_in_is_still_running_while_it_jumps_to_an_error(search):
    with stopped(search, "error", at="Pl_Err_Type") as gdb:
        gdb("break siglongjmp", "continue")
        assert names(frames(gdb)) == ["raise/1", "'$catch_internal1'/5", *BOTTOM]


def test_an_overflow_shows_the_recursion_below_a_half_built_frame(search):
    with stopped(search, "environments", at=None) as gdb:
        assert "Pl_Allocate" in gdb.printed
        shown = frames(gdb)
        folded = gdb("vm bt")
        gdb("break exit", "continue")
        assert frames(gdb) == shown  # now under the runtime's own signal handler
    depth = len(shown) - len(BOTTOM[1:])
    assert depth > 5000 and names(shown) == depth * ["deepen/1"] + BOTTOM[1:]
    assert shown[0]["note"] == "half built" and values(shown[0]["slots"])["Y0"] == "<unset>"
    assert [values(frame["slots"])["Y0"] for frame in shown[1:depth]] == [
        str(n) for n in reversed(range(depth - 1))
    ]
    assert "deepen/1" in folded and "main/0" in folded and len(folded.splitlines()) < 15


def test_other_overflows(search):
    with stopped(search, "choices", at=None) as gdb:
        shown = [values(row["slots"]) for row in choices(gdb) if row["procedure"] == "widen/1"]
        assert len(shown) > 3000 and shown[::-1] == [{"A1": str(n)} for n in range(len(shown))]
    with stopped(search, "heap", at=None) as gdb:
        assert names(frames(gdb)) == ["grow/1", *BOTTOM]
