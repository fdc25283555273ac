"""Reaches each limit of the decoder, stops, goes one past it, and stops again."""

import signal
import sys


def relay(inner):
    yield from inner


def chain(length):
    generator = (each for each in "ab")
    for _ in range(length - 1):
        generator = relay(generator)
    next(generator)
    return generator


def nest(depth):
    source = "".join(" " * level + f"def level_{level}():\n" for level in range(depth + 1))
    names = {}
    exec(source + " " * (depth + 1) + "pass", names)
    return names.pop("level_0")


sys.setrecursionlimit(10_000)
for excess in (0, 1):
    outermost, function = chain(4096 + excess), nest(64 + excess)
    number = 2 ** (14310 + excess) - 1
    signal.raise_signal(signal.SIGTRAP)
