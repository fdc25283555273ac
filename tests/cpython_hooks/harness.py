"""Runs the programs with the hooks preloaded, with GDB or without."""

import json
from pathlib import Path

from cpython.harness import NO_DEBUG_INFO, PYTHON
from cpython.versions import SERIES, adapter
from support import flags, run
from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
REPEATABLE = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}


def library():
    (path,) = flags(adapter(SERIES), "--hooks")
    return path


def hooked(**variables):
    return {"LD_PRELOAD": library(), **REPEATABLE, **{k: str(v) for k, v in variables.items()}}


def python(folder, *arguments, **variables):
    return run(PYTHON, *arguments, env=hooked(**variables), cwd=folder)


def oracle(folder, program, *arguments):
    """What a program says of itself on a Python with no hooks."""
    return json.loads(
        run(PYTHON, PROGRAMS / program, *arguments, env=REPEATABLE, cwd=folder).stdout
    )


def report(folder, switches, *arguments, **variables):
    """The report that a run leaves at its exit."""
    path = folder / "report.json"
    assert (
        python(folder, *arguments, VMGLASS=switches, VMGLASS_REPORT=path, **variables).stderr == ""
    )
    document = json.loads(path.read_text())
    assert document["problems"] == []
    return document


def rows(document, key="procedures"):
    """The profile's rows for the procedures of the tests' programs."""
    return [row for row in document[key] if (row["file"] or "").startswith(str(PROGRAMS))]


def calls(document):
    return {row["procedure"]: row["calls"] for row in rows(document)}


class Hooked(Gdb):
    """A GDB that is ready to run a program."""

    def __init__(self, folder, program, *arguments, **variables):
        super().__init__(
            *NO_DEBUG_INFO, "--args", PYTHON, "-S", PROGRAMS / program, *arguments, cwd=folder
        )
        self.folder = folder
        settings = " ".join(f"{name}={value}" for name, value in hooked(**variables).items())
        self(f"set exec-wrapper env {settings}")

    def open_core(self):
        return Gdb(*NO_DEBUG_INFO, PYTHON, self.core(self.folder / "core"))
