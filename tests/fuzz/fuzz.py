"""fuzz.py SECONDS: fails each read in turn, then fuzzes, on snapshots of every runtime at hand.

The seed is FUZZ_SEED, or 1. SWEEP is how many of one query's reads are failed before the sweep
falls back on a sample. Inputs that fail are kept in build/fuzz/.
"""

import os
import random
import subprocess
import sys
from pathlib import Path

from support import BUILD, ROOT, flags, run
from support.debugger import Gdb
from support.examples import example, sanitized_walker, twostack, workspace

HERE = Path(__file__).parent
PYTHON = """
import os
def f(n, *rest):
    yield from f(n - 1, {1.5: "é"}, {b"x"}, 9**30) if n else [os.abort()]
list(f(3))
"""
OCAML = """
let rec f n l = try if n = 0 then exit 0 else f (n - 1) ((n, 1.5, "s") :: l) + List.length l
  with Not_found -> 0
let _ = f 3 []
"""


def programs():
    """Each with the commands that stop it somewhere interesting."""
    folder = workspace()
    recording = "set environment VMGLASS trace,allocs,profile,stacks,registers"
    yield twostack(), [
        recording,
        "set environment VMGLASS_ROWS 64",
        "break checkpoint",
        "run -t 1 -c 1 queens 4",
    ]
    yield example("tiered"), ["break checkpoint", "run"]
    queens = ROOT / "c_helpers/runtimes/gprolog/demo/queens.pl"
    run("gplc", "--min-bips", queens, *flags("gprolog"), "-o", folder / "queens")
    yield folder / "queens", ["break *X0_sel__a3", "ignore 1 5", "run"]
    (folder / "program.py").write_text(PYTHON)
    preload = f"set exec-wrapper env LD_PRELOAD={flags('cpython')[0]}"
    yield "/usr/bin/python3.11", [preload, f"run -S {folder}/program.py"]
    (folder / "program.ml").write_text(OCAML)
    run("ocamlopt", "-g", "program.ml", *flags("ocaml"), "-o", "ocaml", cwd=folder)
    yield folder / "ocaml", ["break caml_sys_exit", "run"]
    # No Mercury is packaged, so its decoder gets the hand-made machine of its own tests.
    words = [word for word in flags("mercury") if not word.endswith("descriptor.c")]
    words += ['-DGRADE="none"', "-DFEATURES=MERCURY_HAS_STACKS", "-o", folder / "mercury"]
    machine = ROOT / "tests/mercury_names/programs/machine.c"
    run("gcc", "-I", ROOT / "c_helpers/runtimes/mercury", machine, *words)
    yield folder / "mercury", ["break stop_here", "run"]


def snapshots():
    for index, (program, commands) in enumerate(programs()):
        path = workspace() / f"snapshot{index}"
        with Gdb(program, env={"SNAPSHOT": str(path)}) as gdb:
            gdb(*commands)
            assert gdb.json("vm bt")["frames"], program
            gdb(f"source {HERE / 'snapshot.py'}")
        yield str(path)


def main(seconds):
    fuzzer = sanitized_walker(HERE / "replay.c", "-fsanitize=fuzzer")
    environment = {**os.environ, "SNAPSHOTS": ":".join(snapshots())}
    seed = int(os.environ.get("FUZZ_SEED", "1"))
    corpus, findings = workspace() / "corpus", BUILD / "fuzz"
    corpus.mkdir()
    findings.mkdir(exist_ok=True)
    generator = random.Random(seed)
    for index in range(500):
        (corpus / str(index)).write_bytes(generator.randbytes(58) + b"sel/3:1,2-"[: index % 11])
    subprocess.run([fuzzer], env={"SWEEP": "300", **environment}, check=True)
    environment.pop("SWEEP", None)
    options = [f"-seed={seed}", f"-max_total_time={seconds}", "-timeout=60", "-max_len=256"]
    options += [
        "-verbosity=0",
        "-print_funcs=0",
        "-print_final_stats=1",
        f"-artifact_prefix={findings}/",
    ]
    return subprocess.run([fuzzer, *options, corpus], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
