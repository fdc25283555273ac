"""`vm choices` against '$choice_point_info' and '$choice_point_arg'."""

import re
from collections import Counter

from gprolog.helpers import (
    assert_agrees,
    choices,
    line_of,
    listing,
    names,
    registers,
    stopped,
    values,
)


def test_every_stop_of_a_search_agrees_with_prolog(search):
    depths = []
    with stopped(search, "queens") as gdb:
        printed = gdb.printed
        while "exited normally" not in printed:
            depths.append(len(assert_agrees(gdb, printed)))
            check = gdb.json("vm check")
            assert check["problems"] == []
            assert check["checked"]["choices"] == depths[-1] + 1
            printed = gdb("continue")
    assert len(depths) == 32 and max(depths) >= 5


def test_each_kind_of_choice_point(search):
    with stopped(search, "kinds") as gdb:
        shown = {row["procedure"]: row for row in assert_agrees(gdb, gdb.printed)}
        assert gdb.json("vm check")["problems"] == []
    slots = {name: values(row["slots"]) for name, row in shown.items()}
    saved = {name: values(row["saved"]) for name, row in shown.items()}

    assert shown["'$catch_internal1'/5"]["detail"] == "catch/3"
    assert slots["'$catch_internal1'/5"]["A3"] == "recover"
    assert slots["count_to/2"] == {
        "A1": "3",
        "A2": "2",
        "counter": "1",
        "buffer0": "0x1112",
        "buffer1": "0x2226",
    }
    assert slots["'$between_alt'/0"] == {"A1": "2", "A2": "5", "A3": "1"}
    assert slots["'$member_alt'/0"] == {"A1": "x", "A2": "x", "A3": "[y]"}
    assert (slots["fact/1"], saved["fact/1"]["next"]) == ({"A1": "1"}, "fact(2)")
    assert slots["clause/2"] == {"A1": "colour(red,1)", "A2": "true"}
    assert slots["colour/2"] == {"A1": "red", "A2": "1"}
    assert re.fullmatch(r"colour\(green,(_C\d+)\) :- \1=2", saved["colour/2"]["next"])
    assert slots["with_cut/2"] == {"A1": "start", "A2": "first"}
    assert saved["with_cut/2"]["cut"] == saved["with_cut/2"]["B"]
    assert shown["with_cut/2"]["detail"] == "clause 3"
    assert shown["with_cut/2"]["file"].endswith("search.pl")
    assert shown["with_cut/2"]["line"] == line_of("search.pl", "with_cut(_, second)")


def test_consulted_predicates(search, programs):
    with stopped(search, "consulted", programs / "consulted.pl") as gdb:
        newest = assert_agrees(gdb, gdb.printed)[0]
    assert (newest["procedure"], newest["line"]) == ("inner/2", line_of("consulted.pl", "inner(_"))
    assert values(newest["slots"]) == {"A1": "7000000000000", "A2": "2.5"}


def test_a_soft_cut_leaves_a_gap_that_is_not_arguments(search):
    with stopped(search, "soft_cut") as gdb:
        newest = assert_agrees(gdb, gdb.printed)[0]
    assert (newest["procedure"], values(newest["slots"])) == ("pick/1", {"A1": "a"})


def test_a_choice_point_borrowed_by_a_call_from_c_keeps_its_name(search):
    with stopped(search, "borrowed") as gdb:
        newest = choices(gdb)[0]
    assert (newest["procedure"], newest["detail"]) == ("pick/1", "clause 2")
    assert newest["alternative"] == "Call_Prolog_Fail"
    assert values(newest["slots"]) == {"A1": "a"}


def test_backtracking_goes_to_the_alternative(search):
    with stopped(search, "queens") as gdb:
        newest = choices(gdb)[0]
        gdb("delete", f"break *{newest['pc']} if $r14 == {newest['address']}")
        assert "Breakpoint 2," in gdb("continue")
        assert choices(gdb)[0]["alternative"] == newest["alternative"]


def test_the_trail_is_what_backtracking_undoes(search):
    with stopped(search, "trail") as gdb:
        newest = choices(gdb)[0]
        entries = listing(gdb, "vm stack trail", "frames")
        top = int(gdb("output/d $r13"))
    assert int(entries[0]["address"], 16) == top
    mark = next(slot["word"] for slot in newest["saved"] if slot["name"] == "TR")
    since = [entry for entry in entries if int(entry["address"], 16) > int(mark, 16)]
    assert {"unbind", "restore a word", "restore words", "call"} == set(names(since))
    bindings = [values(entry["slots"]).get("value") for entry in since]
    assert "other" in bindings


def test_the_trail_is_sound_while_it_is_being_undone(search):
    with stopped(search, "trail") as gdb:
        gdb("delete", "set $pc = (long) &Pl_Delete_Choice_Point1")
        for _ in range(250):
            gdb("stepi")
            assert len(listing(gdb, "vm stack trail", "frames")) in (0, 5)
            if "Pl_Delete" in gdb("info symbol $pc") and gdb("output $r13 % 4096") == "0":
                break
        assert registers(gdb)["TR"] == "trail+0"


def test_the_summary_counts_what_the_listing_lists(search):
    with stopped(search, "queens") as gdb:
        gdb("continue 12")
        listed, summary = choices(gdb), gdb.json("vm choices -summary")
        first = gdb("vm choices -summary 1").splitlines()
        assert "cannot be combined" in gdb("vm choices -summary -full")
    rows = summary["procedures"]
    assert {row["procedure"]: row["count"] for row in rows} == Counter(names(listed))
    assert rows[0]["count"] > rows[1]["count"] and summary["count"] == len(listed)
    for row in rows:
        own = [choice for choice in listed if choice["procedure"] == row["procedure"]]
        assert row["bytes"] == 8 * sum(choice["words"] for choice in own)
        assert (row["newest"], row["line"]) == (own[0]["index"], own[0]["line"])
    assert first[1].split()[:3] == [str(rows[0][key]) for key in ("count", "bytes", "procedure")]
    assert f"{len(rows) - 1} more left out" in first[2]
