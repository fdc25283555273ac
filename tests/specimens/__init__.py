"""Small programs of every runtime, each stopped somewhere interesting, for sweeping and fuzzing.

Each module here has `specimens(folder)`, which builds its programs and yields them.
"""

import importlib
import pkgutil
from typing import NamedTuple

from support import ROOT
from support.debugger import Gdb

NAMES = sorted(module.name for module in pkgutil.iter_modules(__path__))


class Specimen(NamedTuple):
    program: object
    commands: list  # that run it to its stop


def snapshots(name, folder):
    """Files that hold all that the queries read from each of a runtime's specimens."""
    for index, specimen in enumerate(
        importlib.import_module(f"specimens.{name}").specimens(folder)
    ):
        path = folder / f"{name}{index}.snapshot"
        with Gdb(specimen.program, env={"SNAPSHOT": str(path)}) as gdb:
            gdb(*specimen.commands)
            assert gdb.json("vm bt")["frames"], specimen
            gdb(f"source {ROOT}/tests/support/programs/save_snapshot.py", timeout=600)
        yield path
