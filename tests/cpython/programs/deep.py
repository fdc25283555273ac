"""Recurses to the depth given, and stops there."""

import signal
import sys


def descend(depth):
    if depth > 2:
        return descend(depth - 1)
    return signal.raise_signal(signal.SIGTRAP)


sys.setrecursionlimit(1_000_000)
descend(int(sys.argv[1]))
