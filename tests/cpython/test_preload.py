"""The preloaded library in programs that are not its CPython, and after strip."""

import shutil

import pytest

from cpython.harness import NOTHING, PROGRAMS, PYTHON, Python, library, sites
from cpython.versions import MINOR
from support import run


def test_children_that_are_not_python_start():
    program = "import os; os.system('echo child')"
    result = run(PYTHON, "-c", program, env={"LD_PRELOAD": library(), "LD_BIND_NOW": "1"})
    assert (result.stdout, result.stderr) == ("child\n", "")


def test_a_child_that_is_not_python_has_no_runtime(tmp_path):
    program = "import os; os.execv('/bin/sh', ['sh', '-c', 'kill -TRAP $$'])"
    with Python(tmp_path, "-c", program) as gdb:
        assert "libvmglass-cpython" in gdb("info sharedlibrary")
        assert "No described runtime" in gdb("vm info")


@pytest.mark.parametrize("version", ["2.7.18", "3.1.5", "3.10.0rc1", "3.110.0"])
def test_another_version_is_refused_by_name(tmp_path, version):
    other = tmp_path / "other"
    run("cc", "-rdynamic", f'-DVERSION="{version}"', PROGRAMS / "other_version.c", "-o", other)
    with Python(tmp_path, python=other) as gdb:
        assert f"This is Python {version}; the adapter reads only CPython 3.{MINOR}" in gdb("vm bt")


def test_a_stripped_library(tmp_path):
    stripped = shutil.copy(library(), tmp_path)
    run("strip", stripped)
    with Python(tmp_path, PROGRAMS / "deep.py", 3, preload=stripped) as gdb:
        assert f"CPython 3.{MINOR}." in gdb("vm info")
        with gdb.open_core() as core:
            assert [name for name, _, _ in sites(core)] == ["descend", "descend", "<module>"]


def test_the_library_may_be_loaded_late(tmp_path):
    program = f"import ctypes, signal; ctypes.CDLL('{library()}'); signal.raise_signal(5)"
    with Python(tmp_path, "-c", program, preload=NOTHING) as gdb:
        assert sites(gdb) == [["<module>", "<string>", 1]]
