"""Allocates in every domain: allocate.py [TALLY_LIBRARY | stop]."""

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


def raw_blocks():
    for _ in range(66):
        api.PyMem_RawFree(api.PyMem_RawMalloc(8))


def work():
    small_objects()
    large_objects()
    growing()
    raw_blocks()


def stop():
    os.kill(pid, 5)


gc.disable()
api = ctypes.pythonapi
api.PyMem_RawMalloc.restype = ctypes.c_void_p
api.PyMem_RawFree.argtypes, api.PyMem_RawFree.restype = [ctypes.c_void_p], None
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
