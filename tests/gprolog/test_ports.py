"""Stepping compiled code, against trace/0 on the same program consulted."""

import re

import pytest
from gprolog.helpers import PROGRAMS, anonymous, line_of, stopped, stripped_copy, symbols
from support import run

PORT = re.compile(r"^ +(\d+) +(\d+)  (\w+): (.*?)(?:   at \S+)?$", re.M)
CONSTRUCT = re.compile(r"'\$(call|catch|throw)'\((.*),\w+,\d,true\)$")


def ports(text):
    return [
        (int(number), int(depth), port, CONSTRUCT.sub(r"\1(\2)", anonymous(goal)))
        for number, depth, port, goal in PORT.findall(text)
    ]


@pytest.fixture(scope="module")
def traced():
    query = "leash(none), trace, all, notrace, halt.\n"
    return ports(run("gprolog", "--consult-file", PROGRAMS / "boxes.pl", input=query).stdout)


@pytest.fixture(scope="module")
def program(build):
    return build("boxes", "boxes_main", prepared=False)


def at_entry(program, symbol, stripped=False):
    place = f"*{symbols(program)[symbol]:#x}"
    return stopped(stripped_copy(program) if stripped else program, at=place)


def test_every_port_is_as_in_trace(program, traced):
    with at_entry(program, "X0_all__a0", stripped=True) as gdb:
        shown = gdb("vm step 1000", timeout=300)
    assert {port for _, _, port, _ in traced} == {"Call", "Exit", "Redo", "Fail", "Exception"}
    assert ports(shown)[: len(traced)] == traced and traced[-1] == (1, 1, "Exit", "all")
    assert "Cut: removes 1 choice point: '$meta/0_$aux1'/0 clause 3" in shown


def test_a_misplaced_cut_names_what_it_removes(program):
    with at_entry(program, "X0_misplaced__a2") as gdb:
        shown = gdb("vm step 7").splitlines()
    cut = line_of("boxes.pl", "    !,")
    assert [line.strip() for line in shown[3:6]] == [
        f"Cut: removes 2 choice points: member/2, misplaced/2 clause 2   at boxes.pl:{cut}",
        f"3    2  Call: silver==gold   at boxes.pl:{cut + 1}",
        f"3    2  Fail: silver==gold   at boxes.pl:{cut + 1}",
    ]
    assert ports(shown[6]) == [(1, 1, "Fail", "misplaced(ann,_)")]


def test_next_goes_over_a_goal(program, traced):
    with at_entry(program, "X0_all__a0") as gdb:
        shown = ports(gdb("vm step 2") + gdb("vm next 19"))
        expected = [port[1:] for port in traced if port[1] <= 2]
        assert [port[1:] for port in shown] == expected[:21]
        gdb("break X0_keep__a1", "vm break last/1", "continue")
        assert [port[2:] for port in ports(gdb("delete", "vm next"))] == [
            ("Call", "last(2)"),
            ("Exit", "last(2)"),
        ]
