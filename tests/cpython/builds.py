"""The forms in which people have CPython 3.11, none of which knows of vmglass."""

import functools

from cpython.harness import INCLUDE, PROGRAMS, PYTHON
from support import run
from support.examples import workspace

STATIC = ("-no-pie", "-l:libpython3.11.a", "-lm", "-lz", "-lexpat")
LINKED = {
    "shared": ("-lpython3.11",),
    "static": STATIC,
    "stripped": (*STATIC, "-s", "-Wl,--gc-sections"),
    "twin": (*STATIC, "-s", "-DTWIN"),
}
INSTALLED = {"stock": PYTHON, "debug": PYTHON + "d"}


@functools.cache
def interpreter(form):
    if form in INSTALLED:
        return INSTALLED[form]
    program = workspace() / f"python-{form}"
    run("cc", f"-I{INCLUDE}", PROGRAMS / "embedder.c", *LINKED[form], "-o", program)
    return program
