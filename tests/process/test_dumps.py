"""Dumps from inside the process, and the crash handler."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from support import BUILD, run
from support.cores import allow_cores
from support.debugger import Gdb
from support.examples import compiled, example, procedures, sources, stopped, twostack

CRASHES = Path(__file__).parent / "programs" / "crashes.c"
BACKTRACE = "#0  frames+2  newest\n#1  frames+0  oldest\n"
SIGNAL_SAFE = """
    close open pipe poll pread read write syscall getauxval pthread_self nanosleep raise sigaction
    sigaltstack sigemptyset sigaddset sigprocmask memcpy memset memmove strlen __errno_location
    __stack_chk_fail _GLOBAL_OFFSET_TABLE_
""".split()


def test_a_dump_reads_like_gdbs_listings():
    with stopped(twostack(), "-a dump queens 6", "set width 0") as gdb:
        listings = zip(
            ("zones", "registers", "backtrace", "choice points"), ("zones", "regs", "bt", "choices")
        )
        expected = "".join(f"-- {title}\n" + gdb(f"vm {name}") for title, name in listings)
        assert "left out" not in gdb("vm regs") and expected in gdb.output


def test_a_dump_can_be_called_with_no_script():
    with stopped(example("tiered")) as gdb:
        expected = gdb("vm bt")
    with stopped(example("tiered", "-O2", "-Wl,--gc-sections"), script=None) as gdb:
        assert expected + "$1 = 0\n" in gdb("call (int) vmg_dump(1)")


def test_a_dump_alone_walks_compiled_frames():
    library = BUILD / "lib" / "libvmglass.a"
    with stopped(example("tiered", "-uvmg_dump", library, library=None), script=None) as gdb:
        printed = gdb("call (int) vmg_dump(1)")
        assert "[inlined]" in printed and printed.endswith("main           script.src:2\n$1 = 0\n")


def test_the_finer_dumps():
    printed = run(compiled(CRASHES), "parts").stdout
    assert (
        "2 of 8 words" in printed
        and "fp = frames+2" in printed
        and "#1  frames+0  oldest" in printed
    )
    assert "describes no choice points" in printed


@pytest.mark.parametrize(
    "how, killer", [("fault", "SIGSEGV"), ("abort", "SIGABRT"), ("overflow", "SIGSEGV")]
)
def test_the_handler_dumps_and_lets_the_core_be_written(how, killer, tmp_path):
    program = compiled(CRASHES)
    process = subprocess.Popen(
        [program, how], cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=allow_cores
    )
    printed = process.stderr.read().decode()
    status = os.waitpid(process.pid, 0)[1]
    process.returncode = status
    assert printed.startswith(f"vmglass: caught {killer}\n") and BACKTRACE in printed
    assert os.WTERMSIG(status) == signal.Signals[killer] and os.WCOREDUMP(status)
    for core in tmp_path.glob("core*"):
        with Gdb(program, core) as gdb:
            assert gdb("vm bt") == BACKTRACE


def test_the_handler_chains():
    result = run(compiled(CRASHES), "chain", check=False)
    assert (
        result.stderr.endswith(BACKTRACE + "earlier handler\n")
        and result.returncode == signal.SIGSEGV
    )


def test_corrupt_pointers_do_not_crash_the_dump():
    printed = run(compiled(CRASHES), "corrupt", check=False).stderr
    assert (
        "cannot read a name (at 0x8)" in printed and "0x18, which is outside zone frames" in printed
    )


def test_a_pinned_register_is_recovered_through_foreign_code_and_a_handler():
    assert run(compiled(CRASHES), "handler").stdout == BACKTRACE
    with stopped(
        compiled(CRASHES), "handler", "handle SIGUSR1 nostop noprint", at="dumping_handler"
    ) as gdb:
        assert procedures(gdb) == ["newest", "oldest"]
        gdb("vm set fp = &frames[0]")
        assert procedures(gdb) == ["oldest"]


def test_the_crash_dump_ends_with_the_traces_tail():
    printed = run(
        twostack(), "-a", "crash", "deep", "50", env={"VMGLASS": "trace"}, check=False
    ).stderr
    tail = printed.split("== trace\n")[1].splitlines()
    assert len(tail) == 21 and "push deep/2" in tail[-1]


def test_the_dump_is_signal_safe_and_linked_only_when_used(tmp_path):
    library = BUILD / "lib" / "libvmglass.a"
    unused = compiled(*sources("tutorial"), library, library=None)
    assert " vmg_dump" not in run("nm", unused).stdout
    wanted = [f"-uvmg_{name}" for name in ("dump", "install_crash_handler")]
    run("ld", "-r", *wanted, library, "-o", tmp_path / "dump.o")
    needed = re.findall(r" U (\S+)", run("nm", "-u", tmp_path / "dump.o").stdout)
    assert "write" in needed and set(needed) <= set(SIGNAL_SAFE)
