"""SWI-Prolog 9.2.9, from conda-forge: all of tests/swipl."""

import sys

from support import ROOT, run
from support.conda import installed


def test_the_second_profile():
    chosen = {"VMGLASS_SWIPL": str(installed("swi-prolog=9.2.9") / "bin/swipl")}
    run(sys.executable, "-m", "pytest", "-q", ROOT / "tests/swipl", env=chosen, timeout=900)
