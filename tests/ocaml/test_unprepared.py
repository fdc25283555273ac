"""Programs that were built without the adapter, read through its profile."""

import json
import re
import resource
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from ocaml.oracle import ENTRY, THREADS, callstacks, messages, procedures, rows
from support import LAUNCHER, run
from support.cores import allow_cores
from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
STATIC = ("-ccopt", "-static")
UNEXPORTED = ("-cclib", "-Wl,--no-export-dynamic")
LISTINGS = [
    *(f"vm {name}" for name in ("engines", "zones", "regs", "choices -full", "check", "graph")),
    *("vm bt -full -all", "vm bt -all -choice 1", "vm label Calls.leaf", "vm where $sp + 64"),
    *("print *(value *) ($sp + 48)", "vm frame 2", "vm locals", "vm print s1"),
]


def dumped(*arguments):
    """Each engine's frames in a `vmglass dump` that finds no damage."""
    document = json.loads(run(LAUNCHER, "dump", "--json", "--all", *arguments).stdout)
    return stacks(document["runtimes"][0]["engines"])


def stacks(engines):
    return sorted(rows({"problems": [], **engine}) for engine in engines)


def stacks_in(gdb):
    assert gdb.json("vm check")["problems"] == []
    document = gdb.json("vm bt -all -engines")
    assert document["problems"] == []
    return stacks(document["engines"])


def agrees_with_printexc(program, folder):
    """Under GDB, from its core and in a dump, every thread has the frames that it printed."""
    with Gdb(program) as gdb:
        expected = sorted(callstacks(gdb("break stopped", "run")))
        assert gdb.json("vm info")["runtimes"][0]["profile"].startswith("ocaml-4.13.profile")
        assert all(expected) and stacks_in(gdb) == expected
        core = gdb.core(folder / "core")
    with Gdb(program, core) as gdb:
        assert stacks_in(gdb) == expected
    assert dumped(program, core) == expected
    return expected


def kernel_core(program, folder, *arguments):
    def set_limits():
        allow_cores()
        resource.setrlimit(resource.RLIMIT_STACK, (256 << 10,) * 2)

    result = run(program, *arguments, cwd=folder, preexec_fn=set_limits, check=False)
    cores = list(folder.glob("core*"))
    if not cores:  # this kernel sends its cores elsewhere
        with Gdb(program) as gdb:
            gdb("set exec-wrapper prlimit --stack=262144", f"run {' '.join(arguments)}")
            cores = [gdb.core(folder / "core")]
    return cores[0], callstacks(result.stdout)


