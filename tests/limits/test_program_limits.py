"""The limits of docs/format.md that belong to a real process, or to its files."""

import re
import shutil

import pytest
from limits.walker import PROGRAMS
from support import run
from support.debugger import Gdb
from support.examples import compiled, messages, stopped


def crowded():
    return compiled(PROGRAMS / "crowded.c", "-DVMG_HOOKS")


def test_each_of_66_runtimes_can_be_read(tmp_path):
    item = 'VMG_REGISTER("number", VMG_INTEGER, VMG_PLAIN, VMG_NUMBER({0}))'
    runtime = f'static vmg_item i{{0}}[] = {{{{{item}}}}}; VMG_RUNTIME("r{{0}}", i{{0}});'
    lines = ['#include "vmglass.h"', *map(runtime.format, range(66)), "int main(void) {}"]
    (tmp_path / "many.c").write_text("\n".join(lines))
    with stopped(compiled(tmp_path / "many.c", library=None), at="main") as gdb:
        info = gdb.json("vm info")
        names = [each["name"] for each in info["runtimes"]]
        assert sorted(names) == sorted(f"r{n}" for n in range(66)) and info["problems"] == []
        gdb("vm runtime 65")
        assert gdb("vm print number") == names[65].removeprefix("r") + "\n"


def test_engines_in_a_dump_from_inside():
    whole, cut = (run(crowded(), "engines", count).stdout for count in (256, 257))
    for dump in (whole, cut):
        assert re.findall(r"^== Engine (\d+)", dump, re.M) == [str(n) for n in range(256)]
    assert "limit" not in whole and "engines past the limit of 256 are left out" in cut


def test_modules_in_a_dump_from_inside():
    whole, cut = (run(crowded(), "modules", count, check=False) for count in (4096, 4097))
    assert (whole.returncode, cut.returncode) == (0, 1) and "source:1" in cut.stdout
    assert "libraries past the limit of 4096 were not looked at" in cut.stdout


@pytest.mark.parametrize("what", ["blocks", "edges"])
def test_a_flow_graph_that_is_too_large_is_not_planned(what):
    statuses = [run(crowded(), what, count, check=False).returncode for count in (65535, 65536)]
    assert statuses == [0, 1]


def test_likely_places_of_records_in_a_core_without_its_executable(tmp_path):
    def problems(decoys):
        program = shutil.copy(crowded(), tmp_path / "program")
        with stopped(program, f"places {decoys}") as gdb:
            core = gdb.core(tmp_path / "core")
        program.unlink()
        with Gdb("-c", core) as gdb:
            return messages(gdb.json("vm info"))

    size = run("size", "-A", crowded()).stdout.split("\nvmglass")[1].split()[0]
    room = 4096 - int(size) // 72
    assert "limit" not in problems(room)
    assert "stopped at the limit of 4096 likely places" in problems(room + 1)


def test_a_source_file(tmp_path):
    with stopped(crowded(), cwd=tmp_path) as gdb, open(tmp_path / "source", "w") as source:
        print("the first line", file=source, flush=True)
        source.truncate(64 << 20)
        assert "1  the first line" in gdb("vm bt") and "Note" not in gdb("vm bt")
        source.truncate((64 << 20) + 1)
        assert gdb("vm bt").splitlines()[1:] == [
            "Note: source is not quoted, since it is over the limit of 64 MB."
        ]
