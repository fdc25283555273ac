"""No Mercury is packaged, so its decoder gets the hand-made machines of its own tests."""

from support import ROOT, flags, run

from . import Specimen

PROGRAMS = ROOT / "tests/mercury_names/programs"

# What jumps between C functions need.
JUMPS = (
    "-fno-strict-aliasing -fno-omit-frame-pointer -fno-defer-pop -fno-function-cse -fno-gcse"
    " -fno-move-loop-invariants -fno-tree-dominator-opts -fno-tree-slp-vectorize"
)


def compiled(folder, name, *options):
    words = [word for word in flags("mercury") if not word.endswith("descriptor.c")]
    headers = ("-I", ROOT / "c_helpers/runtimes/mercury")
    run("gcc", "-g", *headers, *options, PROGRAMS / f"{name}.c", *words, "-o", folder / name)
    return folder / name


def stock(folder, *options):
    """As mmc leaves a program: linked to the runtime's library, with nothing of vmglass in it."""
    folder.mkdir(exist_ok=True)
    compiler = ("gcc", "-O2", "-fpic", *JUMPS.split(), *options)
    library = folder / "libmer_rt.so"
    run(*compiler, "-shared", PROGRAMS / "stock/runtime.c", "-o", library)
    run(*compiler, PROGRAMS / "stock/search.c", library, "-o", folder / "search")
    return folder / "search"


def specimens(folder):
    yield Specimen(stock(folder / "debug", "-DDEBUG", "-s"), ["run 1 2 0", "continue"])
    yield Specimen(stock(folder / "plain"), ["run 1 3 2"])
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