@contextmanager
def blocked(program):
    """A process whose threads have all printed their stacks, and sleep."""
    with subprocess.Popen([program, "block"], stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = "".join(process.stdout.readline() for _ in range(3))
            threads = Path(f"/proc/{process.pid}")
            while "State:\tS" not in (threads / "status").read_text():
                continue
            yield process.pid, sorted(callstacks(printed))
        finally:
            process.kill()


def test_prepared_and_unprepared_builds_give_the_same_listings(build):
    seen = []
    for prepared in (True, False):
        with Gdb(build("calls.ml", prepared=prepared), env={"OCAMLRUNPARAM": "s=8k"}) as gdb:
            gdb("break stopped", "run")
            assert (gdb.json("vm info")["runtimes"][0]["profile"] is None) == prepared
            listings = {command: gdb(command) for command in [*LISTINGS, "bt"]}
            seen.append({k: re.sub(r"0x[0-9a-f]+|/\S+/", "", v) for k, v in listings.items()})
    assert seen[0] == seen[1]
    assert [text for text in seen[1].values() if "Try" in text or "Problem" in text] == []
    assert all('"naïve"' in seen[1][command] for command in LISTINGS[-4:])
    assert "Calls.innermost" in seen[1]["bt"]


def test_info_names_the_profile_and_hooks_say_how_to_get_them(build):
    with Gdb(build("calls.ml", prepared=False)) as gdb:
        printed = gdb("vm info")
        assert "ocaml, OCaml 4.13, native code (" in printed
        assert 'identified by the symbol "caml_start_program" in program' in printed
        assert "vmglass flags" in gdb("break stopped", "run", "vm trace")


@pytest.mark.parametrize(
    "options, strip",
    [((), True), (STATIC, False), (("-runtime-variant", "d"), False)],
    ids=["stripped", "static", "debug runtime"],
)
def test_threads_however_they_are_linked(build, stripped, options, strip, tmp_path):
    program = build("workers.ml", *THREADS, *options, prepared=False)
    assert len(agrees_with_printexc(stripped(program) if strip else program, tmp_path)) == 3


def test_without_g(build, stripped):
    with Gdb(stripped(build("stops.ml", debug=False, prepared=False))) as gdb:
        (expected,) = callstacks(gdb("break stopped", "run noalloc"))
        assert len(expected) == 3 and stacks_in(gdb) == [expected]


@pytest.mark.parametrize("profile", ["dev", "release"])
def test_as_dune_builds_it(profile, tmp_path):
    stubs = "(foreign_stubs (language c) (names stubs) (flags :standard -DUNPREPARED))"
    for name, text in {
        "dune-project": "(lang dune 2.0)",
        "lib/dune": f"(library (name tools) {stubs})",
        "bin/dune": "(executable (name calls) (libraries tools) (flags :standard -open Tools))",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for name in ("lib/probe.ml", "lib/stubs.c", "bin/calls.ml"):
        shutil.copy(PROGRAMS / Path(name).name, tmp_path / name)
    run("dune", "build", "--root", tmp_path, "--profile", profile, "bin/calls.exe")
    program = tmp_path / "_build/default/bin/calls.exe"
    (expected,) = agrees_with_printexc(program, tmp_path)
    assert expected[0].startswith("inlined|Dune__exe__Calls.innermost|bin/calls.ml|5|")


@pytest.mark.parametrize("options", [(), STATIC, UNEXPORTED], ids=["usual", "static", "unexported"])
def test_attached_to_a_stripped_program(build, stripped, options):
    program = stripped(build("workers.ml", *THREADS, *options, prepared=False))
    assert (" caml_start_program" in run("nm", "-D", program).stdout) == (not options)
    with blocked(program) as (pid, expected):
        assert dumped("-p", pid) == expected
        with Gdb("-p", pid) as gdb:
            assert stacks_in(gdb) == expected


def test_a_program_with_no_symbols_reads_as_it_did_with_them(build, stripped, tmp_path):
    def facts(gdb):
        keys = ("kind", "address", "pc", "line", "guess", "note")
        frames = gdb.json("vm bt -full -all")["frames"] + gdb.json("vm choices -all")["choices"]
        return (
            [
                [frame[key] for key in keys] + [s["word"] for s in frame["slots"]]
                for frame in frames
            ],
            [register["word"] for register in gdb.json("vm regs")["registers"]],
            [gdb.json(f"vm {name}") for name in ("zones", "check")],
        )

    program = build("runtime.ml", *THREADS, *STATIC, prepared=False)
    for stop in ("stopped", "caml_final_invert_finalisable_values", "*caml_raise_exn + 17"):
        with Gdb(program) as gdb:
            assert "Breakpoint 1, " in gdb(f"break {stop}", "run")
            expected, core = facts(gdb), gdb.core(tmp_path / "core")
        with Gdb(stripped(program), core) as gdb:
            assert facts(gdb) == expected


def test_a_kernel_core(build, stripped, tmp_path):
    program = stripped(build("stops.ml", *STATIC, prepared=False))
    core, expected = kernel_core(program, tmp_path, "crash")
    with Gdb(program, core) as gdb:
        assert expected[0] and stacks_in(gdb) == expected == dumped(core)


@pytest.mark.parametrize("options", [(), STATIC], ids=["dynamic", "static"])
@pytest.mark.parametrize("victim, name", [("main", "Thread.id 0"), ("new", "Thread.id 2")])
def test_an_overflowed_stack_is_tied_to_its_thread(build, options, victim, name, tmp_path):
    program = build("overflows.ml", *THREADS, *options, prepared=False)
    core, (waiting,) = kernel_core(program, tmp_path, victim)
    with Gdb(program, core) as gdb:
        crashed = int(gdb("output $_thread"))
        names = procedures(gdb.json("vm bt -all"))
        assert names.count("Overflows.endless") > 10000 and names[-1] == ENTRY
        gdb(f"thread {2 if crashed == 1 else 1}")
        threads = {row["name"]: row["thread"] for row in gdb.json("vm engines")["engines"]}
        assert threads[name] == crashed and len(set(threads.values()) - {None}) == len(threads)
        assert waiting in stacks_in(gdb) and dumped(program, core) == stacks_in(gdb)


def refusal(program, folder):
    with Gdb(program) as gdb:
        reason = messages(gdb.json("vm info"))
        assert gdb("starti", "vm bt").endswith(f"{reason}.\n")
        core = gdb.core(folder / "core")
    dump = run(LAUNCHER, "dump", program, core, check=False)
    assert dump.returncode == 3 and reason in dump.stdout + dump.stderr
    return reason


@pytest.mark.parametrize(
    "later, named",
    [
        (None, "runs OCaml 4.12 or older;"),
        ("caml_log2", "OCaml 4.13 has frame pointers"),
        ("caml_terminate_signals", "OCaml 4.14 has frame pointers"),
        ("caml_num_domains_running", "runs OCaml 5.0 to 5.2;"),
        ("caml_num_domains_running[1],caml_atomic_load_field", "runs OCaml 5.4 or later;"),
    ],
)
def test_another_release_or_build_is_refused_by_name(later, named, tmp_path):
    option = f"-DLATER={later}" if later else "-ULATER"
    run("gcc", option, PROGRAMS / "other_build.c", "-o", tmp_path / "other")
    assert named in refusal(tmp_path / "other", tmp_path)


def test_bytecode_is_refused_by_name(tmp_path):
    (tmp_path / "p.ml").write_text("let () = print_newline ()")
    run("ocamlc", "-custom", "p.ml", "-o", "p", cwd=tmp_path)
    for program in (tmp_path / "p", shutil.which("ocamlrun")):
        assert "runs OCaml 4.13 as bytecode;" in refusal(program, tmp_path)


def test_another_compilation_of_the_runtime_is_refused_without_symbols(build, stripped, tmp_path):
    program = stripped(build("calls.ml", *STATIC, "-runtime-variant", "d", prepared=False))
    assert "stripped of the runtime's symbols" in refusal(program, tmp_path)


def test_without_symbols_blocks_are_counted_and_garbage_is_not_claimed(build, stripped):
    program = build("faults.ml", "-ccopt", "-static", prepared=False, more=("heap_stubs.c",))
    with Gdb(stripped(program)) as gdb:
        address = run("nm", program).stdout.split(" T stopped")[0].split()[-1]
        gdb(f"break *0x{address}", "run none")
        census = gdb.json("vm heap")
    assert census["count"] > 20000 and not census["garbage_is_certain"]
    assert census["problems"] == [] and "without the runtime's symbols" in " ".join(census["notes"])
