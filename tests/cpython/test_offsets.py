"""Pythons that no profile was made for, and releases that differ from their profile."""

import json
import re
import shutil

import pytest

from cpython.harness import NOTHING, PROGRAMS, PYTHON, UNLIMITED, Python
from cpython.harness import expected_sites, frames, poke, select, site, sites, variables
from cpython.versions import MINOR
from support import LAUNCHER, ROOT, run

pytestmark = pytest.mark.skipif(MINOR < 13, reason="it has no _Py_DebugOffsets")
PROFILE = ROOT / "c_helpers/runtimes/cpython/cpython-offsets.profile"
SAID = "is read by its _Py_DebugOffsets alone"


def unprepared(folder, program, python=PYTHON):
    return Python(folder, PROGRAMS / program, python=python, preload=NOTHING)


def test_the_offsets_alone_give_frames_and_simple_values(tmp_path):
    """That decoder knows no version, so each of these tests it as a newer one would."""
    with unprepared(tmp_path, "specialised.py") as gdb:
        gdb(f"vm runtime -profile {PROFILE}")
        assert sites(gdb) == expected_sites(gdb.oracle()["frames"])
        assert all(SAID in gdb(f"vm {command}") for command in ("bt", "check", "tasks"))
        assert not any(gdb(f"vm {each} -json").startswith("{") for each in ("heap", "disassemble"))
        assert "cannot be written" in gdb("vm set extra = 1")
    with unprepared(tmp_path, "values.py") as gdb:
        gdb(f"vm runtime -profile {PROFILE}", *UNLIMITED)
        select(gdb, "<lambda>")
        shown, expected = variables(gdb.json("vm locals")), gdb.oracle()["frames"][1]["variables"]
        simple = [name for name in expected if " object at 0x" not in shown[name]]
        assert len(simple) >= 30
        assert [shown[name] for name in simple] == [expected[name] for name in simple]


@pytest.mark.skipif(MINOR >= 15, reason="it does not start under another number")
def test_a_newer_version_is_read_by_its_offsets_and_says_so(tmp_path):
    """It is this one, with 3.42 in Py_Version and in the table."""
    number = int(run(PYTHON, "-c", "import sys; print(sys.hexversion)").stdout)
    newer = shutil.copy(PYTHON, f"{PYTHON}-3.42")
    with open(newer, "r+b") as file:
        image = file.read()
        file.seek(0)
        file.write(image.replace(number.to_bytes(8, "little"), (0x032A00F0).to_bytes(8, "little")))
    with unprepared(tmp_path, "threads.py", newer) as gdb:
        threads = gdb.oracle()["threads"].values()
        assert sites(gdb) == expected_sites(gdb.oracle()["frames"])
        assert variables(frames(gdb, "-full")[1])["finished"].startswith("<generator object at")
        assert f"Note: Python 3.42.0 {SAID}" in re.sub(r"\s+", " ", gdb("vm bt"))
        core = gdb.core(tmp_path / "core")
    assert SAID in run(LAUNCHER, "dump", core).stdout
    (runtime,) = json.loads(run(LAUNCHER, "dump", "--json", core).stdout)["runtimes"]
    stacks = [[site(frame) for frame in engine["frames"]] for engine in runtime["engines"]]
    assert sorted(stacks) == sorted(expected_sites(thread["frames"]) for thread in threads)


def test_a_profile_that_the_offsets_contradict_is_refused(tmp_path):
    with unprepared(tmp_path, "threads.py") as gdb:
        entries = gdb("output/d *(long (*)[100]) &_PyRuntime").strip("{}\n").split(",")
        table = [int(entry) for entry in entries]
        thread = next(i for i in range(6, 96) if table[i + 1 : i + 4] == [0, 8, 16])
        poke(gdb, f"(long *) &_PyRuntime + {thread + 4}", table[thread + 4] + 8)
        assert "_Py_DebugOffsets has current_frame elsewhere" in gdb("vm bt").replace("\n", " ")
        poke(gdb, f"(long *) &_PyRuntime + {thread + 2}", 24)
        gdb(f"vm runtime -profile {PROFILE}")
        assert "of thread states is not recognised" in gdb("vm bt")
