"""A listing costs what it shows, and changes nothing in the target."""

import subprocess
from pathlib import Path

import pytest
from limits.walker import PROGRAMS, answer
from support import LAUNCHER, run
from support.debugger import Gdb
from support.examples import compiled, messages
from vmglass.wire.protocol import Flag

PAGE = 4096


@pytest.mark.parametrize(
    "query, flags",
    [("bt", Flag.MIXED), ("bt", Flag.MIXED | Flag.JSON), ("bt", Flag.NO_COUNTING), ("frame", 0)],
)
def test_the_newest_frames_cost_the_same_however_deep_the_stack_is(query, flags):
    (text, shallow), (_, deep) = (
        answer("linked_frames", depth, query, flags, 5) for depth in (20000, 1000000)
    )
    assert ("#0 " in text or '"index": 4' in text) and "roblem:" not in text
    # The two stacks may lie differently across pages.
    assert abs(deep[0] - shallow[0]) <= PAGE and deep[0] <= 8 * PAGE
    assert deep[1] == shallow[1] < 250


def test_the_whole_stack_costs_in_proportion():
    small, large = (answer("linked_frames", n, "bt", Flag.MIXED)[1] for n in (20000, 200000))
    assert 9 * small[1] < large[1] < 11 * small[1]


def test_a_pointer_below_the_c_stack_does_not_grow_it():
    program = compiled(PROGRAMS / "below_stack.c", library=None)
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        maps = Path(f"/proc/{process.pid}/maps")
        before = maps.read_text()
        assert "<unreadable 0x" in run(LAUNCHER, "dump", "-p", process.pid, check=False).stdout
        assert maps.read_text() == before
        with Gdb("-p", process.pid) as gdb:
            assert "cannot read" in messages(gdb.json("vm regs"))
            assert "in no zone" in gdb("vm where (long) below")
            assert maps.read_text() == before
