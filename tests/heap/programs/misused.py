"""Does with ctypes what faulty extensions do, for PYTHONMALLOC=malloc, and stops."""

import ctypes
import gc
import os
import signal


class Parent:
    pass


def lend():
    """In memory, this cycle is a list that C code holds and an iterator that borrows it."""
    parent = [Parent()]
    parent.append(iter(parent))


gc.disable()
gc.collect()
lend()
drop = ctypes.pythonapi.Py_DecRef
drop.argtypes = [ctypes.c_void_p]
texts = ["x" * 60 + str(number) for number in range(10, 40)]
for address in list(map(id, texts)):
    drop(address)
cursor = iter({1.5})
drop(id(gc.get_referents(cursor)[0]))
os.kill(os.getpid(), signal.SIGTRAP)
