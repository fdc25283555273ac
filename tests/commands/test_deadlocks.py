"""The search for deadlocks, on a runtime of its own whose task decoder is loaded into GDB."""

import random
from contextlib import contextmanager
from pathlib import Path

from support.examples import compiled, messages, stopped

SOURCE = Path(__file__).parent / "programs" / "waiters.c"
LOCK, TIMED, ANY = 1, 2, 4


@contextmanager
def waiting(folder, count, rows):
    (folder / "waits").write_text("".join("%d %d %d %d\n" % row for row in sorted(rows)))
    library = compiled(SOURCE, "-DDECODER_ONLY", "-shared", "-fPIC", library=None)
    with stopped(compiled(SOURCE), f"{count} < {folder}/waits") as gdb:
        assert gdb(f"vm decoder {library}", "set width 0") == "Loaded decoder waiters.\n"
        yield gdb


def reachable(edges, start):
    found, pending = set(), [start]
    while pending:
        fresh = edges.get(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found


def test_every_knot_has_a_cycle_and_every_cycle_is_real(tmp_path):
    generator, size, count = random.Random(14), 8, 2400
    rows = [
        (base + generator.randrange(size), base + generator.randrange(size), 1, flags)
        for base in range(1, count, size)
        for flags in generator.choices([0, 0, LOCK, TIMED, ANY], k=generator.randrange(24))
    ]
    edges = {}
    for waiter, owner, _, flags in rows:
        edges.setdefault(waiter, set()).update([owner] * (flags in (0, LOCK)))
    reach = {task: reachable(edges, task) for task in range(1, count + 1)}
    knots = {frozenset(other for other in reach[t] if t in reach[other]) for t in reach} - {
        frozenset()
    }
    with waiting(tmp_path, count, rows) as gdb:
        found = gdb.json("vm engines")["deadlocks"]
        assert f"{len(found) - 10} more deadlocks left out" in gdb("vm tasks")
    seen = []
    for deadlock in found:
        waiters, owners = (
            [int(wait[key]["name"][1:]) for wait in deadlock["cycle"]]
            for key in ("waiter", "owner")
        )
        assert owners == waiters[1:] + waiters[:1]
        assert all(owner in edges[waiter] for waiter, owner in zip(waiters, owners))
        seen += waiters
    assert len(seen) == len(set(seen))
    assert len(knots) > 200 and all(knot.intersection(seen) for knot in knots)


def test_a_long_cycle_with_many_short_cuts_takes_a_few_lines(tmp_path):
    count = 100_000
    rows = [(task, task % count + 1, 1, 0) for task in range(1, count + 1)]
    rows += [(task, task // 2, 1, 0) for task in range(count // 2, count)]
    with waiting(tmp_path, count, rows) as gdb:
        text = gdb("vm tasks")
    assert "Deadlock, in a cycle of " in text and "groups left out" in text
    assert len(text.splitlines()) < 250


def test_the_limits(tmp_path):
    with waiting(tmp_path, 2, [(1, 9, 2**21 + 1, LOCK)]) as gdb:
        assert messages(gdb.json("vm engines")) == "waits past the limit of 2097152 are left out"
        gdb("set var task_count = 0x100001", "set var rows[1][2] = 1")
        assert messages(gdb.json("vm engines")) == "there are more than the limit of 1048576 tasks"
        gdb("set var task_count = 1")
        assert "waits for baton, held by 0x9, which is not listed\n" in gdb("vm tasks")
