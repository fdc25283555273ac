"""The scripting language of programs/script.c, whose decoder GDB has to load."""

from contextlib import contextmanager
from pathlib import Path

from support.examples import compiled, stopped

SOURCE = Path(__file__).parent / "programs" / "script.c"


def program(*options):
    return compiled(SOURCE, *options)


def decoder(*options):
    return compiled(SOURCE, "-DDECODER_ONLY", "-shared", "-fPIC", *options, library=None)


@contextmanager
def in_read(*options):
    """GDB, stopped in the language's function `read`."""
    with stopped(program(*options), "", f"vm decoder {decoder()}") as gdb:
        yield gdb
