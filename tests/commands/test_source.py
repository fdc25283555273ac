"""vm list, and the numbers of vm bt -mixed."""

import os
import re
from pathlib import Path

import pytest
from support import run
from support.debugger import Gdb

BANK = (Path(__file__).parent / "programs/bank.py").read_text()


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    script = tmp_path_factory.mktemp("source") / "a földer" / "bank.py"
    script.parent.mkdir()
    script.write_text(BANK)
    with Gdb("-iex", "set auto-load off", "--args", "/usr/bin/python3.11", "-S", script) as gdb:
        assert "not running" in gdb("vm list")
        assert "SIGABRT" in gdb("run")
        gdb.script = script
        yield gdb


@pytest.fixture
def gdb(stopped):
    yield stopped
    stopped.script.unlink(missing_ok=True)
    stopped.script.write_text(BANK)
    stopped("vm frame 0", "set listsize 10", "unset substitute-path", "directory")


def numbers(gdb, argument=""):
    lines = gdb.json(f"vm list {argument}")["lines"]
    assert all(line["text"] == BANK.splitlines()[line["line"] - 1] for line in lines)
    return lines[0]["line"], lines[-1]["line"], [line["line"] for line in lines if line["current"]]


def test_it_follows_the_selected_frame_and_pages(gdb):
    assert "    6      if left < 0:\n=>  7          os.abort()\n" in gdb("vm list")
    assert [numbers(gdb, each) for each in ("", "+", "-")] == [
        (2, 11, [7]),
        (12, 17, []),
        (2, 11, [7]),
    ]
    gdb("vm up", "set listsize 3")
    assert numbers(gdb, "+") == (15, 17, []) and numbers(gdb) == (12, 14, [13])
    assert gdb("vm list -", "").split()[:1] == ["9"] and gdb("").split()[0] == "3"
    assert numbers(gdb, "-all") == (1, 17, [13])


def test_lines_files_and_procedures(gdb):
    assert numbers(gdb, "4,8") == numbers(gdb, "bank.py:4,8") == (4, 8, [7])
    assert numbers(gdb, f'"{gdb.script}":16') == (11, 17, [])
    assert numbers(gdb, "settle") == (6, 15, [7])
    assert f"{gdb.script} has only 17 lines" in gdb("vm list 99")
    assert "count from 1" in gdb("vm list 0") and "count from 1" in gdb("vm list 5,4")
    assert 'No procedure with source is named "nothing"' in gdb("vm list nothing")
    assert "Already at the start" in gdb("vm list 1", "vm list -")


@pytest.mark.parametrize(
    "saved",
    [BANK.replace("\n", "\r\n").encode(), BANK.encode("utf-8-sig"), BANK.rstrip().encode()],
    ids=["CRLF", "BOM", "no last newline"],
)
def test_an_ordinary_file_reads_as_the_clean_one(gdb, saved):
    gdb.script.write_bytes(saved)
    assert numbers(gdb, "-all") == (1, 17, [7])


def test_other_bytes_stay_text_and_the_cause_is_named(gdb):
    gdb.script.write_bytes(b"\n" * 6 + b"caf\xe9\t\x1b[2J\x0c\xe2\x80\xae!\n" + b"x" * 5000)
    printed = gdb("vm list")
    assert "=> 7  caf\\xe9    \\x1b[2J\\x0c\\u202e!\n" in printed and "is not UTF-8" in printed
    assert "x" * 1000 + "...\n" in printed and "is newer than the program" in printed
    assert gdb.json("vm list 7,7")["lines"][0]["text"] == "caf\\xe9\t\x1b[2J\x0c\u202e!"
    gdb.script.write_bytes(BANK.encode("utf-16"))
    assert "is not UTF-8" in gdb("vm list")
    gdb.script.write_bytes(BANK.replace("\n", "\r").encode())
    assert "lone carriage return" in gdb("vm list") and "has only" not in gdb("vm list")
    gdb.script.write_text("one\ntwo\nthree\n")
    assert "has only 3 lines, and no line 7" in gdb("vm list")


def test_only_a_regular_file_of_bounded_size_is_read(gdb):
    os.truncate(gdb.script, (64 << 20) + 1)
    assert "over the limit of 64 MB" in gdb("vm list")
    for make in (os.mkfifo, lambda path: path.symlink_to("/dev/zero")):
        gdb.script.unlink()
        make(gdb.script)
        assert "not a regular file" in gdb("vm list", timeout=20)


def test_directory_and_substitute_path(gdb, tmp_path):
    gdb.script.rename(tmp_path / "bank.py")
    assert "not found. Use `directory` or `set substitute-path`" in gdb("vm list")
    gdb(f'set substitute-path "{gdb.script.parent}" {tmp_path}')
    assert numbers(gdb) == (2, 11, [7])
    gdb("unset substitute-path", f"directory {tmp_path}")
    assert gdb.json("vm list")["path"] == str(tmp_path / "bank.py")


def test_each_mixed_number_selects_its_frame(gdb):
    rows = re.findall(r"^#(\d+) +(?:datastack\S+ +)?(\S+)(.*)", gdb("vm bt -mixed -all"), re.M)
    frames = gdb.json("vm bt -mixed -all")["frames"]
    assert [(int(n), name) for n, name, _ in rows] == [
        (f["number"], f["procedure"]) for f in frames
    ]
    assert [frame["index"] for frame in frames] == list(range(len(frames)))
    for number, name, rest in rows:
        command = "frame" if rest.endswith("[native]") else "vm frame"
        assert re.search(rf"^#{number} (.* )?{re.escape(name)} ", gdb(f"{command} {number}"))
    assert [number for number, _, rest in rows if "[native]" not in rest] == ["0", "1", "2"]


def test_a_builtin_gives_way_to_its_caller(tmp_path):
    (tmp_path / "a.lua").write_text("t = {f = function() end}\nos.clock()\n")
    with Gdb("--args", "lua5.4", tmp_path / "a.lua") as gdb:
        gdb("set breakpoint pending on", "break clock", "run")
        printed = gdb("vm list")
        assert gdb("set listsize 1", "vm list t.f").startswith("   1  t = {f")
    assert "=> 2  os.clock()\nNote: frame 0 (" in printed and "this is frame 1" in printed


def test_a_build_folder_can_be_substituted(tmp_path):
    (tmp_path / "built").mkdir()
    (tmp_path / "built/main.ml").write_text("let () =\n  print_newline ();\n  exit 1\n")
    run("ocamlopt", "-g", "main.ml", "-o", tmp_path / "program", cwd=tmp_path / "built")
    (tmp_path / "built").rename(tmp_path / "kept")
    with Gdb(tmp_path / "program") as gdb:
        gdb("break caml_ml_output_char", "run")
        frames = gdb.json("vm bt")["frames"]
        gdb(f"vm frame {next(f['index'] for f in frames if f['file'] == 'main.ml')}")
        assert "not found" in gdb("vm list")
        gdb(f"set substitute-path {tmp_path}/built {tmp_path}/kept")
        assert "=> 2    print_newline ();" in gdb("vm list")
        assert "2  print_newline ();" in gdb("vm frame")
