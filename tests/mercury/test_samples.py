"""The runtime reads the hand-made machine's terms as `make test` expects vmglass to."""

import json
import re

import pytest
from mercury_output import HARNESS
from mercury_runtime import RUNTIME
from specimens.mercury import PROGRAMS
from support import run

# Where the runtime's functor is not what io.write prints, which is up to the library.
PRINTED = {"<<array>>": "array", "[|]": "", "[]": "", "{}": "", "-": ""}
# The runtime does not extend a packed integer's sign. The library does.
PRINTED["251i8"] = "-5i8"


def atoms(expansion):
    functor = bytes.fromhex(expansion[0]).decode()
    return PRINTED.get(functor, functor) + "".join(map(atoms, expansion[1:]))


def bare(text):
    return re.sub(r"[][(){}, '\\]|(?<=[ )])- ", "", text)


@pytest.mark.grade(RUNTIME.has("gc") and not RUNTIME.has("par"))
def test_the_samples_are_what_they_are_said_to_be(tmp_path):
    program = RUNTIME.compile(tmp_path / "samples", HARNESS / "samples.c")
    lines = (line.split(" ", 1) for line in run(program).stdout.splitlines())
    found = {name: bare(atoms(json.loads(expansion))) for name, expansion in lines}
    lines = (PROGRAMS / "stock/samples.txt").read_text().splitlines()
    assert found == {name: bare(text) for name, text in (line.split(" = ", 1) for line in lines)}
