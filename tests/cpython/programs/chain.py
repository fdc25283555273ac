"""One suspended chain of awaits, of the length given, whose members count their depth."""

import signal
import sys


def member(depth, length):
    yield from member(depth + 1, length) if depth + 1 < length else [None]


sys.setrecursionlimit(10_000)
outermost = member(0, int(sys.argv[1]))
next(outermost)
signal.raise_signal(signal.SIGTRAP)
