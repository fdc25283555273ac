"""Cores made with a release's adapters read the same today, and its decoders still load.

The release is built from git history, so that no runtime's memory or code is kept here.
"""

import json
import re
from typing import NamedTuple

import pytest
from support import LAUNCHER, ROOT, SCRIPT, run
from support.cores import crash_core
from support.debugger import Gdb
from support.examples import HELPERS, compiled

RELEASE = "1f84d8e27e7a36980045ebb626acd67caaf0f8e8"
LISTINGS = ["vm zones", "vm regs", "vm engines", "vm bt -full -engines", "vm bt -mixed -all"]
LISTINGS += ["vm choices", "vm bt -choice 1", "vm frame 1", "vm locals -all", "vm check"]
RECORDINGS = ["vm trace -all -full", "vm allocs -all", "vm profile -all"]
# The release called this a problem, though a healthy program can give it.
UNPLACED = "the last frames could not be placed"
# The release named a Mercury choice point after its redoip.
MISNAMED_CHOICE = re.compile(
    r"(?m)^(#\d+ +nondet\+\d+) .*(retry at MR_do_fail)(?:  its owner is not recorded)?"
)
# The release did not say which built-in, or which dynamic clause, a Prolog choice point is for.
ADDED_DETAIL = re.compile(r"(_alt'/0)  (?:member/2|clause \d+)")
SMALL_STACKS = dict.fromkeys(("LOCALSZ", "GLOBALSZ", "TRAILSZ", "CSTRSZ"), "512")

PROLOG = """
:- initialization(main).
:- dynamic(colour/1).
colour(red). colour(green). colour(blue).
main :- colour(C), member(N, [1.5, 'a b', "c"]), catch(paint(f(C, N, _), 3), _, true), nl.
paint(T, 0) :- prolog_pid(P), send_signal(P, 'SIGABRT'), write(T).
paint(T, N) :- M is N - 1, paint([N|T], M), write(N).
"""
PYTHON = """
import os, threading, time
def parked(n):
    yield n
def f(n, *rest):
    yield from f(n - 1, {1.5: "é"}, {b"x"}, 9**30, [None]) if n else [os.abort()]
waiting = parked(7)
next(waiting)
threading.Thread(target=time.sleep, args=(99,), name="sleeper", daemon=True).start()
time.sleep(0.2)
list(f(3))
"""
OCAML = """
let rec f n l =
  try if n = 0 then (Unix.kill (Unix.getpid ()) Sys.sigabrt; 0)
      else f (n - 1) ((n, 1.5, "s") :: l) + List.length l
  with Not_found -> 0
let _ = f 3 []
"""
C_CRASH = """
#include <stdlib.h>
#define APART __attribute__((noinline))
static APART int inner__step(int *at, int by) { return at[by] + rand(); }
static APART int Outer_1(int *at, int by) { return inner__step(at, by) + 1; }
__attribute__((cold)) APART int rare_2(int n) { return Outer_1((int *)(long)n, 3) + 1; }
APART int usual(int n) { return n == 1 ? rare_2(n) + rand() : rand() + 1; }
int main(int count, char **words) { (void)words; return usual(count) + 1; }
"""


class Release(NamedTuple):
    root: object

    @property
    def launcher(self):
        return self.root / "build/bin/vmglass"

    @property
    def script(self):
        return self.root / "gdb_scripts/vmglass-gdb.py"

    def flags(self, *arguments):
        return run(self.launcher, "flags", *arguments).stdout.split()


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    root = tmp_path_factory.mktemp("release")
    run("git", "-C", ROOT, "archive", "-o", root / "sources.tar", RELEASE)
    run("tar", "-xf", "sources.tar", cwd=root)
    run("make", "-j2", "BUILD=build", cwd=root, env={"MAKEFLAGS": ""}, timeout=900)
    return Release(root)


def gprolog(release, folder, *options):
    (folder / "paint.pl").write_text(PROLOG)
    run("gplc", "--no-top-level", "paint.pl", *release.flags("gprolog", *options), cwd=folder)
    (folder / "paint.pl").unlink()  # the release had only the lines that need no source
    return folder / "paint", ["run"]


def gprolog_recorded(release, folder):
    program, commands = gprolog(release, folder, "--hooks")
    return program, ["set environment VMGLASS trace,allocs,profile,registers", *commands]


def cpython(release, folder):
    (folder / "nest.py").write_text(PYTHON)
    preload = f"set exec-wrapper env MALLOC_ARENA_MAX=1 LD_PRELOAD={release.flags('cpython')[0]}"
    return "/usr/bin/python3.11", [preload, f"run -S {folder}/nest.py"]


def ocaml(release, folder):
    (folder / "nest.ml").write_text(OCAML)
    run("ocamlopt", "-g", "unix.cmxa", "nest.ml", *release.flags("ocaml"), cwd=folder)
    return folder / "a.out", ["run"]


def mercury(release, folder):
    words = [word for word in release.flags("mercury") if not word.endswith("descriptor.c")]
    words += ["-I", release.root / "c_helpers/runtimes/mercury"]
    run("gcc", "-g", release.root / "tests/mercury_names/programs/machine.c", *words, cwd=folder)
    return folder / "a.out", ["break stop_here", "run"]


