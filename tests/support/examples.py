"""Builds the example machines and small C programs, once for each test process."""

import atexit
import functools
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from . import BUILD, ROOT, run
from .debugger import Gdb

EXAMPLES = ROOT / "c_helpers" / "examples"
HELPERS = ("-Wl,-u,vmg_dump", "-Wl,-u,vmg_target_query")
SNAPSHOT_READER = (
    ROOT / "tests/support/programs/snapshot.c",
    "-I",
    ROOT / "tests/support/programs",
)


@functools.cache
def workspace():
    folder = tempfile.mkdtemp(prefix="vmglass-tests-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@functools.cache
def compiled(*arguments, compiler="gcc", library=BUILD / "lib" / "libvmglass.a"):
    """A program made from these sources and options, with the helpers unless `library` is None."""
    program = Path(tempfile.mkdtemp(dir=workspace())) / "program"
    linked = [*HELPERS, library] if library else []
    common = ["-g", "-O1", "-Wall", "-Wextra", "-Werror", "-pthread", "-I", BUILD / "include"]
    run(compiler, *common, *arguments, *linked, "-o", program)
    return program


def sources(name):
    return sorted((EXAMPLES / name).glob("*.c"))


def example(name, *options, **keywords):
    return compiled(*sources(name), *options, **keywords)


def twostack(*options, **keywords):
    return example("twostack", "-DVMG_HOOKS", *options, **keywords)


TAGGED_VALUES = """
  VMG_TAGGED_VALUES(value, as, tag), VMG_PRINT_AS("value", VMG_VALUE_AT),
  VMG_VALUE_IS("nil", VMG_NAME_ONLY, NIL_TAG), VMG_VALUE_IS("object", VMG_OBJECT, OBJECT_TAG),
  VMG_VALUE_IS("boolean", VMG_BOOLEAN, BOOLEAN_TAG), VMG_UNION_MEMBER(value, as.truth),
  VMG_VALUE_IS("number", VMG_FLOAT, NUMBER_TAG),
"""


@functools.cache
def textbook(*options, tagged=False, edits=(), **keywords):
    """With hooks. Each edit is a pair: text of the description, and what takes its place."""
    *machine, description = sorted(sources("textbook"), key=lambda path: path.stem == "describe")
    text = description.read_text()
    if tagged:
        boxed = text[text.index("  VMG_WORD_VALUES") : text.index("  VMG_OBJECT_TAG")]
        edits, options = ((boxed, TAGGED_VALUES), *edits), (*options, "-DTAGGED_VALUES")
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    edited = Path(tempfile.mkdtemp(dir=workspace())) / "describe.c"
    edited.write_text(text)
    return compiled(*machine, edited, "-DVMG_HOOKS", "-I", description.parent, *options, **keywords)


def stripped(program):
    copy = program.with_name("stripped")
    run("strip", "-o", copy, program)
    return copy


@contextmanager
def stopped(program, arguments="", *before, at="checkpoint", **keywords):
    """GDB at the program's first stop. `gdb.output` is what the run printed."""
    with Gdb(program, **keywords) as gdb:
        gdb.output = gdb(*before, f"break {at}", f"run {arguments}")
        assert "Breakpoint" in gdb.output.rsplit("Starting program", 1)[1], gdb.output
        yield gdb


def own_view(printed):
    """The last stacks that `twostack -a print` printed, as (procedure, address) pairs."""
    rows = dict(line.split(":", 1) for line in printed.splitlines() if ":" in line)
    return {k: [tuple(w.split("@")) for w in rows[k].split()] for k in ("calls", "choices")}


def our_view(gdb):
    calls, choices = gdb.json("vm bt -all"), gdb.json("vm choices -all")
    assert calls["problems"] == choices["problems"] == []
    found = {"calls": calls["frames"], "choices": choices["choices"]}
    return {key: [(f["procedure"], f["address"]) for f in frames] for key, frames in found.items()}


def procedures(gdb, command="vm bt -all"):
    return [frame["procedure"] for frame in gdb.json(command)["frames"]]


def values(document, key="slots"):
    return {slot["name"]: slot["value"] for slot in document[key]}


def messages(document):
    return " | ".join(problem["message"] for problem in document["problems"])


def sanitized_walker(*sources_and_options):
    """A program made with the host's C under ASan and UBSan."""
    archive = Path(os.path.relpath(BUILD, ROOT)) / "obj/sanitized.a"
    make = ("make", "-s", f"-j{os.cpu_count()}", "-C", ROOT, f"BUILD={archive.parents[1]}")
    run(*make, archive, env={"MAKEFLAGS": ""}, timeout=1800)
    options = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-pie", "-no-pie")
    options += ("-mllvm", "-asan-globals=0", "-I", ROOT / "c_helpers")
    linked = ("-Wl,--whole-archive", ROOT / archive, "-Wl,--no-whole-archive")
    linked += ("-ldw", "-lelf", "-lmd", "-liberty")
    return compiled(*options, *sources_and_options, *linked, compiler="clang", library=None)
