"""Things that the hooks could disturb: neighbours.py slots | memory."""

import ctypes
import resource
import sys


def slots():
    """Another tool registers a slot in code objects, and never fills it."""
    freed = []
    destructor = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(freed.append)
    prefix = "PyUnstable_" if sys.version_info >= (3, 12) else "_Py"
    getattr(ctypes.pythonapi, prefix + "Eval_RequestCodeExtraIndex")(destructor)
    exec(compile("pass", "brief", "exec"))
    print(freed)


def descend():
    descend()


def memory():
    """There is no address space for another C stack."""
    with open("/proc/self/statm") as file:
        used = int(file.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (40 << 20),) * 2)
    sys.setrecursionlimit(10**9)
    try:
        descend()
    except MemoryError:
        print("MemoryError")


globals()[sys.argv[1]]()
