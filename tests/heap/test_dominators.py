from heap.helpers import PROGRAMS
from support import ROOT, run
from support.examples import compiled


def test_dominators_agree_with_their_definition():
    helpers = ROOT / "c_helpers"
    sources = (PROGRAMS / "random_graphs.c", helpers / "heap/dominators.c", "-I", helpers)
    program = compiled(*sources, "-fsanitize=address,undefined", "-liberty", library=None)
    assert run(program).stdout == "0 wrong of 4000, and 2000001 deep\n"
