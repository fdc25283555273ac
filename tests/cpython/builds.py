"""The forms in which people have CPython, none of which knows of vmglass."""

import functools

from cpython.harness import INCLUDE, PROGRAMS, PYTHON
from cpython.versions import DEBIAN, SERIES, prefix
from support import run
from support.examples import workspace

INSTALLED = {"stock": PYTHON, "debug": PYTHON + "d"}


def forms(*wanted):
    """Only Debian's has a debug build and a static library."""
    others = ["preloaded", "stock"] + ["shared"] * any(prefix(SERIES).glob("lib/libpython3.*.so"))
    return [form for form in wanted if SERIES == DEBIAN or form in others]


def link_options(form):
    if form == "shared":
        folder = prefix(SERIES) / "lib"
        return (f"-L{folder}", f"-Wl,-rpath,{folder}", f"-lpython{SERIES}")
    stripping = {"static": (), "stripped": ("-s", "-Wl,--gc-sections"), "twin": ("-s", "-DTWIN")}
    return ("-no-pie", "-l:libpython3.11.a", "-lm", "-lz", "-lexpat", *stripping[form])


@functools.cache
def interpreter(form):
    if form in INSTALLED:
        return INSTALLED[form]
    program = workspace() / f"python-{form}"
    home = f'-DHOME="{prefix(SERIES)}"'
    run("cc", f"-I{INCLUDE}", home, PROGRAMS / "embedder.c", *link_options(form), "-o", program)
    return program
