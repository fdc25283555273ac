"""The oracles of tests/stopping, on the other versions of each runtime."""

import sys

import pytest
from support import ROOT, run
from support.conda import installed

# What depends on a version's bytecode; 3.12 and 3.15 stand at the ends of the range.
EVERYTHING = "settrace or uncaught"
PYTHONS = {
    "3.12": EVERYTHING,
    "3.13": "step_agrees or catch_stops or more_breakpoints",
    "3.14": "step_agrees or uncaught or more_breakpoints",
    "3.14t": "next_agrees or refused",
    "3.15": EVERYTHING,
}


def run_tests(name, chosen, env):
    tests = ROOT / f"tests/stopping/test_{name}.py"
    run(sys.executable, "-m", "pytest", "-q", "-k", chosen, tests, env=env, timeout=900)


@pytest.mark.parametrize("series", PYTHONS)
def test_cpython(series):
    run_tests("python", PYTHONS[series], {"VMGLASS_PYTHON": series})


def test_lua():
    run_tests("lua", "hook or catch", {"VMGLASS_LUA": str(installed("lua=5.5.0") / "bin/lua")})


@pytest.mark.parametrize("release", ["4.14", "5.3"])
def test_ocaml(release):
    run_tests("ocaml", "before_a_run or catch", {"VMGLASS_OCAML": release})
