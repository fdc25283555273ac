"""Allocates in every domain: allocate.py [TALLY_LIBRARY | stop]."""

import _thread
import ctypes
import gc
import os
import sys


def small_objects():
    return [str(number) for number in range(1000, 3000)]


def large_objects():
    for size in range(600, 700):
        bytes(size * 10)
        b"x" * size


def growing():
    items = []
    for _ in range(5000):
        items.append(None)


def locks():
    for _ in range(33):
        _thread.allocate_lock()


def work():
    small_objects()
    large_objects()
    growing()
    locks()


def stop():
    os.kill(pid, 5)


gc.disable()
pid = os.getpid()
begin = end = stop if "stop" in sys.argv else int
if sys.argv[-1].endswith(".so"):
    tally = ctypes.PyDLL(sys.argv[-1])
    begin, end = tally.tally_begin, tally.tally_end
    begin.restype = end.restype = None
work()
begin()
work()
end()
