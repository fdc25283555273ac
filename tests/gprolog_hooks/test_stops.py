"""vm break on events, vm step and vm watch."""

import re

from gprolog.helpers import SMALL, choices, frames, registers, values
from gprolog_hooks.helpers import start, touring
from support.debugger import Gdb


def top(gdb):
    frame = frames(gdb)[0]
    return frame["procedure"], values(frame["slots"])


def test_break_on_the_redos_of_one_predicate(tours):
    with Gdb(tours, env=SMALL) as gdb:
        gdb("vm break -event redo two/2")
        assert re.search(r"redo two/2 at local\+\d+, then two/2\+", gdb(start("arities")))
        assert top(gdb)[0] == choices(gdb)[0]["procedure"] == "two/2"
        assert frames(gdb)[0]["detail"] == "clause 2"
        assert "its last" in gdb("continue")
        assert (frames(gdb)[0]["detail"], choices(gdb)[0]["procedure"]) == ("clause 3", "tour/1")
        assert "exited normally" in gdb("continue")


def test_break_on_events_of_a_consulted_predicate(tours):
    with Gdb(tours, env=SMALL) as gdb:
        gdb("vm break -event push chosen/1", start("consulted"))
        assert top(gdb)[0] == "chosen/1"
        assert "redo inner/1" in gdb("delete", "vm break -event redo inner/1", "continue")
        assert "exited normally" in gdb("delete", "continue")


def test_break_on_an_event_with_a_condition(tours):
    with touring(tours, "queens") as gdb:
        gdb('vm break -event choice pick/3 if $_streq($vm_value("A2"), "[2,4]")', "continue")
        assert top(gdb)[1]["A2"] == "[2,4]"


def test_step(tours):
    with touring(tours, "foreign") as gdb:
        stops = re.findall(r"Event: (\w+ \S+)", gdb("vm step 9"))
        assert stops == [
            "choice exhaust/1",
            "push exhaust/1",
            "choice tour/1",
            "choice count_to/2",
            "redo count_to/2",
            "redo count_to/2",
            "cut count_to/2",
            "redo tour/1",
            "choice count_to/2",
        ]
        assert re.search(r"1    1  Call: ", gdb("vm step -ports 2"))


def test_watch_a_slot_until_its_frame_ends(build):
    with touring(build("control"), "slot") as gdb:
        gdb("vm break -event push holder/1", "continue", "delete", "vm watch Y1")
        assert "New value = 10" in gdb("continue")
        assert top(gdb) == ("holder/1", {"Y0": "1", "Y1": "10"})
        assert "the frame of Y1 has ended" in gdb("continue")
        assert "exited normally" in gdb("continue")


def test_watch_registers(tours):
    """E is in memory, and B is a machine register."""
    with touring(tours, "foreign") as gdb:
        for name in "EB":
            old = registers(gdb)[name]
            printed = gdb(f"vm watch {name}", "continue", "delete")
            assert f"Old value = {old}\nNew value = {registers(gdb)[name]}\n" in printed
            assert registers(gdb)[name] != old


def test_every_instruction_of_a_wrapper(tours):
    """The engine's function has yet to run at some of these stops, and has run at the others."""
    callers = {"exhaust/1": ["main/0"], "tour/1": ["exhaust/1", "main/0"]}
    callers |= dict.fromkeys(["none/0", "here/0"], ["tour/1", "exhaust/1", "main/0"])
    with touring(tours, "arities", VMGLASS="allocs") as gdb:
        for function in ("Allocate", "Deallocate", "Delete_Choice_Point"):
            assert "in __wrap_" in gdb(f"tbreak *__wrap_Pl_{function}", "continue")
            while "__wrap_" in gdb("info symbol $pc"):
                shown = frames(gdb)
                chain = [frame["procedure"] for frame in shown[:-1]]
                assert chain[1:] == callers[chain[0]]
                assert not any(frame["guess"] for frame in shown)
                gdb("nexti")
