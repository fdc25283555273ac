"""`vm break` and `vm catch`, set before the program has started."""

import re

from support.debugger import Gdb
from swipl.session import PROGRAMS

RUN = f"run -f none --no-packs -q -t halt {PROGRAMS / 'stops.pl'} </dev/null"


def stops(gdb, printed):
    """The first argument at each, until the program ends."""
    while "exited normally" not in printed:
        assert "may be missed" not in printed
        title = re.search(r"^Breakpoint \d+, (.*)", printed, re.M)[1]
        assert gdb.json("vm check")["problems"] == []
        yield title, gdb.json("vm print A1")["value"]
        printed = gdb("continue")


def test_each_call_clause_and_throw_stops_once(prolog):
    with Gdb(prolog) as gdb:
        gdb("vm break count/1", "vm break stops.pl:10", "vm break fibonacci/2")
        gdb("vm catch ball", "vm catch type_error", "vm catch existence_error")
        found = [(re.sub(r",context.*", "", title), first) for title, first in stops(gdb, gdb(RUN))]
    in_shade = [("stops.pl:10, in shade/2 clause 2", "blue"), ("count/1", "0")]
    assert found == [
        *(("count/1", n) for n in "3210"),
        *in_shade,
        *in_shade,
        *(("count/1", n) for n in "10"),
        ("throw of ball(1)", "ball(1)"),
        ("throw of error(type_error(text,f(x))", "f(x)"),
        *(("fibonacci/2", n) for n in "210"),
    ]


def test_autoloaded_and_foreign_predicates_and_what_cannot_fire(prolog):
    with Gdb(prolog) as gdb:
        gdb("vm break sum_list/2", "vm break stops.pl:6")
        printed = gdb(RUN)
        assert "the nearest so far are 5 and 9" in printed and "lists:sum_list/2" in printed
        newest = gdb.json("vm bt -full")["frames"][0]
        assert newest["slots"][0]["value"] == "[1,2]" and not newest["slots"][0]["guess"]
        assert "is not stepped" in gdb("vm step")
        assert "debug register" in gdb("vm break format")
        gdb("vm break format/2", "vm break stops.pl:9")
        assert "That makes 5, and 4 are free" in gdb("vm break stops.pl:4")
        assert list(stops(gdb, gdb("continue"))) == [("format/2", '"finished~n"')]


def test_a_line_is_found_again_when_its_file_is_changed_and_reloaded(prolog, tmp_path):
    source = tmp_path / "edited.pl"
    edit = f"open('{source}',write,S),writeln(S,'p(new).'),close(S)"
    source.write_text("p(old).\n")
    with Gdb(prolog) as gdb:
        gdb("vm break edited.pl:1")
        goal = f"p(_),{edit},consult('{source}'),p(_)"
        printed = gdb(f'run -f none -q -g "{goal}" -t halt {source} </dev/null')
        assert [first for _, first in stops(gdb, printed)] == ["old", "new"]