def twostack_recorded(release, folder):
    sources = sorted((release.root / "c_helpers/examples/twostack").glob("*.c"))
    options = ["-g", "-O2", "-DVMG_HOOKS", "-pthread", "-I", release.root / "build/include"]
    run("gcc", *options, *sources, *HELPERS, release.root / "build/lib/libvmglass.a", cwd=folder)
    recording = "set environment VMGLASS trace,allocs,profile,stacks"
    return folder / "a.out", [recording, "run -t 1 -c 1 -a crash queens 4"]


@pytest.fixture(
    scope="module", params=[gprolog, gprolog_recorded, cpython, ocaml, mercury, twostack_recorded]
)
def stored(request, release, tmp_path_factory):
    """The specimen's name, its program and its core."""
    folder = tmp_path_factory.mktemp("stored")
    program, commands = request.param(release, folder)
    with Gdb(program, script=release.script, env=SMALL_STACKS) as gdb:
        gdb(*commands)
        return request.param.__name__, program, gdb.core(folder / "core")


def listings(stored, script, *first):
    """Each command's text, and its JSON unless it is refused."""
    name, program, core = stored
    found = {}
    # The release finds a relative source only in the current folder.
    with Gdb(program, core, script=script, cwd=core.parent) as gdb:
        for command in first:
            assert gdb(command).startswith("Loaded decoder")
        for command in LISTINGS + RECORDINGS * name.endswith("recorded"):
            found[command] = gdb(command).replace(f"Problem: {UNPLACED}", f"Note: {UNPLACED}")
            found[command] = ADDED_DETAIL.sub(r"\1", found[command])
            found[command] = MISNAMED_CHOICE.sub(r"\1 \2", found[command])
            if "-mixed" in command:  # the release's numbers selected no frame
                found[command] = re.sub(r"(?m)^#\d+ +", "# ", found[command])
            as_json = gdb(f"{command} -json")
            as_json = re.sub(rf'{{"message": "{UNPLACED}[^}}]*}}', "", as_json)
            found[f"{command} -json"] = json.loads(as_json) if as_json[0] == "{" else as_json
    assert len(found["vm bt -full -engines -json"]["engines"][0]["frames"]) > 1
    return found


def with_keys_of(old, new):
    """`new`, less the keys and details that were added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old.get("procedure") == old.get("alternative") == "MR_do_fail":  # not its owner's name
            new = {**new, **{key: old[key] for key in ("procedure", "identity") if key in old}}
        if old.get("detail", "") is None and new.get("detail"):  # which its identity must tell
            new = {**new, **{key: old[key] for key in ("detail", "identity") if key in old}}
        return {key: with_keys_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [with_keys_of(*pair) for pair in zip(old, new)]
    return new


def assert_same(old, new):
    for key in old:
        assert with_keys_of(old[key], new[key]) == old[key], key


def test_listings_are_the_same(release, stored):
    assert_same(listings(stored, release.script), listings(stored, SCRIPT))


@pytest.mark.parametrize("stored", [ocaml], indirect=True)
def test_the_heap_is_read_with_the_shorter_table_of_constants(stored):
    with Gdb(*stored[1:]) as gdb:
        found = gdb.json("vm check -heap")
    assert found["complete"] and found["objects"] > 10 and found["problems"] == []


def test_reports_and_signatures_are_the_same(release, stored):
    old, new = (
        run(launcher, "dump", "--json", *stored[1:], check=False, cwd=stored[2].parent)
        for launcher in (release.launcher, LAUNCHER)
    )
    assert new.returncode == old.returncode == 0
    assert_same(json.loads(old.stdout), json.loads(new.stdout))


@pytest.mark.parametrize("compiler", ["gcc", "g++", "clang"])
@pytest.mark.parametrize("debug_info", ["-g", "-g0", "-s"])
@pytest.mark.parametrize("caller", ["Outer_1", "inner__step"])
def test_signatures_name_c_functions_alike(release, tmp_path, compiler, debug_info, caller):
    (tmp_path / "crash.c").write_text(C_CRASH.replace("return Outer_1(", f"return {caller}("))
    options = ["-O2", "-Wno-unused", debug_info, tmp_path / "crash.c"]
    program = compiled(*options, compiler=compiler, library=None)
    core = crash_core(tmp_path, program)
    old, new = (
        run(launcher, "dump", program, core, check=False)
        for launcher in (release.launcher, LAUNCHER)
    )
    assert new.returncode == old.returncode == 3
    assert new.stdout.split("\n")[0] == old.stdout.split("\n")[0], new.stdout


@pytest.mark.parametrize("stored", [gprolog, cpython, ocaml, mercury], indirect=True)
def test_a_decoder_compiled_for_the_release_loads(release, stored, tmp_path):
    sources = sorted((release.root / "c_helpers/runtimes" / stored[0] / "decoder").glob("*.c"))
    options = ["-shared", "-fPIC", "-Wl,-Bsymbolic", "-I", release.root / "build/include"]
    run("gcc", *options, *sources, "-o", tmp_path / "decoder.so")
    loaded = listings(stored, SCRIPT, f"vm decoder {tmp_path}/decoder.so")
    assert_same(listings(stored, release.script), loaded)
