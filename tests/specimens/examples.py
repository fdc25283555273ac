from support.examples import EXAMPLES, example, textbook, twostack

from . import Specimen


def specimens(_folder):
    recording = ["set environment VMGLASS trace,allocs,profile,stacks,registers"]
    recording += ["set environment VMGLASS_ROWS 64", "set environment VMGLASS_RING 64"]
    yield Specimen(twostack(), [*recording, "break checkpoint", "run -t 1 -c 1 queens 4"])
    yield Specimen(example("tiered"), ["break checkpoint", "run"])
    yield Specimen(textbook(), ["break checkpoint", f"run {EXAMPLES}/textbook/accounts.lisp"])
