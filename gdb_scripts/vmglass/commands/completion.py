"""Tab completion of options and procedure names."""

from typing import Optional, Union

import gdb

from .. import Error
from ..session import queries
from ..wire.text import printable


def labels(start: str) -> list[str]:
    try:
        found = queries.document(queries.request("complete", name=start), on_host=True)["labels"]
    except (Error, gdb.error):
        return []
    names = {printable(label["name"] or "") for label in found}
    return sorted(name for name in names if name.isascii() or gdb.host_charset() == "UTF-8")


def complete(text: str, word: Optional[str], options: str, kind: str) -> Union[int, list[str]]:
    typed = text.rsplit(" ", 1)[-1]
    if typed.startswith("-"):
        candidates = [f"-{name.rstrip('=')}" for name in options.split()]
    elif kind in ("expression", "file"):
        return gdb.COMPLETE_EXPRESSION if kind == "expression" else gdb.COMPLETE_FILENAME
    else:
        candidates = labels(typed) if kind == "label" and word is not None else []
    # GDB replaces only the last of what it takes for words.
    kept = len(typed) - len(word or "")
    return [candidate[kept:] for candidate in candidates if candidate.startswith(typed)]
