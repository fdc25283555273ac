from support import ROOT

from . import Specimen


def specimens(_folder):
    script = ROOT / "tests/lua/programs/parked.lua"
    yield Specimen("/usr/bin/lua5.4", ["set breakpoint pending on", "break clock", f"run {script}"])
