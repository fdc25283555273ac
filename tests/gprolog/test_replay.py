"""Under `record full`, a stack is the one of that moment, or is said to be unknown."""

from support import ROOT, run
from support.debugger import Gdb

QUEENS = ROOT / "c_helpers/runtimes/gprolog/demo/queens.pl"
STEPS, STRIDE = 40, 9


def view(gdb):
    calls, choices = gdb.json("vm bt"), gdb.json("vm choices")
    assert calls["problems"] == choices["problems"] == []
    return {
        "calls": [(frame["procedure"], frame["address"]) for frame in calls["frames"]],
        "choices": [(choice["address"], choice["alternative"]) for choice in choices["choices"]],
        "notes": " ".join(choices["notes"]),
        "r14": gdb("output $r14"),
    }


def test_no_stale_stack_is_shown(tmp_path):
    run("gplc", "--no-top-level", QUEENS, "-o", tmp_path / "queens")
    with Gdb(tmp_path / "queens") as gdb:
        gdb("break *X0_sel__a3", "ignore 1 9", "run", "delete", "record full")
        forward = []
        for _ in range(STEPS):
            forward.append(view(gdb))
            gdb(f"stepi {STRIDE}")
        end = view(gdb)
        assert not any("record full" in each["notes"] for each in [*forward, end])
        stale = 0
        for then in reversed(forward):
            gdb(f"reverse-stepi {STRIDE}")
            now = view(gdb)
            stale += now["r14"] != then["r14"]
            assert "GDB does not restore r8 to r15" in now["notes"] and now["choices"] == []
            assert now["calls"] == then["calls"]
        assert stale, "this GDB restores r14"
        assert gdb("vm choices").startswith("No choice points could be read.")
        gdb(f"stepi {STEPS * STRIDE}")
        assert view(gdb) == end and end["choices"]
