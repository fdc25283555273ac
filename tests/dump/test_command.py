"""`vmglass dump` on a prepared program, and the launcher's arguments."""

import json
import subprocess

import pytest
from support import LAUNCHER, ROOT, run
from support.cores import dump
from support.debugger import Gdb
from support.examples import twostack


def crash(folder, arguments, *damage):
    with Gdb(twostack(), env={"VMGLASS": "trace"}) as gdb:
        gdb("set disable-randomization off", f"run {arguments}", *damage)
        return gdb.core(folder / arguments.replace(" ", ""))


def test_a_report_of_every_engine(tmp_path):
    core = crash(tmp_path, "-t 1 -c 1 -a crash queens 4")
    text = dump(twostack(), core)
    assert text.returncode == 0 and text.stderr == ""
    for part in ("SIGSEGV", "== Engine 1", '== Context 2 "coroutine"', "= [3,1,4,2]", "== trace"):
        assert part in text.stdout
    report = json.loads(dump("--json", twostack(), core).stdout)
    (runtime,) = report["runtimes"]
    assert (report["schema"], report["signal"], report["problems"]) == (1, "SIGSEGV", [])
    assert [len(engine["frames"]) for engine in runtime["engines"]] == [6, 7, 7]
    assert all(
        engine[key] for engine in runtime["engines"] for key in ("zones", "registers", "choices")
    )
    assert runtime["events"] and report["signature"] in text.stdout


def test_signatures_group_like_crashes(tmp_path):
    def signature(arguments):
        return json.loads(dump("--json", twostack(), crash(tmp_path, arguments)).stdout)[
            "signature"
        ]

    deep = signature("-a crash deep 3")
    assert deep == signature("-a crash deep 900")
    assert len({deep, signature("-a abort deep 3"), signature("-a crash sum 3")}) == 3


def test_exit_codes(tmp_path):
    core = crash(tmp_path, "-a crash sum 3", "set var this_engine->now.maxfr[0] = 8")
    damaged = dump(twostack(), core)
    assert damaged.returncode == 1 and "Problem: stack choices" in damaged.stdout
    assert "the executable is missing" in dump(tmp_path / "gone", core).stdout
    for arguments in (
        [],
        [twostack()],
        [twostack(), "/no/core"],
        [twostack(), __file__],
        ["-p", "0"],
        ["-p"],
        ["--nonsense", core],
        ["--children", core],
        ["--sysroot", "/no/root", core],
        ["--decoder", "/no/decoder", core],
    ):
        refused = dump(*arguments)
        assert (
            refused.returncode == 2 and refused.stdout == "" and "Traceback" not in refused.stderr
        )
    with Gdb("/bin/true") as gdb:
        gdb("starti")
        assert dump("/bin/true", gdb.core(tmp_path / "plain")).returncode == 3


def test_an_attached_process_is_left_running():
    command = [twostack(), "-a", "pause", "deep", "3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"paused\n"
        report = dump("-p", process.pid)
        assert process.communicate(b"\n", timeout=60)[0] == b"deep/2(3) = 6\n"
    assert report.returncode == 0 and report.stdout.count("  deep/2  ") == 4


@pytest.mark.parametrize("prefix", [[], ["dump"]])
def test_help_and_version(prefix):
    assert run(LAUNCHER, *prefix, "--help").stdout.startswith("usage: vmglass")
    assert run(LAUNCHER, *prefix, "--version").stdout == "vmglass " + (ROOT / "VERSION").read_text()


def test_flags_names_the_runtimes():
    refused = run(LAUNCHER, "flags", "../..", check=False)
    assert refused.returncode == 2 and "gprolog" in refused.stderr
    assert "has no hooks" in run(LAUNCHER, "flags", "ocaml", "--hooks", check=False).stderr
