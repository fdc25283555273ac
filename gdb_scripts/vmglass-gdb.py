"""Loads vmglass into GDB: `source vmglass-gdb.py`. Sourcing it again does no harm."""


def _load_vmglass(script: str) -> None:
    import os
    import sys

    folder = os.path.dirname(os.path.realpath(script))
    if folder not in sys.path:
        sys.path.insert(0, folder)
    __import__("vmglass.startup")


_load_vmglass(__file__)
del _load_vmglass
