import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.cores import crash_core
from support.examples import compiled

PROGRAMS = Path(__file__).parent / "programs"
PYTHON = "/usr/bin/python3.11"


@pytest.fixture
def service():
    """Starts service.py in some form. `before` is a command to run it under."""
    with ExitStack() as running:

        def start(form, *before, python=PYTHON):
            command = [*before, python, "-B", PROGRAMS / "service.py", form]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = running.enter_context(subprocess.Popen(command, **pipes))
            running.callback(process.kill)
            assert process.stdout.readline() == b"ready\n"
            return process

        yield start


@pytest.fixture
def extension():
    return compiled("-O2", "-shared", "-fPIC", PROGRAMS / "extension.c", library=None)


@pytest.fixture
def crashed(tmp_path, extension):
    """The core of stock Python, crashed in a function of the extension."""

    def crash(function="read_through", library=extension, script=PROGRAMS / "crashing.py"):
        environment = {"MALLOC_ARENA_MAX": "1"}
        return crash_core(tmp_path, PYTHON, "-B", script, library, function, env=environment)

    return crash
