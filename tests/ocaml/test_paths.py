"""The parts of values and the fields of modules, against Obj."""

import re

import pytest
from support.debugger import Gdb

# The order of the definitions in parts.ml.
CYCLE, HELD, LONG, ODD_END, LATE = (f"Parts[{index}]" for index in (9, 14, 15, 16, 17))


@pytest.fixture(scope="module")
def stopped(build):
    with Gdb(build("parts.ml")) as gdb:
        gdb.printed = gdb("break stopped", "run")
        yield gdb


def own_parts(printed):
    return dict(re.findall(r"^part\t(.*)\t(.*)$", printed, re.M))


def children(gdb, path):
    document = gdb.json(f"vm print -children -all {path}")
    assert document["problems"] == []
    return document["children"]


def below(gdb, root, path=""):
    """In the program's words: it says only "block" of what is no number or string."""
    found = {}
    for child in children(gdb, root + path):
        step, value = path + child["step"], child["value"]
        found[step] = value if re.fullmatch(r'[\d.]+|".*"', value) else "block"
        if child["has_children"]:
            found.update(below(gdb, root, step))
    return found


def value(gdb, path):
    return gdb.json(f"vm print {path}")["value"]


def test_every_kind_of_block(stopped):
    expected = own_parts(stopped.printed)
    assert (expected["[4][1]"], expected["[7][299]"], expected["[15][2]"]) == ("2.5", "299", "3")
    assert expected["[14][0]"] == "1.5"
    assert {text for path, text in expected.items() if path.startswith("[12][")} == {"10", "20"}
    (slot,) = stopped.json("vm bt -full")["frames"][0]["slots"]
    assert below(stopped, slot["name"]) == expected
    assert value(stopped, f"{slot['name']}[2][1][-1]") == "2"
    assert "cannot be written" in stopped(f"vm set {slot['name']}[0][0] = 2")


def test_a_stripped_program_without_the_adapter_and_its_core(build, stripped, tmp_path):
    built = build("parts.ml", debug=False, prepared=False)
    with Gdb(stripped(built)) as gdb:
        expected = own_parts(gdb("break stopped", "run"))
        assert expected and below(gdb, HELD) == expected
        core = gdb.core(tmp_path / "core")
    with Gdb(stripped(built), core) as gdb:
        assert below(gdb, HELD) == expected


def test_long_cyclic_and_improper_lists(stopped):
    stopped("set print elements 1")
    assert value(stopped, f"{HELD}[8][1][0]") == "8"
    stopped("set print elements 200")
    assert value(stopped, f"{LONG}[-1]") == "49999"
    assert (
        value(stopped, f"{ODD_END}[4999]") == "0" and value(stopped, f"{ODD_END}.end") == '"last"'
    )
    *elements, end = children(stopped, CYCLE)
    assert end["step"] == ".end" and len(elements) >= 3
    seen = "".join(child["value"] for child in elements + children(stopped, f"{CYCLE}.end")[:-1])
    assert ("123" * 20).startswith(seen)


def test_only_a_function_of_the_top_level_lends_its_name(stopped):
    named = [child for child in children(stopped, "Parts") if child["step"].startswith(".")]
    assert all(child["guess"] for child in named)
    assert {child["step"]: child["value"] for child in named} == {
        f".{name}": f"<fun Parts.{name}>"
        for name in ("keep", "add", "make", "mutual", "list", "other", "show")
    }
    assert value(stopped, "Stdlib__List.map") == "<fun Stdlib__List.map>"
    assert "Parts has no .held" in stopped("vm print Parts.held")


def test_a_field_that_is_not_yet_set_is_not_taken_for_0(build):
    def late():
        document = gdb.json(f"vm print {LATE}")
        return document["value"], document["guess"]

    with Gdb(build("parts.ml")) as gdb:
        gdb("break camlProbe__entry", "break stopped", "run")
        assert late() == ("<unset>", False) and "not yet run" in value(gdb, "Parts")
        gdb("continue")
        assert late() == ("0", True)
        gdb("continue")
        assert late() == ("9", False)


def test_a_damaged_block_has_no_parts(build):
    with Gdb(build("parts.ml")) as gdb:
        gdb("break stopped", "run")
        block, closure = (gdb.json(f"vm print {HELD}[{index}]")["word"] for index in (1, 10))
        gdb(f"set ((long *) {block})[-1] = 1L << 50", f"set ((long *) {closure})[1] = 1")
        for index, reason in ((1, "bad header"), (10, "half built, or damaged")):
            assert children(gdb, f"{HELD}[{index}]") == []
            assert reason in gdb(f"vm print -children {HELD}[{index}]")
