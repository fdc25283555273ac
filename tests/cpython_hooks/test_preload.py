"""What the hooks must leave alone: other programs, other versions and other tools."""

import pytest

from cpython import harness
from cpython_hooks.harness import PROGRAMS, hooked, library, python
from cpython.versions import MINOR
from support import run

EVERYTHING = {
    "VMGLASS": "trace,allocs,profile",
    "VMGLASS_STREAM": "stream",
    "VMGLASS_REPORT": "report",
    "VMGLASS_WATCH": "1",
}


@pytest.mark.parametrize("variables", [EVERYTHING, {"VMGLASS": "allocs,profile"}])
def test_a_program_that_is_not_python_is_left_alone(tmp_path, variables):
    result = run("/bin/echo", "child", env=hooked(**variables), cwd=tmp_path)
    assert (result.stdout, result.stderr, list(tmp_path.iterdir())) == ("child\n", "", [])


def test_only_the_parent_of_other_programs_reports(tmp_path):
    result = python(tmp_path, "-c", "import os; os.system('/bin/echo child')", VMGLASS="profile")
    assert (result.stdout, result.stderr.count("depth  procedure")) == ("child\n", 1)


@pytest.mark.parametrize("version", ["2.7.18", "3.1.5", "3.10.0rc1", "3.110.0"])
def test_another_version_is_left_alone(tmp_path, version):
    other = tmp_path / "other"
    source = harness.PROGRAMS / "other_version.c"
    run("cc", "-rdynamic", f'-DVERSION="{version}"', "-Draise=abs", source, "-o", other)
    result = run(other, env=hooked(**EVERYTHING), cwd=tmp_path, check=False)
    assert (result.returncode, result.stderr, list(tmp_path.iterdir())) == (5, "", [other])


def test_loading_late_says_that_nothing_is_recorded():
    program = f"import ctypes; ctypes.CDLL({library()!r})"
    result = run(harness.PYTHON, "-c", program, env={"VMGLASS": "profile"})
    assert result.stderr.count("\n") == 1 and "only when preloaded" in result.stderr


def test_another_tools_slot_in_code_objects_is_left_alone(tmp_path):
    assert python(tmp_path, PROGRAMS / "neighbours.py", "slots", VMGLASS="trace").stdout == "[]\n"


@pytest.mark.skipif(MINOR > 11, reason="its calls use no C stack")
def test_recursion_with_no_memory_for_a_stack_raises(tmp_path):
    result = python(tmp_path, PROGRAMS / "neighbours.py", "memory", VMGLASS="trace")
    assert result.stdout == "MemoryError\n"
