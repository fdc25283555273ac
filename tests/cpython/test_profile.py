"""Interpreters with nothing preloaded, which are read through the profile."""

import json
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest

from cpython.builds import forms, interpreter
from cpython.harness import INCLUDE, NO_DEBUG_INFO, NOTHING, PROGRAMS, PYTHON, UNLIMITED, Python
from cpython.harness import expected_sites, library, read_oracle, select, site, sites, variables
from cpython.versions import DEBIAN, IS_FREE_THREADED, SERIES
from support import LAUNCHER, ROOT, run
from support.cores import allow_cores
from support.debugger import Gdb

FORMS = forms("stock", "debug", "shared", "static", "stripped")


def unprepared(folder, form, *arguments, **options):
    return Python(folder, *arguments, python=interpreter(form), preload=NOTHING, **options)


def assert_sees_threads(gdb, oracle):
    """Every thread and suspended generator of threads.py."""
    listed = gdb.json("vm bt -engines -all")
    stacks = {each["context"] or each["name"]: each["frames"] for each in listed["engines"]}
    expected = {each["name"]: each["frames"] for each in oracle["threads"].values()}
    expected |= oracle["contexts"]
    assert len(expected) == 8
    for key, frames in expected.items():
        assert [site(frame) for frame in stacks[key]] == expected_sites(frames)
    assert listed["problems"] == gdb.json("vm check")["problems"] == []


@pytest.mark.parametrize("form", FORMS)
def test_stacks_are_those_of_traceback_live_and_in_a_core(tmp_path, form):
    with unprepared(tmp_path, form, PROGRAMS / "threads.py") as gdb:
        (runtime,) = gdb.json("vm info")["runtimes"]
        version = run(PYTHON, "--version").stdout.split()[1]
        home = f"libpython{SERIES}.so.1.0" if form == "shared" else str(gdb.python).split("/")[-1]
        assert runtime["summary"] == f"CPython {version}" + ", free-threaded" * IS_FREE_THREADED
        assert runtime["profile"] == f"cpython-{SERIES}.profile (CPython {SERIES})"
        assert runtime["identified_by"] == f'the section ".PyRuntime" in {home}'
        assert_sees_threads(gdb, gdb.oracle())
        assert re.search(r"\bstopper \(.*threads\.py:\d+", gdb("set width 0", "bt"))
        with gdb.open_core() as core:
            assert_sees_threads(core, gdb.oracle())


@pytest.mark.skipif(SERIES != DEBIAN, reason="only Debian has debug files")
def test_debug_files_change_nothing(tmp_path):
    options = ("-iex", "set auto-load off")
    with unprepared(tmp_path, "stock", PROGRAMS / "threads.py", options=options) as gdb:
        assert gdb("info line _PyEval_EvalFrameDefault").startswith("Line ")
        assert_sees_threads(gdb, gdb.oracle())
        assert gdb("print &_Py_NoneStruct").strip() == "$1 = None"


@pytest.mark.parametrize("form", forms("debug", "shared", "stripped"))
def test_values_match_repr(tmp_path, form):
    with unprepared(tmp_path, form, PROGRAMS / "values.py") as gdb:
        gdb(*UNLIMITED)
        select(gdb, "<lambda>")
        expected = gdb.oracle()["frames"][1]["variables"]
        assert len(expected) >= 90 and variables(gdb.json("vm locals")) == expected


def test_the_adapter_gives_the_same_listings_and_wins(tmp_path):
    commands = ["engines -all", "zones", "regs", "bt -all -full", "bt -mixed", "locals", "check"]
    commands += ["print größe", "label Shape.__init__", 'where $vm_reg("frame")', "graph"]
    with unprepared(tmp_path, "stock", PROGRAMS / "appels_é.py") as gdb:
        select(gdb, "最深")
        before = [gdb(f"vm {command}") for command in commands] + [gdb("bt")]
        assert all("最深" in before[i] for i in (3, 4, 10, 11)) and "5" in before[7]
        assert "datastack" in before[9]
        gdb(f'call (void *) dlopen("{library()}", 2)')
        (runtime,) = gdb.json("vm info")["runtimes"]
        assert runtime["profile"] is None
        select(gdb, "最深")
        assert [gdb(f"vm {command}") for command in commands] + [gdb("bt")] == before


