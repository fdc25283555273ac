"""Programs that were built with nothing of ours, with and without their symbols."""

import itertools
import json
import os
import random
import re
import shutil
import signal
import subprocess
import time

import pytest
from gprolog.helpers import (
    FROM_C,
    PROGRAMS,
    SMALL,
    address_of,
    assert_agrees,
    choices,
    frames,
    names,
    stopped,
    stripped_copy,
    survey,
    symbols,
    values,
)
from support import LAUNCHER, ROOT, run
from support.cores import allow_cores
from support.debugger import Gdb

PROFILE = ROOT / "c_helpers/runtimes/gprolog/gprolog-1.4.5.profile"
TOP_LEVEL = shutil.which("gprolog")
LOOKS = (
    "vm engines",
    "vm zones",
    "vm regs",
    "vm choices -all",
    "vm bt -full -all",
    "vm stack trail",
    "vm locals",
    "vm print E",
    "vm where $r14 - 8",
    "vm check",
    "vm graph",
)
PLAIN = ":- initialization(main).\nmain :- two(X), last(X), last(X).\ntwo(1).\ntwo(2).\nlast(_).\n"
WITH_DOMAIN = PLAIN.replace("two(X), last", "fd_domain(X, [1, 2, 9]), two(_), last")


def look(gdb):
    """The engine's C functions have no names in a stripped program, and builds move them."""
    return [re.sub("function = .*", "", gdb(command)) for command in LOOKS]


def linked(folder, text, *options):
    (folder / "small.pl").write_text(text)
    run("gplc", *options, "-o", folder / "small", folder / "small.pl")
    return folder / "small"


def edited(program, old, new):
    image = program.read_bytes()
    assert image.count(old) == 1 and len(old) == len(new)
    program.write_bytes(image.replace(old, new))
    return program


@pytest.fixture(scope="module")
def plain(build):
    return build("search", "probe", prepared=False)


@pytest.mark.parametrize("scenario", ["kinds", "consulted", "nested", "trail"])
def test_the_listings_are_those_of_a_prepared_build(search, plain, scenario):
    def listings(program, at):
        with stopped(program, scenario, PROGRAMS / "consulted.pl", at=at) as gdb:
            if scenario != "nested":  # Prolog cannot name a choice point that C has borrowed
                assert_agrees(gdb, gdb.printed)
            return "profile:" in gdb("vm info"), look(gdb)

    has_profile, expected = listings(search, "here")
    assert not has_profile and "no problems" in expected[-2]
    assert listings(plain, "here") == (True, expected)
    assert listings(stripped_copy(plain), address_of(plain, "here")) == (True, expected)


def test_every_symbol_is_found_where_it_was(plain):
    """Before the program starts, so from its file alone."""
    wanted = set(re.findall(r'[&?]"((?:Pl|pl|save|X1)_\w+)"', PROFILE.read_text()))
    functions = {name: at for name, at in symbols(plain).items() if name in wanted}
    assert set(functions) == wanted
    functions = {name: at for name, at in functions.items() if name.startswith("Pl_")}
    with Gdb(stripped_copy(plain)) as gdb:
        found = {name: int(gdb(f"vm label {name}").split()[0], 16) for name in functions}
    assert found == functions


@pytest.mark.parametrize(
    "text, options, argument",
    [
        (PLAIN, [], "1"),
        (PLAIN, ["--no-top-level", "--no-fd-lib", "--min-fd-bips"], "1"),
        (PLAIN, ["--min-bips"], "1"),
        (PLAIN, ["--min-bips", "-L", "-static"], "1"),
        (WITH_DOMAIN, ["--min-bips"], "(1..2:9)"),
    ],
    ids=["top level", "no solver", "smallest", "static", "smallest with solver"],
)
def test_each_way_of_linking(tmp_path, text, options, argument):
    program = linked(tmp_path, text, *options)
    for each in (program, stripped_copy(program)):
        with stopped(each, at=address_of(program, "X0_last__a1")) as gdb:
            shown = frames(gdb)
            assert names(shown) == ["last/1", "main/0", FROM_C]
            assert values(shown[0]["slots"])["A1"].endswith(argument)
            assert names(choices(gdb)) == ["two/1", "<fail to C>"]
            assert gdb.json("vm check")["problems"] == []
            assert re.findall(r"\[vm\] (\w+/\d)", gdb("bt")) == ["last/1", "main/0"]
            info = gdb("vm info")
        assert "GNU Prolog 1.4.5" in info
        assert f"identified by the {'symbol' if each == program else 'text'}" in info


def test_hooks_are_asked_for(tmp_path):
    with stopped(linked(tmp_path, PLAIN, "--min-bips"), at="X0_last__a1") as gdb:
        for command in ("vm trace", "vm profile"):
            assert "--hooks" in gdb(command)


