"""Asks the walker about the made-up targets of programs/scenarios.c."""

import json
from pathlib import Path

from support import ROOT, run
from support.examples import compiled
from vmglass.wire.protocol import Flag

PROGRAMS = Path(__file__).parent / "programs"


def answer(scenario, size, query, flags=0, count=0):
    """The text, and the number of bytes read and of questions asked for it."""
    mock = compiled(PROGRAMS / "mock.c", PROGRAMS / "scenarios.c", "-I", ROOT / "c_helpers")
    result = run(mock, scenario, size, query, int(flags), count)
    return result.stdout, tuple(map(int, result.stderr.split()))


def document(scenario, size, query, flags=0, count=0):
    return json.loads(answer(scenario, size, query, flags | Flag.JSON, count)[0])
