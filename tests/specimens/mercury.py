"""No Mercury is packaged, so its decoder gets the hand-made machines of its own tests."""

from support import ROOT, flags, run

from . import Specimen

PROGRAMS = ROOT / "tests/mercury_names/programs"


def compiled(folder, name, *options):
    words = [word for word in flags("mercury") if not word.endswith("descriptor.c")]
    headers = ("-I", ROOT / "c_helpers/runtimes/mercury")
    run("gcc", "-g", *headers, *options, PROGRAMS / f"{name}.c", *words, "-o", folder / name)
    return folder / name


def specimens(folder):
    yield Specimen(compiled(folder, "machine"), ["break stop_here", "run"])
    program = compiled(folder, "debug_grade")
    yield Specimen(program, ["break stop_here", "run"])
    half_built = [
        "break mercury__walk__choose_1_0",
        "run",
        "watch -l engine.live.curfr",
        "continue",
    ]
    yield Specimen(program, half_built)
