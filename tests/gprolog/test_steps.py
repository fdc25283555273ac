"""Single-steps through the engine, and checks the answers at every instruction."""

import re
from collections import Counter

import pytest
from gprolog.helpers import FROM_C, choices, frames, names, stopped, values

# Each predicate of steps.pl, and the only one that calls it.
CALLER = {
    "main/0": FROM_C,
    "tour/2": "main/0",
    "here/0": "tour/2",
    "native/1": "tour/2",
    "digit/2": "native/1",
    "leaf/1": "digit/2",
    "wide/5": "native/1",
    "test/2": "wide/5",
    "built_in/1": "tour/2",
    "between/3": "built_in/1",
    "'$between_alt'/0": "built_in/1",
    "count_to/2": "built_in/1",
    "interpreted/1": "tour/2",
    "option/2": "interpreted/1",
    "shoot/2": "option/2",
    "entry/1": "tour/2",
    "query/1": "entry/1",
    "called/1": FROM_C,
    "twig/1": "called/1",
    "failing/1": FROM_C,
    "bud/1": "failing/1",
}
SEEN = {
    "native": {"native/1", "digit/2", "leaf/1", "wide/5", "test/2"},
    "built_in": {"between/3", "'$between_alt'/0", "count_to/2"},
    "bytecode": {"interpreted/1", "option/2", "shoot/2"},
    "entry": {"query/1", "called/1", "twig/1", "failing/1", "bud/1", FROM_C},
}
NOT_PASSED_THEIR_NAME = ("main", "tour", "query", "count_to", "between")
BROKEN = re.compile("not a|unreadable|no atom|loop of")


def check_chain(shown):
    """The engine's own predicates, which implement call/1, may come first."""
    chain = names(shown)
    while chain[0].startswith(("'$", "atom/1")) and chain[0] not in CALLER:
        chain.pop(0)
    assert chain[-3:] == ["tour/2", "main/0", FROM_C]
    for callee, caller in zip(chain, chain[1:]):
        assert caller == ("query/1" if callee == FROM_C else CALLER[callee])


def check_slots(shown):
    for frame in shown:
        sure = values(slot for slot in frame["slots"] if not slot["guess"])
        assert not any(map(BROKEN.search, sure.values()))
        name = frame["procedure"].split("/")[0]
        if frame["procedure"] in CALLER and name not in NOT_PASSED_THEIR_NAME:
            assert sure.get("A1", name) in (name, "<overwritten>", "<being restored>")
            assert sure.get("Y0", name) == name or (frame["index"], sure["Y0"]) == (0, "<unset>")


def check_running(gdb, top):
    """In a predicate's own code, the newest frame is there, unless it is about to fail."""
    symbol = gdb("info symbol $pc").split()[0]
    if re.match("X0_|Lpred", symbol) and not top["note"]:
        assert int(top["pc"], 16) == int(gdb("output/d (long) $pc"))
        if symbol.startswith("X0_"):
            assert top["procedure"] == symbol[3:].replace("__a", "/")
    return symbol


def check_choices(gdb):
    """Returns the newest one's note."""
    rows = choices(gdb)
    assert not any(BROKEN.search(slot["value"]) for row in rows for slot in row["slots"])
    assert all(row["kind"] != "transition" for row in rows[:-1])
    return rows[0]["note"]


def check_stop(gdb, running, notes):
    shown = frames(gdb)
    assert gdb.json("vm check")["problems"] == []
    assert not any(frame["guess"] for frame in shown)
    check_chain(shown)
    check_slots(shown)
    if re.search("Choice_Point|Scan_Dyn|Call_", check_running(gdb, shown[0])):
        notes.add(f"choice point {check_choices(gdb)}")
    running.add(shown[0]["procedure"])
    notes.add(shown[0]["note"])


@pytest.mark.parametrize("tour", SEEN)
def test_every_instruction(build, programs, tour):
    """The engine's functions run many times, so each instruction is checked the first two."""
    running, notes, visits = set(), set(), Counter()
    with stopped(build("steps"), tour, programs / "steps_consulted.pl") as gdb:
        if tour == "bytecode":
            gdb("tbreak Pl_BC_Emulate_Pred", "continue")
        while "Breakpoint 1," not in (place := gdb("stepi")):
            visits[place] += 1
            try:
                if visits[place] <= 2:
                    check_stop(gdb, running, notes)
            except (AssertionError, KeyError) as failure:
                pytest.fail(f"{failure!r}\n{gdb('x/i $pc', 'vm bt -full', 'vm choices')}")
    assert SEEN[tour] <= running and {"half built", "choice point half built"} <= notes
    assert len(visits) > 200


def test_stops_all_over_the_library(build, programs):
    """Hardware watchpoints stop in the middle of whatever changes the engine's registers."""
    running = set()
    with stopped(build("busy"), programs / "steps_consulted.pl") as gdb:
        gdb("delete", *(f"watch -l ((long *) $r12)[{slot}]" for slot in (256, 257, 258)))
        for _ in range(250):
            gdb("ignore 2 2", "ignore 3 4", "ignore 4 6", "continue")
            shown = frames(gdb)
            assert names(shown)[-2:] == ["main/0", FROM_C]
            assert gdb.json("vm check")["problems"] == []
            running.update(names(shown))
    assert {"work/1", "query/1", "interpreted/1", "'$catch_internal1'/5"} <= running
