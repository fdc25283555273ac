"""What the hooks cost, in callgrind's instruction counts, and how fast `vm break -call` runs."""

import re
import time
from pathlib import Path

from support import LAUNCHER, run
from support.examples import compiled, example, twostack, workspace

COSTS = Path(__file__).parent / "programs" / "hook_costs.c"
NOTHING, CALL, REDO, ALLOCATION, PRINT, EXIT, FIXED_ALLOCATION = range(7)
COUNT = 100_000


def instructions(*command, **environment):
    counter = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={workspace()}/counts"]
    printed = run(*counter, *command, env={"VMGLASS_REPORT": "/dev/null", **environment}).stderr
    return int(re.search(r"Collected : (\d+)", printed)[1])


def each(what, hooks="-DVMG_HOOKS", recorders=""):
    """Instructions for one more turn of the loop, less an empty loop's."""
    program = compiled(COSTS, "-O2", hooks)

    def turn(loop):
        short, long = (instructions(program, loop, n * COUNT, VMGLASS=recorders) for n in (1, 2))
        return (long - short) / COUNT

    return round(turn(what) - turn(NOTHING))


def hook_costs():
    recorded, printed = each(CALL, recorders="trace"), each(PRINT)
    print("instructions an event:")
    print(f"  compiled out          {each(CALL, '-UVMG_HOOKS'):5}  (goal 0)")
    print(f"  disabled call         {each(CALL):5}  (goal 3)")
    print(f"  disabled redo         {each(REDO):5}  (goal 3)")
    print(f"  recorded call         {recorded:5}  (goal 15)")
    print(f"  recorded exit         {each(EXIT, recorders='trace'):5}  (goal 15)")
    print(f"  fprintf of the same   {printed:5}  = {printed / recorded:.0f} times (goal 60)")
    print(f"  untimed allocation    {each(ALLOCATION, recorders='allocs'):5}  (goal 12)")
    print(f"  one of a fixed size   {each(FIXED_ALLOCATION, recorders='allocs'):5}  (goal 12)")


def edge_costs():
    print("instructions that edge counting adds to the example interpreter:")
    for work in (("fib", "22"), ("queens", "8")):

        def cost(program):
            idle = instructions(program, work[0], "1", VMGLASS_REPORT="")
            return instructions(program, *work, VMGLASS_REPORT="") - idle

        plain = cost(example("twostack", "-O2"))
        gcov = cost(example("twostack", "-O2", "-fprofile-arcs", "-fprofile-update=single")) - plain
        edges = cost(twostack("-O2")) - cost(twostack("-O2", "-DNO_EDGE_COUNTS"))
        shares = f"{edges / plain:.1%} against gcov's {gcov / plain:.1%}"
        print(f"  {' '.join(work):9} {shares}: {edges / gcov:.2f} times (goal 1)")


def fastest(*command):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        printed = run(*command).stdout
        times.append(time.perf_counter() - started)
    return min(times), printed


def break_at_a_call():
    program, arguments = twostack("-O2"), ("fib", "33")
    calls = 11_405_773
    gdb = [LAUNCHER, "-nx", "-batch", "-iex", "set debuginfod enabled off"]

    def reach(call):
        commands = ["-ex", f"vm break -call {call}", "-ex", "run"]
        seconds, printed = fastest(*gdb, *commands, "--args", program, *arguments)
        assert f"Call {call}: " in printed
        return seconds

    own = fastest(program, *arguments)[0] * 10_000_000 / calls
    ratio = (reach(10_000_000) - reach(1)) / own
    print(
        f"vm break -call 10000000, less GDB's start: {ratio:.2f} times the program's own (goal 2)"
    )


hook_costs()
edge_costs()
break_at_a_call()
