"""The same answers from a core, after strip, inside the target and in a dump; and damage."""

import pytest
from gprolog.helpers import SMALL, choices, frames, names, registers, stopped
from support import BUILD, ROOT, run
from support.debugger import Gdb

COMMANDS = ("vm zones", "vm regs", "vm choices -all", "vm bt -full -all", "vm check")
WALKS = {"choices -all": "choices", "bt -full -all": "frames", "stack -all trail": "frames"}


def look(gdb):
    return [gdb(command) for command in COMMANDS]


def assert_target_agrees(gdb):
    """Only the host reads source files."""
    gdb("set vm source off")
    on_host = look(gdb)
    gdb("set vm helpers target")
    assert look(gdb) == on_host


@pytest.mark.parametrize("scenario", ["queens", "kinds", "consulted", "nested"])
def test_live_core_stripped_and_target_agree(search, stripped, programs, scenario, tmp_path):
    with stopped(search, scenario, programs / "consulted.pl") as gdb:
        live = look(gdb)
        core = gdb.core(tmp_path / "core")
        assert_target_agrees(gdb)
    assert "scenario/1" in live[3] and "here/0" in live[3]
    for program in (search, stripped):
        with Gdb(program, core) as gdb:
            assert look(gdb) == live


def test_the_target_sees_through_breakpoints(search):
    with stopped(search, "kinds") as gdb:
        for name in ("kinds__a1", "with_cut__a2", "count_to__a2", "scenario__a1", "here__a0"):
            for line in gdb(f"x/40i X0_{name}").splitlines():
                gdb(f"break *{line.removeprefix('=>').split()[0].rstrip(':')}")
        assert_target_agrees(gdb)


def test_a_dump_shows_the_search(search):
    printed = run(search, "dump", env=SMALL).stdout
    for expected in ("dump/0", "scenario/1", "main/0", "pick/1", "A1 = a"):
        assert expected in printed


def test_the_descriptor_is_small():
    sizes = run("size", BUILD / "lib/vmglass/runtimes/gprolog/descriptor.o").stdout.split()
    assert 0 < int(sizes[9]) <= 4096


def test_before_the_engine_starts(search):
    with stopped(search, at="main") as gdb:
        assert "GNU Prolog 1.4.5" in gdb("vm info")
        assert choices(gdb) == [] and frames(gdb) == []
        for command in ("vm bt", "vm choices", "vm check"):
            assert gdb.json(command)["notes"] == ["GNU Prolog has not started"]


def test_another_version_is_refused_by_name(search):
    with stopped(search, "sizes") as gdb:
        gdb("set 'descriptor.c'::version[2] = '6'")
        assert "GNU Prolog 1.6.5 is not supported" in gdb("vm choices")


def test_another_build_of_the_engine_is_not_trusted(search):
    with stopped(search, "nested") as gdb:
        known = len(choices(gdb))
        gdb("set *(char *) Pl_Call_Prolog = 0x90")
        assert "unfamiliar build" in gdb("vm info")
        shown = frames(gdb)
        assert names(shown[:2]) == ["here/0", "level/1"] and shown[0]["guess"]
        assert (len(shown), shown[2]["note"]) == (3, "its callers are unknown")
        assert len(choices(gdb)) == known


@pytest.mark.parametrize(
    "stack, word, value, complaint",
    [
        ("choices", 5, "{address}", "is not an older frame"),
        ("choices", 5, "16", "is outside zone local"),
        ("choices", 5, "{address} - 203", "is misaligned"),
        ("choices", 1, "(long) &X0_sel__a3", "is no alternative"),
        ("choices", 2, "(long) &X0_sel__a3", "is not where any call returns"),
        ("choices", 4, "{address}", "is not an older frame"),
        ("choices", 6, "8", "global"),
        ("choices", 9, "6", "is not a term"),
        ("bt", 3, "{address}", "is not an older frame"),
        ("bt", 3, "0", "is outside zone local"),
        ("bt", 1, "12345", "is not a label"),
        ("bt", 1, "(long) &X0_sel__a3", "is not where any call returns"),
        ("bt", 4, "6", "is not a term"),
    ],
)
def test_damage_is_found_where_it_is(search, stack, word, value, complaint):
    with stopped(search, "queens") as gdb:
        key = "choices" if stack == "choices" else "frames"
        before = gdb.json(f"vm {stack}")[key]
        index = 0 if stack == "choices" else 1
        address = before[index]["address"]
        gdb(f"set ((long *) {address})[-{word}] = {value.format(address=address)}")
        problem = gdb.json("vm check")["problems"][0]
        assert complaint in problem["message"]
        assert 0 <= int(address, 16) - int(problem["address"], 16) <= 8 * word
        after = names(gdb.json(f"vm {stack}")[key])
        assert after == names(before)[: len(after)]
        assert len(after) > index or (stack, word) == ("choices", 1)


def test_scribbled_memory_never_hangs_or_kills_gdb(search, programs):
    scribble = (
        "python import random; random.seed({seed}); memory = gdb.selected_inferior(); "
        "top = int(gdb.parse_and_eval('{top}')); "
        "[memory.write_memory(top - 8 * random.randrange(1, 150), random.choice([bytes(8), "
        "random.randbytes(8), memory.read_memory(top - 8 * random.randrange(1, 150), 8)])) "
        "for _ in range(4)]"
    )
    with stopped(search, "kinds") as gdb:
        whole = {name: len(gdb.json(f"vm {name}")[key]) for name, key in WALKS.items()}
        for seed in range(30):
            gdb(scribble.format(seed=seed, top=("$r14", "$r15")[seed % 2]))
            problems = gdb.json("vm check")["problems"]
            for name, key in WALKS.items():
                walked = gdb.json(f"vm {name}")
                assert len(walked[key]) == whole[name] or (walked["problems"] and problems)
            assert {"E", "B", "H", "TR"} <= set(registers(gdb))
        assert problems


def test_the_demo():
    printed = run("make", "-s", "-C", ROOT, f"BUILD={BUILD}", "run-demo").stdout
    for expected in ("global", "A2 = [", "sel/3", "place/4", "main/0"):
        assert expected in printed
