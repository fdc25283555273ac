"""Writing a file without ever leaving half of one."""

import os
from contextlib import contextmanager
from typing import Iterator, TextIO

from .. import Error


@contextmanager
def replacing(path: str) -> Iterator[TextIO]:
    path = os.path.realpath(os.path.expanduser(path))
    in_place = os.path.exists(path) and not os.path.isfile(path)
    temporary = path if in_place else f"{path}.{os.getpid()}.tmp"
    try:
        with open(temporary, "w", encoding="utf-8", errors="backslashreplace") as file:
            yield file
        if not in_place:
            os.replace(temporary, path)
    except OSError as error:
        raise Error(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not in_place and os.path.exists(temporary):
            os.unlink(temporary)


def replace(path: str, text: str) -> None:
    with replacing(path) as file:
        file.write(text)
