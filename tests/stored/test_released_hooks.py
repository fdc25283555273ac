"""Objects compiled with a release's inline hooks record the same, alone or beside new ones."""

from pathlib import Path

from support import BUILD, ROOT, run
from support.examples import compiled, stopped

RELEASE = "5ae2480"
SOURCE = Path(__file__).parent / "programs/hooked.c"


def recorded(folder, first, second, *options):
    halves = []
    for headers, added in ((first, ["-DHALF=first", "-DMAIN"]), (second, ["-DHALF=second"])):
        halves.append(folder / f"{len(list(folder.iterdir()))}.o")
        run(
            "gcc",
            "-O2",
            "-DVMG_HOOKS",
            "-I",
            headers,
            *added,
            *options,
            "-c",
            SOURCE,
            "-o",
            halves[-1],
        )
    settings = ("set environment VMGLASS trace,allocs", "set environment VMGLASS_RING 64")
    with stopped(compiled(*halves), "", *settings) as gdb:
        events = gdb.json("vm trace -all")["events"]
        for event in events:
            event.pop("thread", None)
        return events, gdb("vm allocs -all")


def test_both_headers_record_alike(tmp_path):
    run("git", "-C", ROOT, "archive", "-o", tmp_path / "old.tar", RELEASE, "c_helpers/include")
    run("tar", "-xf", "old.tar", cwd=tmp_path)
    old, new = tmp_path / "c_helpers/include", BUILD / "include"
    events, allocations = expected = recorded(tmp_path, old, old)
    assert len(events) == 32 * 64 and str(41 * 30) in allocations
    assert recorded(tmp_path, new, new) == expected
    assert recorded(tmp_path, old, new, "-fPIC") == expected
