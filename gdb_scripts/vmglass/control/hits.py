"""Which breakpoints stopped the program.

A stop event also lists those whose condition was false, or that were being ignored."""

import gdb

# As the program last resumed: each breakpoint's hits, and how many more it was to ignore.
_counts: dict[int, tuple[int, int]] = {}


def on_resume(_event: object) -> None:
    _counts.clear()
    _counts.update({p.number: (p.hit_count, p.ignore_count) for p in gdb.breakpoints()})


def has_stopped(point: gdb.Breakpoint) -> bool:
    """Of one that a stop event lists. Those of ours that judge their own hits say so."""
    own: object = getattr(point, "has_stopped", None)
    if own is not None:
        return bool(own)
    if not point.is_valid() or point.number not in _counts:
        return True
    hits, ignored = _counts[point.number]
    return point.hit_count - hits > ignored - point.ignore_count


def causes(event: object) -> list[gdb.Breakpoint]:
    return [point for point in getattr(event, "breakpoints", ()) if has_stopped(point)]


def is_silenced(point: gdb.Breakpoint) -> bool:
    """By the user, in its commands."""
    return (point.commands or "").split()[:1] == ["silent"]


gdb.events.cont.connect(on_resume)
