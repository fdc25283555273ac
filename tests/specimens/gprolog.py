from support import ROOT, flags, run

from . import Specimen


def specimens(folder):
    queens = ROOT / "c_helpers/runtimes/gprolog/demo/queens.pl"
    run("gplc", "--min-bips", queens, *flags("gprolog"), "-o", folder / "queens")
    yield Specimen(folder / "queens", ["break *X0_sel__a3", "ignore 1 5", "run"])
