"""OCaml 4.14 and 5.3, against Printexc."""

import hashlib
import json
import re
import subprocess

import pytest
from ocaml import compilers
from ocaml.compilers import SMALL, SMALL_STACKS
from ocaml.oracle import EFFECT, ENTRY, THREADS, UNKNOWN, callstacks, messages, procedures, rows
from support import BUILD, LAUNCHER, run
from support.debugger import Gdb

FIVE = ["5.3", "5.3+fp"]


@pytest.fixture(scope="module")
def builders(tmp_path_factory):
    return {name: compilers.builder(name, tmp_path_factory) for name in compilers.SPECS}


def stacks(engines):
    return sorted(rows({"problems": [], **engine}) for engine in engines)


def stacks_in(gdb):
    assert gdb.json("vm check")["problems"] == []
    document = gdb.json("vm bt -all -engines")
    assert document["problems"] == []
    return stacks(document["engines"])


def dumped(*arguments):
    return json.loads(run(LAUNCHER, "dump", "--json", "--all", *arguments).stdout)


@pytest.mark.parametrize("release", compilers.SPECS)
def test_the_committed_profile_is_current(release):
    include = ("-isystem", compilers.library(release))
    fresh = run(LAUNCHER, "make-profile", compilers.DESCRIPTOR, *include).stdout
    name = f"ocaml-{release.removesuffix('+fp')}.profile"
    assert fresh == (BUILD / "lib/vmglass/profiles" / name).read_text()


@pytest.mark.parametrize("release", compilers.SPECS)
@pytest.mark.parametrize("prepared", [True, False], ids=["prepared", "stock"])
def test_inlined_calls_callbacks_and_values(builders, release, prepared):
    program = builders[release]("calls.ml", name="données/cafe.ml", prepared=prepared)
    with Gdb(compilers.stripped_copy(program)) as gdb:
        assert "Breakpoint 1 " in gdb("vm break Cafe.leaf")
        gdb("run")
        assert procedures(gdb.json("vm bt"))[:2] == ["Cafe.leaf", "Cafe.Inner.(+!)"]
        (expected,) = callstacks(gdb("break stopped", "continue"))
        (runtime,) = gdb.json("vm info")["runtimes"]
        assert (runtime["profile"] is None) == prepared
        assert f"OCaml {release.removesuffix('+fp')}" in gdb("vm info")
        assert expected[0].startswith("inlined|") and stacks_in(gdb) == [expected]
        handlers = procedures(gdb.json("vm choices -all"), "choices")
        assert handlers == ["Cafe.guarded"] * 2 + [ENTRY] * 2 + ["Cafe.main", ENTRY]
        assert '"naïve"' in gdb("vm frame 2")
        assert "<fun Cafe.leaf>" in gdb("vm print Cafe.leaf")
        native = re.findall(r"\[vm\] (\S+)", gdb("bt"))
        assert [name for name in native if name.startswith(("Cafe", "Std"))] == [
            row.split("|")[1] for row in expected
        ]
        if prepared:
            assert rows(json.loads(gdb("set vm helpers target", "vm bt -all -json"))) == expected


@pytest.mark.parametrize(
    "release, source, count",
    [("4.14", "workers.ml", 3), ("5.3", "fibers.ml", 7), ("5.3+fp", "fibers.ml", 7)],
)
def test_every_thread_and_continuation(builders, release, source, count, tmp_path):
    program = compilers.stripped_copy(builders[release](source, *THREADS, prepared=False))
    with Gdb(program, env=SMALL) as gdb:
        expected = sorted(callstacks(gdb(SMALL_STACKS, "break stopped", "run")))
        assert len(expected) == count and stacks_in(gdb) == expected
        engines = gdb.json("vm engines")["engines"]
        core = gdb.core(tmp_path / "core")
    threads = [engine["thread"] for engine in engines if engine["kind"] == "engine"]
    assert None not in threads and len(set(threads)) == len(threads) == min(count, 4)
    with Gdb(program, core) as gdb:
        assert stacks_in(gdb) == expected
    assert stacks(dumped(program, core)["runtimes"][0]["engines"]) == expected
    pipe = {"stdout": subprocess.PIPE, "text": True, "env": SMALL}
    with subprocess.Popen([program, "block"], **pipe) as process:
        try:
            printed = "".join(process.stdout.readline() for _ in range(count))
            while "State:\tS" not in open(f"/proc/{process.pid}/status").read():
                continue
            running = dumped("-p", process.pid)["runtimes"][0]["engines"]
        finally:
            process.kill()
    assert stacks(running) == sorted(callstacks(printed))


