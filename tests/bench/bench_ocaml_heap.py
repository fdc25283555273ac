"""`vmglass dump --heap` on OCaml, against Obj.reachable_words over the same hash table.

Each figure is the least CPU time of three runs, taken in turn.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from bench_heap import ROUNDS, dump
from ocaml.compilers import activated
from support import run

PROGRAM = Path(__file__).parent / "programs" / "many_blocks.ml"
CASES = [("4.13", 10**6), ("4.13", 4 * 10**6), ("5.3", 10**6), ("5.3", 4 * 10**6)]


def measure(target):
    peer, own = [], []
    target.stdout.readline()
    for _ in range(ROUNDS):
        print(file=target.stdin, flush=True)
        peer.append(float(target.stdout.readline()))
        own.append(dump(target.pid))
    return min(peer), *min(own)


def main():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for release, count in CASES:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(PROGRAM, folder)
            run("ocamlopt", PROGRAM.name, "-o", "program", cwd=folder, env=activated(release))
            with subprocess.Popen([f"{folder}/program", str(count)], **pipes) as target:
                try:
                    peer, seconds, memory = measure(target)
                finally:
                    target.kill()
        print(
            f"{release:4} {count:>8} blocks: reachable_words {peer:.3f} s; "
            f"dump --heap {seconds / peer:.1f}x; {memory / count:.0f} B each"
        )


if __name__ == "__main__":
    main()
