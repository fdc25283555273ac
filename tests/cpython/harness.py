"""Runs the programs under GDB, preloading the adapter or nothing, and reads their oracle."""

import json
from pathlib import Path

from cpython.versions import MINOR, SERIES, adapter, headers, stripped
from support import flags
from support.debugger import Gdb

PYTHON = stripped(SERIES)
INCLUDE = str(headers(SERIES))
FUNCTION = "f_func" if MINOR == 11 else "f_funcobj"  # the field of a frame
NOTHING = "''"  # to preload
PROGRAMS = Path(__file__).parent / "programs"
NO_DEBUG_INFO = ("-iex", "set debug-file-directory /nonexistent", "-iex", "set auto-load off")
UNLIMITED = ("set print elements unlimited", "set print max-depth unlimited")


def library():
    (path,) = flags(adapter(SERIES))
    return path


def read_oracle(folder):
    return json.loads((folder / "oracle.json").read_text())


class Python(Gdb):
    """A GDB that has run a program to its first stop, in `folder`."""

    def __init__(self, folder, *arguments, python=PYTHON, preload=None, options=NO_DEBUG_INFO):
        super().__init__(*options, "--args", python, *arguments, cwd=folder)
        self.folder, self.python = folder, python
        self.stop = self(
            f"set exec-wrapper env LD_PRELOAD={preload or library()} PYTHONDONTWRITEBYTECODE=1",
            "run",
        )

    def oracle(self):
        return read_oracle(self.folder)

    def open_core(self):
        return Gdb(*NO_DEBUG_INFO, self.python, self.core(self.folder / "core"))


def frames(gdb, options=""):
    document = gdb.json(f"vm bt -all {options}")
    assert document["problems"] == []
    return document["frames"]


def site(frame):
    return [frame["procedure"], frame["file"], frame["line"]]


def sites(gdb):
    return [site(frame) for frame in frames(gdb)]


def expected_sites(described):
    return [frame["site"] for frame in described]


def variables(document):
    return {slot["name"]: slot["value"] for slot in document["slots"]}


def select(gdb, procedure):
    """Selects the newest frame of a procedure, and returns it."""
    frame = next(each for each in frames(gdb) if each["procedure"] == procedure)
    gdb(f"vm frame {frame['index']}")
    return frame


def slot_named(gdb, name):
    document = gdb.json("vm locals")
    return next(slot for slot in document["slots"] + document["saved"] if slot["name"] == name)


def poke(gdb, address, word):
    assert gdb(f"set var *(unsigned long *) ({address}) = {word}") == ""