@pytest.mark.parametrize("release", FIVE)
def test_a_callback_in_a_fiber_keeps_the_frames_that_printexc_loses(builders, release):
    with Gdb(builders[release]("fibers.ml", *THREADS, prepared=False), env=SMALL) as gdb:
        own = callstacks(gdb("break stopped", "run callback"))[-1]
        document = gdb.json("vm bt -all")
        assert rows(document)[: len(own)] == own and document["notes"] == []
        outer = [EFFECT, "Fibers.passing", "Fibers.(fun)", EFFECT, "Fibers.passing", "Fibers"]
        assert procedures(document)[len(own) + 1 : -2] == outer
        handlers = procedures(gdb.json("vm choices -all"), "choices")
        assert handlers == [ENTRY, "Fibers.descend", *[EFFECT, "Fibers.passing"] * 2, ENTRY]
        assert procedures(gdb.json("vm bt -choice 3"))[:-2] == outer[1:]
        engines = gdb.json("vm engines")["engines"]
        names = [engine["name"] for engine in engines]
        assert (
            sorted(name.split(",")[0] for name in names[:4]) == ["domain 0"] * 2 + ["domain 2"] * 2
        )
        parked = re.findall(r"<continuation of (fiber \d+)>", gdb("vm print Fibers[3]"))
        assert sorted(parked) == sorted(names[4:]) and len(parked) == 3
        gdb(f"vm engine {names.index(parked[0])}")
        assert '= "yyy"' in gdb("vm frame 2")
        context = int(engines[names.index(parked[0])]["context"], 16)
        gdb(f"set *(long *) (*(long *) {context} + {8 * (release != '5.3')}) = 64")
        assert "is in no frame table" in messages(gdb.json("vm check"))


def test_a_crash_is_dumped_from_inside_and_keeps_its_c_frames_in_the_signature(builders, tmp_path):
    program = builders["5.3"]("fibers.ml", *THREADS)
    crashed = run(program, "crash", check=False, cwd=tmp_path, env=SMALL)
    first = crashed.stderr.split("-- backtrace")[1].split("--")[0]
    assert first.count(EFFECT) == 2 and "guess" not in first and "Problem" not in crashed.stderr
    assert crashed.stderr.count("(suspended)") == 3
    with Gdb(program, env=SMALL) as gdb:
        gdb(SMALL_STACKS, "run crash")
        caller = re.search(r"camlFibers\.\w+", gdb("bt -no-filters"))[0]
        core = gdb.core(tmp_path / "core")
    callers = ["Fibers", "Fibers.descend", "Fibers.(fun)", "Fibers.passing", "caml_program"]
    functions = ["probe_crash", "caml_c_call", caller]
    report = run(LAUNCHER, "dump", program, core).stdout
    digest = hashlib.sha256(json.dumps(["SIGABRT", functions, callers]).encode()).hexdigest()
    assert f"Signature {digest[:16]}," in report and "signal handler" not in report


def test_an_adapter_for_another_release_is_refused(builders):
    program = builders["5.3"](
        "calls.ml",
        "-ccopt",
        " ".join(compilers.adapter("4.13", None)[:2]) + f" {BUILD}/lib/libvmglass.a",
        prepared=False,
    )
    with Gdb(program) as gdb:
        assert "runs OCaml 5, but its description was built for 4.13" in gdb(
            "break main", "run", "vm bt"
        )


# The callers of each function of switches.ml, without transitions.
INNER = ["inner", "middle", "answer", "exercise"]
CALLERS = {
    "exercise": [[]],
    "answer": [["exercise"]],
    "middle": [["exercise"], ["answer", "exercise"]],
    "inner": [["middle", "exercise"], INNER[1:]],
    "asker": [["inner", "middle", "exercise"], INNER],
    "leaf": [["tail", *INNER], INNER],
    **{name: [INNER] for name in "thrower quick called_back collected tail deep".split()},
}


@pytest.mark.parametrize("release, backtraces", [("5.3", "b"), ("5.3+fp", "b=0")])
def test_at_every_instruction_frames_are_right_or_unknown(builders, release, backtraces, tmp_path):
    program, log = builders[release]("switches.ml", prepared=False), tmp_path / "log.json"
    with Gdb(program, env={"OCAMLRUNPARAM": f"{backtraces},s=4k"}) as gdb:
        gdb("rbreak ^camlSwitches.exercise", "run", "continue", "delete")
        gdb(f"source {compilers.PROGRAMS / 'stepper.py'}")
        printed = gdb(f"python step_through_fibers('camlSwitches.finish', '{log}')", timeout=600)
        assert log.exists(), printed[-2000:]
    stops, registers = json.loads(log.read_text()), set()
    for stop in stops:
        calls = stop["bt -full -all"]
        problems = calls["problems"] + stop["choices -all"]["problems"] + stop["check"]["problems"]
        assert problems == [], stop["at"]
        running = re.fullmatch(r"camlSwitches\.([a-z_]+)_\d+", stop["function"])
        if calls["notes"]:
            assert not running or running[1] == "quick", stop["at"]
            assert procedures(calls) == [UNKNOWN] or "callback from C" in calls["notes"][0]
            continue
        assert procedures(calls)[-3:] == ["Switches", "caml_program", ENTRY], stop["at"]
        assert not any(frame["guess"] for frame in calls["frames"]), stop["at"]
        names = [name[9:] for name in procedures(calls) if name[9:] in CALLERS]
        assert not running or running[1] == "fun" or names[0] == running[1], stop["at"]
        callers = [name for name in names[1:] if name != "deep"]
        assert callers in CALLERS[names[0]], stop["at"]
        for slot in calls["frames"][0]["slots"] if names[0] == "collected" else []:
            registers |= (
                {(slot["value"], "gc_regs" in slot["place"])}
                if slot["name"][:2] != "re" and slot["name"][0] == "r"
                else set()
            )
    assert registers - {("<unknown>", False)} == {('"hh"', False), ('"hh"', True)}
    assembly = "call_gc call_realloc_stack c_call start_program perform reperform resume runstack"
    assert {stop["function"] for stop in stops} >= {f"caml_{name}" for name in assembly.split()}
