from support import flags

from . import Specimen

PROGRAM = """
import os
def f(n, *rest):
    yield from f(n - 1, {1.5: "é"}, {b"x"}, 9**30) if n else [os.abort()]
list(f(3))
"""


def specimens(folder):
    (folder / "program.py").write_text(PROGRAM)
    preload = f"set exec-wrapper env LD_PRELOAD={flags('cpython')[0]}"
    yield Specimen("/usr/bin/python3.11", [preload, f"run -S {folder}/program.py"])
