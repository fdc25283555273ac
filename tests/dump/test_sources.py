"""A quoted line is the one that ran, or is marked."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import run
from support.cores import dump, engines, report
from support.debugger import Gdb

PYTHON = "/usr/bin/python3.11"
PROGRAMS = Path(__file__).parent / "programs"
WAITING = "print(flush=True); input()"


@contextmanager
def waiting(*command, **options):
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
    ) as process:
        process.stdout.readline()
        try:
            yield process.pid
        finally:
            process.kill()


def quoted(frames, mark):
    return [(frame["source"], frame[mark]) for frame in frames if frame["source"]]


def frames_of(*arguments):
    return engines(report(*arguments))[0]["frames"]


def test_a_source_file_that_is_newer_is_marked(crashed, tmp_path):
    script = Path(shutil.copy(PROGRAMS / "crashing.py", tmp_path))
    core = crashed(script=script)
    assert "newer" not in dump(core).stdout
    os.utime(script, (core.stat().st_mtime + 5,) * 2)
    assert "(0x18)  [the file is newer than the program]\n" in dump(core).stdout
    frames = engines(report(core))[1]["frames"]
    assert [frame["source_is_newer"] for frame in frames[:3]] == [True, True, False]


@pytest.mark.parametrize(
    "deploy", ["mv new/app.py old/app.py", "ln -sfn new current", "mv old older && mv new old"]
)
def test_an_older_file_that_was_put_in_place_is_marked(deploy, tmp_path):
    for release, text in (("old", WAITING), ("new", "never_ran()")):
        (tmp_path / release).mkdir()
        (tmp_path / release / "app.py").write_text(text)
    (tmp_path / "current").symlink_to("old")
    with waiting(PYTHON, tmp_path / "current/app.py") as pid:
        time.sleep(0.1)  # a process's start is known to the tick
        (tmp_path / "old/log").touch()
        assert quoted(frames_of("-p", pid), "source_is_newer") == [(WAITING, False)]
        time.sleep(0.1)
        run("sh", "-c", deploy, cwd=tmp_path)
        assert quoted(frames_of("-p", pid), "source_is_newer") == [("never_ran()", True)]


@pytest.mark.parametrize("ending, lines", [("\r\n", [WAITING]), ("\r", [])])
def test_carriage_returns(ending, lines, tmp_path):
    (tmp_path / "app.py").write_bytes(f"pass{ending}{WAITING}\nnever_ran()\n".encode())
    with waiting(PYTHON, tmp_path / "app.py") as pid:
        document = report("-p", pid)
    assert quoted(engines(document)[0]["frames"], "line") == [(line, 2) for line in lines]
    assert any("lone carriage return" in note for note in document["notes"]) == (not lines)


def test_a_relative_name_means_the_file_that_was_compiled(tmp_path):
    own, other = tmp_path / "own", tmp_path / "other"
    line = "let () = print_newline (); Unix.sleep 300; exit 1"
    for folder, text in ((own, line), (other, "unrelated")):
        folder.mkdir()
        (folder / "main.ml").write_text(text)
    run("ocamlopt", "-g", "unix.cmxa", "main.ml", "-o", tmp_path / "program", cwd=own)
    with waiting(tmp_path / "program", cwd=other) as pid:
        assert quoted(frames_of("-p", pid), "source_is_guess") == [(line, False)]
        with Gdb("-p", pid, cwd=other) as gdb:
            assert quoted(gdb.json("vm bt")["frames"], "source_is_guess") == [(line, False)]
            own.rename(tmp_path / "moved")
            assert "1  unrelated  [file guessed by name]\n" in gdb("vm bt") + "\n"
            gdb(f"directory {tmp_path / 'moved'}")
            assert quoted(gdb.json("vm bt")["frames"], "source_is_guess") == [(line, False)]
        assert quoted(frames_of("-p", pid), "source_is_guess") == [("unrelated", True)]
