"""No Mercury is packaged, so its decoder gets the hand-made machine of its own tests."""

from support import ROOT, flags, run

from . import Specimen


def specimens(folder):
    words = [word for word in flags("mercury") if not word.endswith("descriptor.c")]
    words += ['-DGRADE="none"', "-DFEATURES=MERCURY_HAS_STACKS", "-o", folder / "mercury"]
    machine = ROOT / "tests/mercury_names/programs/machine.c"
    run("gcc", "-I", ROOT / "c_helpers/runtimes/mercury", machine, *words)
    yield Specimen(folder / "mercury", ["break stop_here", "run"])