@pytest.mark.parametrize("strip", [[], ["--strip"]], ids=["symbols", "stripped"])
@pytest.mark.parametrize(
    "options, old, new, refusal",
    [
        ([], b"\x001.4.5\0", b"\x001.5.0\0", "GNU Prolog 1.5.0 is not supported"),
        (["--min-bips"], b"1999-2015", b"1999-2021", "notice says 1999-2021 is not supported"),
        (["--min-bips"], b"linedit %-25s", b"editor  %-25s", "version of GNU Prolog"),
    ],
    ids=["flag", "notice", "neither"],
)
def test_another_version_is_refused(tmp_path, strip, options, old, new, refusal):
    with Gdb(edited(linked(tmp_path, PLAIN, *options, *strip), old, new)) as gdb:
        gdb("starti")
        assert refusal in gdb("vm choices")


def test_a_version_in_the_programs_own_text_is_not_believed(tmp_path):
    text = PLAIN + "old :- current_prolog_flag(prolog_version, '1.4.4').\n"
    with Gdb(linked(tmp_path, text, "--strip")) as gdb:
        assert "gprolog, GNU Prolog 1.4.5 (64-bit" in gdb("vm info")


@pytest.mark.parametrize("function", ["Pl_Call_Prolog", "Pl_Allocate", "Pl_BC_Emulate_Cont_0"])
def test_a_stripped_build_that_differs_is_refused(tmp_path, function):
    program = linked(tmp_path, PLAIN)
    with Gdb("--write", program, script=None) as gdb:
        gdb(f"set *((char *) {function} + 0x1b) = 0x90")
    with Gdb(stripped_copy(program)) as gdb:
        gdb("starti")
        assert "unfamiliar build of GNU Prolog" in gdb("vm choices")


def dumped(*arguments):
    (runtime,) = json.loads(run(LAUNCHER, "dump", "--json", *arguments).stdout)["runtimes"]
    (engine,) = runtime["engines"]
    return names(engine["frames"]), names(engine["choices"])


def test_the_installed_top_level_attached_and_in_cores(tmp_path):
    assert symbols(TOP_LEVEL) == {}
    with subprocess.Popen(
        [
            TOP_LEVEL,
            "--consult-file",
            PROGRAMS / "waiting.pl",
            "--entry-goal",
            "main",
            "--entry-goal",
            "halt",
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=tmp_path,
        env={**os.environ, **SMALL},
        preexec_fn=allow_cores,
    ) as process:
        try:
            own = "".join(itertools.takewhile(lambda line: line != "waiting\n", process.stdout))
            with Gdb("-p", process.pid) as gdb:
                live, shown, rows = look(gdb), frames(gdb), choices(gdb)
                gdb.core(tmp_path / "by-gdb")
            assert dumped("-p", process.pid) == (names(shown), names(rows))
        finally:
            process.send_signal(signal.SIGABRT)
            process.wait()
    offsets = list(map(int, re.findall(r"^choice (\d+)$", own, re.M)))
    assert [row["offset"] for row in rows] == offsets
    assert names(rows)[:2] == ["colour/1", "'$member_alt'/0"]
    assert names(shown)[:3] == ["get_char/1", "linger/2", "main/0"]
    assert values(shown[1]["slots"]) == {"Y0": "f(x,[1.5])", "Y1": "red"}
    assert "no problems" in live[-2] and "newer than" not in "".join(live)
    for core in (tmp_path / "by-gdb", *tmp_path.glob("core*")):
        assert dumped(TOP_LEVEL, core) == (names(shown), names(rows))
        with Gdb(TOP_LEVEL, core) as gdb:
            assert look(gdb) == live


def test_a_stripped_program_is_sound_wherever_it_is_interrupted(build):
    busy, running = build("busy", prepared=False), set()
    consulted = PROGRAMS / "steps_consulted.pl"
    with stopped(stripped_copy(busy), consulted, at=address_of(busy, "here")) as gdb:
        pid = int(gdb("delete", "python print(gdb.selected_inferior().pid)"))
        least = int(os.environ.get("STOPS", 80))
        for stop in range(10 * least):
            if stop >= least and len(running) > 10:
                break
            gdb.type("continue")
            time.sleep(random.uniform(0.002, 0.006))
            os.kill(pid, signal.SIGINT)
            gdb.answer()
            assert gdb.json("vm check")["problems"] == [], gdb("x/i $pc", "vm bt")
            shown = names(frames(gdb))
            assert shown[-2:] == ["main/0", FROM_C]
            running.update(shown)
    assert len(running) > 10


@pytest.mark.parametrize("tour", ["built_in", "bytecode", "entry"])
def test_a_stripped_program_is_sound_at_every_instruction(build, tour):
    steps = build("steps", prepared=False)
    first = address_of(steps, "Pl_BC_Emulate_Pred" if tour == "bytecode" else "here")
    with stopped(stripped_copy(steps), tour, PROGRAMS / "steps_consulted.pl", at=first) as gdb:
        found = survey(gdb, symbols(steps)["here"], "['check'], most_steps=500")
    assert found["alarms"] == [] and found["checked"] > 200
