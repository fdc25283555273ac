"""Each CPython that is read, stripped.

Run as a program, it prints the folders of their headers; or with --tables, writes their tables.
"""

import fcntl
import functools
import os
import re
import shutil
import sys

from support import BUILD, ROOT, run
from support.conda import installed

DEBIAN = "3.11"
# The releases that the committed profiles are made from.
SPECS = {
    "3.12": "python=3.12.15",
    "3.13": "python=3.13.16=*_cp313",
    "3.14": "python=3.14.8=*_cp314",
    "3.14t": "python=3.14.7=*_cp314t",
    "3.15": "python=3.15.1=*_cp315",
}
# The series that tests/cpython and tests/cpython_hooks run on, and another release of it: 3.13:0.
SERIES, _, PATCH = os.environ.get("VMGLASS_PYTHON", DEBIAN).partition(":")
MINOR = int(SERIES.rstrip("t").split(".")[1])
IS_FREE_THREADED = SERIES.endswith("t")
HEAD = 32 if IS_FREE_THREADED else 16  # the size of a PyObject


def prefix(series, patch=""):
    if series == DEBIAN:
        return ROOT / "/usr"
    return installed(re.sub(r"(?<=3\.\d\d\.)\d+", patch, SPECS[series]) if patch else SPECS[series])


def headers(series):
    return prefix(series) / "include" / f"python{series}"


def stripped_copy(program):
    """It is beside the original, where it finds its library."""
    copy = program.with_name(f"{program.name}-stripped")
    if not copy.exists():
        partial = copy.with_name(f"{copy.name}.{os.getpid()}")
        run("strip", program, "-o", partial)
        shutil.move(partial, copy)
    return copy


@functools.cache
def stripped(series):
    """The path of an interpreter that has no debug info, and only its dynamic symbols."""
    program = prefix(series, PATCH if series == SERIES else "") / "bin" / f"python{series}"
    return str(program if series == DEBIAN else stripped_copy(program))


def with_numpy(series):
    """The same, in a prefix of its own that has NumPy. Debian's is version 1."""
    if series == DEBIAN:
        return stripped(series)
    return str(stripped_copy(installed(SPECS[series], "numpy=2") / "bin" / f"python{series}"))


@functools.cache
def adapter(series):
    """The name that `vmglass flags` knows its adapter by, once that is built."""
    if series == DEBIAN:
        return "cpython"
    folders = f"CPYTHON_INCLUDE={headers(DEBIAN)} {headers(series)}"
    with open(BUILD / "obj" / "cpython.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        build = f"BUILD={BUILD.relative_to(ROOT)}"
        run("make", "-s", "-C", ROOT, build, folders, env={"MAKEFLAGS": ""})
    return f"cpython-{series}"


def table_path(series):
    return ROOT / f"c_helpers/runtimes/cpython/decoder/series/{series.rstrip('t')}.def"


def table(series):
    return run(stripped(series), ROOT / "tools/tabulate_cpython.py").stdout


if __name__ == "__main__":
    if "--tables" in sys.argv:
        for series in [DEBIAN, *SPECS]:
            table_path(series).write_text(table(series))
    else:
        print(*map(headers, [DEBIAN, *SPECS]))
