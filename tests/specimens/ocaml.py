import shutil

from ocaml.oracle import THREADS
from support import BUILD, ROOT, flags, run

from . import Specimen

PROGRAMS = ROOT / "tests" / "ocaml" / "programs"


def built(folder, name, *options):
    sources = ("stubs.c", "probe.ml", f"{name}.ml")
    for source in sources:
        shutil.copy(PROGRAMS / source, folder)
    command = ["ocamlopt", "-g", "-I", BUILD / "include", *options, *sources]
    run(*command, *flags("ocaml"), "-o", name, cwd=folder)
    return folder / name


def specimens(folder):
    for name in ("calls", "values"):
        yield Specimen(built(folder, name), ["break stopped", "run"])
    yield Specimen(built(folder, "stops"), ["break caml_garbage_collection", "run collect"])
    # Two threads, one of them in a noalloc call.
    yield Specimen(built(folder, "runtime", *THREADS), ["break stopped", "run"])
