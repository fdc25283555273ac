"""The parts of terms and global variables, against arg/3, nth/3 and g_read/2."""

import re

import pytest
from gprolog.helpers import address_of, stopped, stripped_copy
from support.debugger import Gdb

GLOBALS = ["counter", "'E'", "copied", "linked", "undone", "grid", "growing"]


@pytest.fixture(scope="module")
def parts(build):
    return build("parts")


def own_parts(gdb):
    return dict(re.findall(r"^part\t(.*)\t(.*)$", gdb.printed, re.M))


def children(gdb, path):
    document = gdb.json(f"vm print -children -all {path}")
    assert document["problems"] == []
    return document["children"]


def tree(gdb, path):
    """Each value is reached both by its path and as a child."""
    found = {path: gdb.json(f"vm print {path}")["value"]}
    for child in children(gdb, path):
        found.update(tree(gdb, path + child["step"]))
        assert found[path + child["step"]] == child["value"]
    return found


def unnumbered(values):
    """g_read/2 makes new variables."""
    return {path: re.sub(r"_(C|#0x|#)?[0-9a-f]+\b", "_", text) for path, text in values.items()}


def test_arguments_and_elements(parts):
    with stopped(parts, "terms") as gdb:
        gdb("vm frame 1")
        expected = own_parts(gdb)
        assert expected["Y0[5][2][1]"] == "b" and expected["Y0[6].end"] == "q"
        assert tree(gdb, "Y0") == expected
        for absent in ("Y0[0]", "Y0[12]", "Y0[1][1]", "Y0[5][4]", "Y0[5].end"):
            assert " has no " in gdb(f"vm print {absent}")
        assert "cannot be written" in gdb("vm set Y0[1] = 2")


@pytest.mark.parametrize("prepared", [True, False], ids=["prepared", "stripped"])
def test_global_variables_live_and_in_a_core(build, prepared, tmp_path):
    def shown(gdb):
        return unnumbered({path: text for top in GLOBALS for path, text in tree(gdb, top).items()})

    built = build("parts", prepared=prepared)
    program = built if prepared else stripped_copy(built)
    with stopped(program, "globals", at=address_of(built, "here")) as gdb:
        expected = unnumbered(own_parts(gdb))
        assert expected["grid[1][2][1][1]"] == "c" and expected["growing[3]"] == "none"
        assert shown(gdb) == expected
        assert (
            gdb.json("vm print copied[1]")["value"] == gdb.json("vm print copied[2].end")["value"]
        )
        assert gdb.json("vm print E")["value"].startswith("local+")
        assert "Cannot" not in gdb("vm print counter") and "cannot" in gdb("vm set counter = 1")
        core = gdb.core(tmp_path / "core")
    with Gdb(program, core) as gdb:
        assert shown(gdb) == expected


def test_arrays_are_cut(parts):
    with stopped(parts, "globals") as gdb:
        gdb("set print elements 2")
        assert gdb.json("vm print grid")["value"] == "g_array([g_array([0,0|...])|...])"
        gdb("set print elements 200", "set print max-depth 1")
        assert gdb.json("vm print grid")["value"] == "g_array([g_array([...]),g_array([...])])"


def test_globals_are_guesses_while_one_is_assigned(parts):
    with stopped(parts, "globals") as gdb:
        assert not gdb.json("vm print copied[3]")["guess"]
        gdb("break Pl_Copy_Term", "continue")
        assert gdb.json("vm print copied")["guess"]


def test_a_damaged_copy_is_not_followed_out_of_itself(parts):
    with stopped(parts, "globals") as gdb:
        structure = int(gdb.json("vm print undone")["word"], 16)
        elsewhere = gdb.json("vm print copied")["word"]
        gdb(f"set *(long *) {structure - 2 + 8} = {elsewhere}")
        assert gdb.json("vm print undone")["value"] == f"kept(<not a term: {elsewhere}>)"
        assert "not known from <not a term" in gdb("vm print -children undone[1]")
        array = int(gdb.json("vm print grid")["word"], 16)
        gdb(f"set *(long *) {array + 8} = 16")
        assert gdb.json("vm print -children grid")["problems"]


def test_a_cyclic_list_ends(parts):
    with stopped(parts, "cyclic") as gdb:
        gdb("vm frame 1")
        *elements, end = children(gdb, "Y0")
        assert end["step"] == ".end" and len(elements) >= 3
        seen = "".join(child["value"] for child in elements + children(gdb, "Y0.end")[:-1])
        assert ("abc" * 20).startswith(seen)
        assert "cyclic" in gdb("vm print -children Y0")


def test_the_end_of_a_long_list(parts):
    with stopped(parts, "long") as gdb:
        gdb("vm frame 1")
        assert gdb.json("vm print Y0[50000]")["value"] == "50000"
        assert "has no [50001]" in gdb("vm print Y0[50001]")
