"""Turns every failure into one line."""

from contextlib import contextmanager
from typing import Iterator

import gdb

from .. import Error
from ..wire.text import printable
from . import settings, terminal


def describe(failure: Exception) -> str:
    if isinstance(failure, (Error, gdb.error, gdb.GdbError)):
        return terminal.showable(printable(" ".join(str(failure).splitlines())))
    if settings.tracebacks.value:
        import traceback

        traceback.print_exc()
    return terminal.showable(
        printable(f"vmglass failed: {failure!r}. `set vm tracebacks on` says where.")
    )


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise gdb.GdbError("Quit") from None
    except Exception as failure:
        raise gdb.GdbError(describe(failure)) from None
