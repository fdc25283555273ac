"""Sets of addresses."""

from bisect import bisect_right
from typing import Iterable, NamedTuple


class Range(NamedTuple):
    start: int
    end: int


def merged(ranges: Iterable[Range], gap: int = 0) -> list[Range]:
    """Sorted, and joined where at most `gap` bytes lie between."""
    result: list[Range] = []
    for extent in sorted(extent for extent in ranges if extent.start < extent.end):
        if result and extent.start <= result[-1].end + gap:
            result[-1] = Range(result[-1].start, max(extent.end, result[-1].end))
        else:
            result.append(extent)
    return result


def covers(ranges: list[Range], start: int, end: int) -> bool:
    """`ranges` must be merged, here and below."""
    index = bisect_right(ranges, start, key=lambda extent: extent.start)
    return index > 0 and end <= ranges[index - 1].end


def touches(ranges: list[Range], start: int, end: int) -> bool:
    index = bisect_right(ranges, start, key=lambda extent: extent.end)
    return index < len(ranges) and ranges[index].start < end
