"""Builds the test programs as a user would, with Debian's OCaml or one of conda-forge's."""

import functools
import json
import shutil
from pathlib import Path

from support import BUILD, ROOT, conda, flags, run

PROGRAMS = Path(__file__).parent / "programs"
DESCRIPTOR = ROOT / "c_helpers/runtimes/ocaml/descriptor.c"
# conda-forge's later builds of 5.3.0 have frame pointers; opam's usual one has none.
SPECS = {
    "4.14": "ocaml=4.14.2",
    "5.3": "ocaml=5.3.0=h5095dda_0",
    "5.3+fp": "ocaml=5.3.0",
}
# Address space that is only reserved would otherwise make a core of over 600 MB.
SMALL = {"OCAMLRUNPARAM": "d=4", "MALLOC_ARENA_MAX": "1"}
SMALL_STACKS = "set exec-wrapper prlimit --stack=524288"


def library(release):
    return conda.installed(SPECS[release]) / "lib/ocaml"


@functools.cache
def activated(release):
    """The environment in which that release's ocamlopt runs."""
    if release not in SPECS:
        return {}
    show = "import json, os; print(json.dumps(dict(os.environ)))"
    prefix = conda.installed(SPECS[release])
    shown = run("micromamba", "run", "-p", prefix, "/usr/bin/python3", "-c", show).stdout
    variables = json.loads(shown)
    # One build names conda's C compiler, and does not depend on it.
    variables["PATH"] += f":{conda.installed(SPECS['4.14'])}/bin"
    return variables


def adapter(release, folder):
    """What `vmglass flags ocaml` gives where vmglass was built with this release."""
    if release not in SPECS:
        return flags("ocaml")
    own = folder / "descriptor.o"
    run(
        "gcc", "-c", "-fPIC", "-I", BUILD / "include", "-I", library(release), DESCRIPTOR, "-o", own
    )
    return [own, *flags("ocaml")[1:]]


def builder(release, tmp_path_factory):
    """`build("calls.ml", "-compact", name="dir/other.ml")` is the path of the executable."""

    @functools.cache
    def build(source, *options, name=None, debug=True, prepared=True, more=()):
        folder = tmp_path_factory.mktemp("ocaml")
        name = name or source
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(PROGRAMS / source, folder / name)
        for shared in ("probe.ml", "stubs.c", *more):
            shutil.copy(PROGRAMS / shared, folder)
        command = ["ocamlopt", *["-g"] * debug, "-w", "-24", "-I", BUILD / "include", *options]
        linked = adapter(release, folder) if prepared else ["-ccopt", "-DUNPREPARED"]
        sources = ("stubs.c", "probe.ml", *more, name)
        run(*command, *sources, *linked, "-o", "program", cwd=folder, env=activated(release))
        return folder / "program"

    build.release = release
    return build


def stripped_copy(program):
    copy = program.with_name("stripped")
    run("strip", "-o", copy, program)
    return copy
