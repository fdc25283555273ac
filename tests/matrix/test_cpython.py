"""CPython 3.12 and later, from conda-forge: the oracles of tests/cpython on stripped copies."""

import sys

import pytest
from cpython.versions import DEBIAN, SPECS, headers
from support import BUILD, ROOT, run

# Each file, and which of its tests. Those that take long and do not vary are left to 3.11.
ORACLES = {
    "cpython/test_frames.py": "not deep_stack and not utf8 and not grow",
    "cpython/test_engines.py": "not many_threads",
    "cpython/test_values.py": "repr or instances or subtypes",
    "cpython/test_disassembly.py": "not preloaded and not operand",
    "cpython/test_paths.py": "eval_gives and stock",
    "cpython/test_set.py": "result or immortal",
    "cpython/test_damage.py": "not random",
    "cpython/test_profile.py": "traceback or (the_dump and stock)",
    "cpython/test_offsets.py": "",
    "cpython/test_moments.py": "random or chunks or switching or prologue or calls_back",
    "heap/test_cpython_heap.py": "not two_cores and not any_instruction and not owner",
    "cpython_hooks/test_recordings.py": "(events_equal or counts_equal) and live or a_mark",
    "cpython_hooks/test_reports.py": "every_thread",
    "cpython_hooks/test_control.py": "step_visits",
    "cpython_hooks/test_sleeping.py": "attaches",
}
# What the releases of a series keep in different places.
MOVED = {
    "cpython/test_profile.py": "traceback and stock",
    "cpython/test_paths.py": "eval_gives and stock",
    "cpython/test_set.py": "result",
    "heap/test_cpython_heap.py": "counts_and_garbage",
}


def run_oracles(release, oracles):
    files = [ROOT / "tests" / name for name in oracles]
    chosen = " or ".join(
        f"({name.split('/')[1]} and ({tests or 'test'}))" for name, tests in oracles.items()
    )
    command = (sys.executable, "-m", "pytest", "-q", *files, "-k", chosen)
    run(*command, env={"VMGLASS_PYTHON": release}, timeout=1800)


@pytest.mark.parametrize("series", SPECS)
def test_the_release_that_the_profile_is_made_from(series):
    run_oracles(series, ORACLES)


@pytest.mark.parametrize("series", ["3.12", "3.13", "3.14", "3.14t"])
def test_the_first_release(series):
    run_oracles(f"{series}:0", MOVED)


def test_the_committed_profiles_are_current(tmp_path):
    folders = " ".join(str(headers(series)) for series in (DEBIAN, *SPECS))
    names = [f"cpython/cpython-{series}.profile" for series in SPECS]
    options = (
        f"BUILD={BUILD.relative_to(ROOT)}",
        f"FRESH={tmp_path}",
        f"CPYTHON_INCLUDE={folders}",
    )
    run(
        "make",
        "-s",
        "-C",
        ROOT,
        *options,
        *(tmp_path / name for name in names),
        env={"MAKEFLAGS": ""},
    )
    for name in names:
        committed = (ROOT / "c_helpers/runtimes" / name).read_text()
        assert committed == (tmp_path / name).read_text(), "run `make cpython-profiles`"
