"""The example machines on other architectures, builds and connections."""

import functools
import os
import re
import subprocess
import time
from contextlib import contextmanager

import pytest
from commands import scripted
from support import ROOT, run
from support.debugger import Gdb
from support.examples import (
    compiled,
    example,
    our_view,
    own_view,
    stopped,
    stripped,
    twostack,
    values,
    workspace,
)

ARCHITECTURES = {"i686": None, "aarch64": "qemu-aarch64", "powerpc": "qemu-ppc"}
RECORDING = {"VMGLASS": "trace,allocs,profile"}


@functools.cache
def cross(architecture):
    """The keywords that build a program for it, against a library built the same way."""
    compiler, build = f"{architecture}-linux-gnu-gcc", workspace() / architecture
    library = build / "lib" / "libvmglass.a"
    run(
        "make",
        "-s",
        "-C",
        ROOT,
        f"CC={compiler}",
        f"BUILD={build}",
        "WERROR=-Werror",
        library,
        env={"MAKEFLAGS": ""},
    )
    return {"compiler": compiler, "library": library}


@contextmanager
def emulated(architecture, program, arguments, folder):
    """GDB at the first checkpoint, and a function that gives the program's output so far."""
    emulator, socket, log = ARCHITECTURES[architecture], folder / "socket", folder / "output"
    if emulator is None:
        with stopped(program, f"{arguments} >{log}", env=RECORDING) as gdb:
            yield gdb, log.read_text
        return
    command = [emulator, "-g", socket, program, *arguments.split()]
    with open(log, "w") as output, subprocess.Popen(
        command, stdout=output, env={**os.environ, **RECORDING}
    ) as process:
        try:
            while not socket.exists() and process.poll() is None:
                time.sleep(0.05)
            with Gdb(program, gdb="gdb-multiarch") as gdb:
                gdb(f"target remote {socket}", "break checkpoint", "continue")
                yield gdb, log.read_text
        finally:
            process.kill()


def portable(gdb):
    """What must be the same on every machine."""
    events = [
        (e["event"], e["procedure"], e["call"], e["depth"]) for e in gdb.json("vm trace")["events"]
    ]
    profile = gdb.json("vm profile")
    counts = [(row["procedure"], row["calls"], row["redos"]) for row in profile["procedures"]]
    edges = [[edge["count"] for edge in graph["edges"]] for graph in profile["graphs"]]
    frames = [
        (f["procedure"], f["segment"], f["offset"], values(f))
        for f in gdb.json("vm bt -full")["frames"]
    ]
    return events, counts, edges, frames, [kind["count"] for kind in gdb.json("vm allocs")["kinds"]]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_two_stacks(architecture, tmp_path):
    with stopped(twostack(), "queens 5", env=RECORDING) as gdb:
        expected = portable(gdb)
    program = twostack("-static", **cross(architecture))
    with emulated(architecture, program, "-a print queens 5", tmp_path) as (gdb, output):
        (runtime,) = gdb.json("vm info")["runtimes"]
        assert runtime["word_size"] == (8 if architecture == "aarch64" else 4)
        assert (runtime["byte_order"] == "big") == (architecture == "powerpc")
        assert our_view(gdb) == own_view(output()) and portable(gdb) == expected
        assert gdb.json("vm check")["problems"] == []
        listing = gdb("set width 0", "vm choices")
        assert gdb("set vm helpers target", "vm choices") == listing
        gdb("set vm helpers host", "call (int) vmg_dump_choices(1)")
        assert output().endswith(listing)
        assert "Call 60: " in gdb("delete", "vm break -call 60", "continue")
        assert "After call" in gdb("vm finish")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_compiled_frames_and_writes(architecture, tmp_path):
    program = example("tiered", "-static", **cross(architecture))
    with emulated(architecture, program, "", tmp_path) as (gdb, output):
        gdb("vm frame 7")
        found = values(gdb.json("vm locals"))
        assert [found[name] for name in ("count", "total", "ratio", "spilled")] == [
            "30",
            "4294967301",
            "2.5",
            "40",
        ]
        assert gdb.json("vm bt -mixed")["problems"] == []
        gdb("vm set total = -9876543210", "vm set ratio = 0.5", "vm set count = -3", "continue")
        assert "count=-3\ntotal=-9876543210\nratio=0.5\nspilled=40\n" in output()


@pytest.mark.parametrize(
    "compiler, options",
    [
        ("gcc", "-O0"),
        ("gcc", "-O2 -no-pie"),
        ("gcc", "-O2 -flto -ffunction-sections -fdata-sections -Wl,--gc-sections"),
        ("gcc", "-O2 -static"),
        ("clang", "-O2 -ffunction-sections -fdata-sections -Wl,--gc-sections"),
    ],
)
def test_optimised_and_stripped_builds(compiler, options, tmp_path):
    program = stripped(twostack(*options.split(), compiler=compiler))
    with stopped(twostack(), "-t 1 queens 5") as gdb:
        expected = gdb("vm bt -engines -full", "vm choices")
    with Gdb(program) as gdb:
        gdb("run -t 1 -a crash queens 5")
        assert gdb("vm bt -engines -full", "vm choices") == expected
        core = gdb.core(tmp_path / "core")
    with Gdb(program, core) as gdb:
        assert gdb("vm bt -engines -full", "vm choices") == expected


@pytest.mark.parametrize("segment_words", [64, 100000])
def test_a_deep_walk_over_gdbserver_takes_few_requests(segment_words, tmp_path):
    command = f"gdbserver - {twostack()} -s {segment_words} deep 10000 2>/dev/null"
    with Gdb(twostack()) as gdb:
        gdb(f"target remote | {command}", "break checkpoint", "continue", "set debug remote 1")
        printed = gdb("vm bt -all")
        gdb("set debug remote 0")
        assert gdb("vm bt -all").count("at deep/2+") == 10001
        assert 0 < len(re.findall(r"Sending packet: \$[mx]", printed)) <= 500
        assert gdb.json("vm label checkpoint")["labels"][0]["name"] == "checkpoint"
        assert gdb("vm bt") == gdb("set vm helpers target", "vm bt")


def test_a_backtrace_calls_the_decoder_of_a_remote_target(tmp_path):
    program = compiled(scripted.SOURCE, "-static", **cross("aarch64"))
    with emulated("aarch64", program, "", tmp_path) as (gdb, _):
        gdb("set vm helpers target", "up")
        registers = gdb("info registers")
        for command in ("bt", "bt full", "bt -3"):
            assert "[vm] " in gdb(command) and "left out" not in gdb(command)
        assert "[vm] read (item=table of 4)" in gdb("bt")
        assert gdb("info registers") == registers
