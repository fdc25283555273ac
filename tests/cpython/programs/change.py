"""Prints its variables after a stop in which they may be changed."""

from signal import SIGTRAP, raise_signal


def compute(count, letter, items, data):
    shared = 1000

    def read():
        return shared

    [raise_signal(SIGTRAP) for _ in range(1)]
    print("result", count * scale, ascii(letter), items, data, read())


scale = 1
compute(1000, "old", [1], b"old")
