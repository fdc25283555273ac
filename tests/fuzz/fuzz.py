"""fuzz.py SECONDS: fuzzes the walker and the decoders on snapshots of every runtime, and then
the reading of cores, executables and profiles, for that long each.

FUZZ_RUNS ends each after that many inputs. The seed is FUZZ_SEED, or 1.
Inputs that fail are kept in build/fuzz/.
"""

import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import specimens
from support import BUILD, LAUNCHER, run
from support.cores import crash_core
from support.examples import EXAMPLES, SNAPSHOT_READER, compiled, sanitized_walker, workspace

HERE = Path(__file__).parent
INPUT_SIZE = 76  # of replay.c's struct
# Inputs only choose edits, so the values that are compared are no guide.
FUZZER = ("-fsanitize=fuzzer", "-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth")
SEED = int(os.environ.get("FUZZ_SEED", "1"))


def fuzz(fuzzer, corpus, seconds, *options, **environment):
    findings = BUILD / "fuzz"
    findings.mkdir(exist_ok=True)
    common = [f"-seed={SEED}", f"-max_total_time={seconds}", "-timeout=60", "-verbosity=0"]
    common += ["-print_funcs=0", "-print_final_stats=1", f"-artifact_prefix={findings}/"]
    common += [f"-runs={os.environ.get('FUZZ_RUNS', -1)}", "-entropic=0", "-report_slow_units=2"]
    command = [fuzzer, *common, *options, corpus]
    return subprocess.run(command, env={**os.environ, **environment}).returncode


def snapshots_of(name):
    folder = workspace() / name
    folder.mkdir()
    return list(specimens.snapshots(name, folder))


def fuzz_queries(seconds):
    fuzzer = sanitized_walker(HERE / "replay.c", *SNAPSHOT_READER, *FUZZER)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        paths = [path for each in pool.map(snapshots_of, specimens.NAMES) for path in each]
    corpus = workspace() / "queries"
    corpus.mkdir()
    generator = random.Random(SEED)
    for index in range(2000):
        (corpus / str(index)).write_bytes(
            generator.randbytes(INPUT_SIZE) + b"sel/3:1,2-"[: index % 11]
        )
    return fuzz(fuzzer, corpus, seconds, "-max_len=256", SNAPSHOTS=":".join(map(str, paths)))


def fuzz_files(seconds):
    fuzzer = sanitized_walker(HERE / "files.c", *FUZZER)
    folder = workspace() / "files"
    (folder / "corpus").mkdir(parents=True)
    # It crashes where it would print its answer.
    crashing = ["-no-pie", "-Wl,--defsym=printf=0", "-Wl,-z,noseparate-code"]
    program = compiled(EXAMPLES / "tutorial/machine.c", *crashing, library=None)
    profile = folder / "tiny.profile"
    profile.write_text(run(LAUNCHER, "make-profile", EXAMPLES / "tutorial/describe.c").stdout)
    core = crash_core(folder, program)
    assert "solve/0" in run(LAUNCHER, "dump", "--profile", profile, core).stdout
    generator = random.Random(SEED)
    for index in range(500):
        (folder / "corpus" / str(index)).write_bytes(generator.randbytes(14 + index % 60))
    files = {"CORE": core, "EXECUTABLE": program, "PROFILE": profile}
    return fuzz(fuzzer, folder / "corpus", seconds, "-max_len=256", **files)


if __name__ == "__main__":
    sys.exit(fuzz_queries(int(sys.argv[1])) or fuzz_files(int(sys.argv[1])))
