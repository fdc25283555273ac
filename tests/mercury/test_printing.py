"""Pretty-printers, and the dumps that the process writes itself."""

import re
import signal

import pytest
from mercury_runtime import RUNTIME
from mercury_session import options, stopped
from support import run
from support.debugger import Gdb


@pytest.fixture(scope="module")
def gdb(driver, tmp_path_factory):
    with stopped(driver, tmp_path_factory.mktemp("printing"), "plain") as session:
        session("set width 0")
        yield session


def test_a_zone(gdb):
    segments = len(gdb.report().origins["non"])
    printed = gdb("print *live_context->MR_ctxt_nondetstack_zone")
    assert "nondet" in printed and "MR_zone_bottom" not in printed
    assert segments == 1 or f"segment {segments - 1}" in printed


@pytest.mark.grade(RUNTIME.has("stseg"))
def test_a_list_of_zones(gdb):
    older = range(len(gdb.report().origins["det"]) - 1)
    printed = gdb("print *live_context->MR_ctxt_prev_detstack_zones")
    assert re.findall(r"det segment (\d+)", printed) == [str(n) for n in reversed(older)]


@pytest.mark.grade(RUNTIME.has("profdeep"))
def test_a_call_site_record(gdb):
    own = gdb.report().call_site
    printed = gdb("print *sample_call_site")
    counts = re.findall(r"(depth|exits|fails|redos) (\d+)", own)
    assert len(counts) == 4
    assert all(f"{name} = {count}," in printed for name, count in counts)
    assert "calls = 35 + active" in printed
    assert "callee = " + re.search(r"walk\.\S+", own)[0] in printed


def test_a_dump_by_the_program_reads_as_gdbs_listings(driver, tmp_path):
    with stopped(driver, tmp_path, "dump") as session:
        session("set width 0")
        dumped = (tmp_path / "report.dump").read_text()
        for command in ("vm zones", "vm regs", "vm bt", "vm choices"):
            assert session(command) in dumped


def test_a_dump_called_from_gdb_has_the_same_choice_points(gdb):
    dumped, result = gdb("call (int) vmg_dump_choices(1)").rsplit("$", 1)
    assert dumped == gdb("vm choices")
    assert result.endswith("= 0\n")


def test_vmg_dump_needs_no_script(driver, tmp_path):
    with Gdb(driver, script=None, env=options()) as plain:
        plain("handle SIGPWR SIGXCPU nostop noprint", "break write_report")
        plain(f"run plain 3 3 {tmp_path}/report")
        printed = plain("call (int) vmg_dump(1)")
    assert printed.endswith("= 0\n")
    assert all(text in printed for text in ("walk.pick/0-0", "walk.side/0-0", "framevar2 = -7"))


def test_the_crash_handler_dumps_and_lets_the_signal_through(driver, tmp_path):
    result = run(driver, "crash", 3, 3, "report", check=False, cwd=tmp_path, env=options())
    assert result.returncode == -signal.SIGABRT
    assert all(text in result.stdout for text in ("walk.probe/0-0", "walk.main/2-0", "det-temp"))
