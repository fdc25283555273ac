"""Builds the compiler's C files in MERCURY_OUTPUT, and says what is true at each of their stops."""

import json
import os
import re
from pathlib import Path

from mercury_runtime import RUNTIME, from_environment
from support import flags, run

HARNESS = Path(__file__).parent / "output"
FOLDER = Path(os.environ["MERCURY_OUTPUT"]).resolve() if os.environ.get("MERCURY_OUTPUT") else None
PROCEDURE = re.compile(
    r"MR_BEGIN_MODULE\((\w+)\).*?/\* code for '(.*?)'/(\d+) mode (\d+) \*/"
    r".*?(?:MR_define_entry\(mercury__|MR_def_static\()(\w+)\)",
    re.S,
)
# A layout calls a lambda what mdb does.
LAYOUT = re.compile(r'proc_layout__mercury__(\w+) = \{[^}]*\},\s*\{\s*MR_\w+,(?:\s*"(\w+)",){3}')


def modules():
    found = [path for path in sorted(FOLDER.glob("*.c")) if not path.stem.endswith("_init")]
    assert found, f"MERCURY_OUTPUT={FOLDER} holds no C file"
    return found


def names_by_function():
    """From the compiler's comments, and the stand-ins' own declarations."""
    names = {}
    for path in modules():
        in_layouts = dict(LAYOUT.findall(path.read_text()))
        for function, name, arity, mode, label in PROCEDURE.findall(path.read_text()):
            name = in_layouts.get(label, name)
            arity = int(arity) - label.startswith("fn__")
            names[function] = names[f"mercury__{label}"] = f"{path.stem}.{name}/{arity}-{mode}"
    library = (HARNESS / "library.c").read_text()
    for label in re.findall(r"^(?:LEAF|LOOP|PROCEDURE)\((\w+),", library, re.M):
        name = re.sub(r"(?:fn__)?(\w+)__(\w+)_(\d+)_(\d+)", r"\1.\2/\3-\4", label)
        names[f"{label}_module"] = names[f"mercury__{label}"] = name
    return names


def written(expansion):
    """A term of the oracle's as io.write would give it, if it has no operators."""
    functor, *arguments = bytes.fromhex(expansion[0]).decode(), *expansion[1:]
    if functor == "[|]":
        head, tail = map(written, arguments)
        return f"[{head}]" if tail == "[]" else f"[{head}, {tail[1:]}"
    inside = ", ".join(map(written, arguments))
    if functor == "{}":
        return f"{{{inside}}}"
    functor = f"'{functor}'" if re.match(r"[A-Z<]", functor) else functor
    return f"{functor}({inside})" if arguments else functor


class Output:
    """Three programs: with the descriptor, as a user would get it from mmc, and the oracle."""

    def __init__(self, directory):
        self.directory = directory
        self.libraries = [*(from_environment("MERCURY_LIBS") or ["-lgc"]), "-lm"]
        for path in modules():
            for header in re.findall(r'#include "(\w+\.mh)"', path.read_text()):
                (directory / header).touch()
        objects = self.compiled("plain")
        self.missing = self.stand_ins_for_the_unused(objects)
        self.described = self.linked("described", *objects, *flags("mercury"), RUNTIME.library)
        self.stock = self.stripped_and_dynamic(objects)
        oracle = self.compiled("oracle", "-DORACLE", HARNESS / "oracle.c")
        lines = run(self.linked("oracle", *oracle, RUNTIME.library), "fill", cwd=FOLDER).stdout
        self.stops = [json.loads(line) for line in lines.splitlines()]
        self.names = names_by_function()

    def compiled(self, name, *more):
        folder = self.directory / f"{name}-objects"
        folder.mkdir()
        calls = "".join(f"mercury__{path.stem}__init();" for path in modules())
        (folder / "init.c").write_text(f"void init_compiled_modules(void) {{ {calls} }}")
        sources = (*modules(), HARNESS / "library.c", HARNESS / "main.c", folder / "init.c", *more)
        options = ("-w", "-fpic", "-DMR_PIC", "-I..", "-include", HARNESS / "harness.h")
        run(*RUNTIME.compiler(), *options, "-c", *sources, cwd=folder)
        return sorted(folder.glob("*.o"))

    def stand_ins_for_the_unused(self, objects):
        """What the program mentions and does not reach, such as the code for a missing file."""
        listing = run("nm", *objects, RUNTIME.library).stdout
        wanted = set(re.findall(r" U ((?:_entry_)?mercury_(?:data)?_\w+)", listing))
        wanted -= set(re.findall(r" [A-TV-Z] (\w+)", listing))
        path = self.directory / "unused.c"
        path.write_text("".join(f"const char {name}[128] = {{0}};\n" for name in sorted(wanted)))
        return path

    def linked(self, name, *inputs):
        program = self.directory / name
        run(*RUNTIME.compiler(), self.missing, *inputs, *self.libraries, "-o", program)
        return program

    def stripped_and_dynamic(self, objects):
        runtime, library = self.directory / "libmer_rt.so", self.directory / "libmer_std.so"
        (stand_ins,) = [path for path in objects if path.stem == "library"]
        whole = ("-Wl,--whole-archive", RUNTIME.library, "-Wl,--no-whole-archive")
        run("gcc", "-s", "-shared", *whole, *self.libraries, "-o", runtime)
        run("gcc", "-s", "-shared", stand_ins, runtime, "-o", library)
        return self.linked("stock", "-s", *(set(objects) - {stand_ins}), library, runtime)

    def name_of(self, function):
        return self.names[re.sub(r"_i\d+$", "", function)]
