from support import BUILD, ROOT, flags, run

from . import Specimen

PROGRAMS = ROOT / "tests/gprolog/programs"


def specimens(folder):
    program = folder / "everything"
    sources = PROGRAMS / "everything.pl", PROGRAMS / "foreign.c"
    include = f"-I{BUILD / 'include'}"
    run("gplc", "--no-top-level", "-C", include, *sources, *flags("gprolog"), "-o", program)
    yield Specimen(program, ["break here", f"run {PROGRAMS / 'consulted.pl'} </dev/null"])
    # In the middle of restoring a choice point, with arguments in registers.
    queens = ROOT / "c_helpers/runtimes/gprolog/demo/queens.pl"
    run("gplc", "--min-bips", queens, *flags("gprolog"), "-o", folder / "queens")
    yield Specimen(folder / "queens", ["break Pl_Delete_Choice_Point3", "ignore 1 5", "run"])