@contextmanager
def waiting(folder, form):
    """A process and the sites of its frames. Afterwards the kernel writes its core."""

    command = [interpreter(form), "-B", PROGRAMS / "waiting.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, preexec_fn=allow_cores, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        yield process, expected_sites(read_oracle(folder)["frames"])
        process.send_signal(signal.SIGABRT)
        process.wait()


@pytest.mark.parametrize("form", forms("stock", "shared", "stripped"))
def test_attached_and_in_the_kernels_core(tmp_path, form):
    with waiting(tmp_path, form) as (process, expected):
        with Gdb(*NO_DEBUG_INFO, "-p", process.pid) as gdb:
            assert sites(gdb) == expected
    with Gdb(*NO_DEBUG_INFO, interpreter(form), *tmp_path.glob("core*")) as gdb:
        assert sites(gdb) == expected


@pytest.mark.parametrize(
    "version, options",
    [
        ("2.7.18", ["-rdynamic"]),
        ("3.10.13+", ["-s"]),
        ("3.11.0b4", ["-rdynamic", "-DNUMBER=0x030b00b4"]),
        ("3.12.0b1", ["-DNUMBER=0x030c00b1"]),
    ],
)
def test_another_version_is_refused_by_name(tmp_path, version, options):
    other = tmp_path / "other"
    run("cc", *options, f'-DVERSION="{version}"', PROGRAMS / "other_version.c", "-o", other)
    with Python(tmp_path, python=other, preload=NOTHING) as gdb:
        assert gdb("vm bt").startswith(f"This is Python {version}; the adapter reads only")


@pytest.mark.parametrize(
    "option, cause",
    [("-DPy_TRACE_REFS", "--with-trace-refs"), ("-DPYLONG_BITS_IN_DIGIT=15", "digits")],
)
def test_a_profile_of_another_build_is_refused(tmp_path, option, cause):
    source = ROOT / "c_helpers" / "runtimes" / "cpython" / "descriptor.c"
    profile = tmp_path / "other.profile"
    profile.write_text(run(LAUNCHER, "make-profile", source, f"-I{INCLUDE}", option).stdout)
    with unprepared(tmp_path, "stock", PROGRAMS / "deep.py", 3) as gdb:
        gdb(f"vm runtime -profile {profile}")
        assert re.match(rf"This Python [\d.]+ does not match .*{cause}", gdb("vm bt"))


def test_a_stripped_program_with_two_types_of_one_name_is_refused(tmp_path):
    with unprepared(tmp_path, "twin", PROGRAMS / "deep.py", 3) as gdb:
        assert re.match(r"This is Python 3\.11\.\d+, but .* -rdynamic", gdb("vm bt"))


def test_a_stripped_program_is_read_once_python_has_started(tmp_path):
    options = (*NO_DEBUG_INFO, "-ex", "tcatch syscall getrandom")
    with unprepared(tmp_path, "stripped", PROGRAMS / "deep.py", 3, options=options) as gdb:
        assert gdb("vm bt").startswith("No Python interpreter has started")
        gdb("continue")
        assert [name for name, _, _ in sites(gdb)] == ["descend", "descend", "<module>"]


def test_commands_that_need_hooks_say_how_to_get_them(tmp_path):
    with unprepared(tmp_path, "stock", PROGRAMS / "deep.py", 3) as gdb:
        for command in ("trace", "profile", "allocs"):
            assert "--hooks" in gdb(f"vm {command}"), command


@pytest.mark.parametrize("form", FORMS)
def test_the_dump_of_a_process_and_of_its_core(tmp_path, form):
    def dumped(*arguments):
        (runtime,) = json.loads(run(LAUNCHER, "dump", "--json", *arguments).stdout)["runtimes"]
        return [site(frame) for frame in runtime["engines"][0]["frames"]]

    with waiting(tmp_path, form) as (process, expected):
        assert dumped("-p", process.pid) == expected
    assert dumped(*tmp_path.glob("core*")) == expected
