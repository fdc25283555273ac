"""Terms, against the runtime's own writer."""

import re

import pytest
from swipl.session import accounts, normal, started


def as_in_9_0(written):
    return written.replace("\\u001B", "\\x1b\\").replace("': (", "':(")


def test_terms_are_written_as_the_runtime_writes_them(prolog, tmp_path):
    with started(prolog, tmp_path, "terms.pl") as gdb:
        frames = gdb.json("vm bt -full -all")["frames"][2:]
        assert "exited normally" in gdb("continue")
    pairs = [
        (normal(shown["slots"][2]["value"]), normal(own["variables"][2]))
        for shown, own in zip(frames, accounts(tmp_path)[0]["frames"])
        if shown["procedure"] == "hold/2" and len(own["variables"]) > 2
    ]
    assert len(pairs) > 120
    assert [pair for pair in pairs if pair[0] != as_in_9_0(pair[1])] == []


@pytest.fixture(scope="module")
def parts(prolog, tmp_path_factory):
    with started(prolog, tmp_path_factory.mktemp("parts"), "terms.pl", "parts") as gdb:
        gdb("vm frame 1")
        yield gdb


@pytest.mark.parametrize(
    "path, value",
    [
        ("A1[1][1]", "1"),
        ("A1[2]", '"two"'),
        ("A2[2][2]", "c"),
        ("A3.end", "tail"),
        ("A4.x", "1"),
        ('A4["two words"][1]', "2"),
        ("A4[3]", "three"),
        ("A4.tag", "point"),
        ("A5.size[1]", "3"),
        ("A6[1][1][2]", "x"),
        ("A8", "<negative integer of 5001 bits>"),
        ("A9[100000]", "100000"),
        ("counter[1]", "42"),
        ("seen", "[a,b]"),
    ],
)
def test_paths_lead_into_terms(parts, path, value):
    assert parts.json(f"vm print {path}")["value"] == value


def test_what_is_not_there_is_refused(parts):
    for path in ("A1[3]", "A2[3]", "A2.end", "A4.y", "A7[100]", "undone"):
        assert not parts(f"vm print -json {path}").startswith("{"), path
    assert "cannot" in parts("vm set A1 = 1")


def test_cycles_and_long_lists_are_cut(parts):
    assert re.fullmatch(r"(f\()+\.\.\.(,x\))+", parts.json("vm print A6")["value"])
    assert re.fullmatch(r"\[(a,b,c,)+[abc,]*\|\.\.\.\]", parts.json("vm print A7")["value"])
    assert parts.json("vm print A9")["value"].endswith(",198,199|...]")


def test_gdb_prints_the_handles_of_c_code(parts):
    assert "=leaf(1))" in parts("frame 0")
    parts("frame function with_handles")
    assert parts("output name") == "'two words'" and parts("output pair") == "'two words'/2"
    assert parts("output (term_t) 1000000000") == "<invalid handle 1000000000>"
    handles = parts.json("vm stack handles")["frames"][0]
    assert [slot["value"] for slot in handles["slots"]] == ["leaf(1)"]
