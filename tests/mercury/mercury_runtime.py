"""Finds the built runtime that MERCURY_RUNTIME names, and compiles programs in its grade."""

import os
import re
import shlex
from pathlib import Path

from support import ROOT, flags, run

PROGRAMS = Path(__file__).parent / "programs"

REGISTERS = "-DMR_USE_GCC_GLOBAL_REGISTERS -fno-builtin -fno-omit-frame-pointer"
# Jumps between C functions survive only without these optimisations.
GOTOS = (
    "-DMR_USE_GCC_NONLOCAL_GOTOS -fno-defer-pop -fno-function-cse -fno-gcse"
    " -fno-move-loop-invariants -fno-tree-dominator-opts -fno-tree-slp-vectorize"
    " -fno-reorder-functions"
)
COMPONENT_FLAGS = {
    "hlc": "-DMR_HIGHLEVEL_CODE",
    "asm": "-DMR_USE_ASM_LABELS",
    "fast": f"{REGISTERS} {GOTOS}",
    "jump": GOTOS,
    "reg": REGISTERS,
    "par": "-DMR_THREAD_SAFE -DGC_THREADS -D_REENTRANT -pthread",
    "gc": "-DMR_CONSERVATIVE_GC -DMR_BOEHM_GC",
    "profdeep": "-DMR_DEEP_PROFILING -DMR_DEEP_PROFILING_TAIL_RECURSION",
    "trseg": "-DMR_USE_TRAIL",
    "mmsc": "-DMR_USE_MINIMAL_MODEL_STACK_COPY",
    "mmos": "-DMR_USE_MINIMAL_MODEL_OWN_STACKS",
    "debug": "-DMR_EXEC_TRACE",
    "decldebug": "-DMR_EXEC_TRACE -DMR_DECL_DEBUG",
    "stseg": "-DMR_STACK_SEGMENTS",
}


def find(directory, name):
    found = sorted(directory.rglob(name), key=lambda path: len(path.parts))
    assert found, f"MERCURY_RUNTIME={directory} holds no {name}"
    return found[0]


def from_environment(name):
    return shlex.split(os.environ.get(name, ""))


class Runtime:
    def __init__(self):
        assert os.environ.get("MERCURY_RUNTIME"), "run make test-mercury MERCURY_RUNTIME=DIR"
        directory = Path(os.environ["MERCURY_RUNTIME"]).resolve()
        self.library = find(directory, "libmer_rt.a")
        self.headers = {find(directory, h).parent for h in ("mercury_imp.h", "mercury_conf.h")}
        # The library defines a symbol such as MR_grade_v19_asm_fast_par1_gc_tags3_stseg.
        symbol = re.search(r" [A-TV-Z] MR_grade_v\d+_(\w+)", run("nm", self.library).stdout)
        assert symbol, f"{self.library} does not name its grade"
        self.components = [part.rstrip("0123456789") for part in symbol[1].split("_")]
        self.has_layouts = self.has("debug") or self.has("decldebug") or self.has("profdeep")
        self.has_goal_paths = self.has("debug") or self.has("decldebug")
        self.knows_frames = self.has_layouts or self.has("asm")
        profiles = (ROOT / "c_helpers/runtimes/mercury").glob("*.profile")
        name = f'"{symbol[0].split()[1]}"'
        self.profile = next((path for path in profiles if name in path.read_text()), None)

    def has(self, component):
        return component in self.components

    def compiler(self, components=None):
        grade = " ".join(COMPONENT_FLAGS.get(part, "") for part in components or self.components)
        return [
            *("gcc", "-g", "-O2", "-fno-strict-aliasing", *grade.split()),
            *(f"-I{directory}" for directory in self.headers),
            *from_environment("MERCURY_CFLAGS"),
            *("-idirafter", "/usr/include/gc"),
        ]

    def compile(self, output, *sources, components=None):
        """Compiles and links as a user would: the grade's flags, then `vmglass flags mercury`."""
        run(
            *(*self.compiler(components), *sources, *flags("mercury"), "-o", output),
            self.library,
            *(from_environment("MERCURY_LIBS") or (["-lgc"] if self.has("gc") else [])),
            "-lm",
        )
        return output


RUNTIME = Runtime()
