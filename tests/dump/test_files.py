"""Cores in every form, and files that are not those that the program ran."""

import base64
import gzip
import os
import shutil
import struct
from pathlib import Path

import pytest
from support import BUILD, run
from support.cores import crash_core, dump, engines, names, report
from support.debugger import Gdb
from support.examples import compiled, messages

PYTHON = "/usr/bin/python3.11"
PROGRAMS = Path(__file__).parent / "programs"
HEADER = struct.Struct("<IIQQQQQQ")


def stacks(document):
    return [names(engine["frames"]) for engine in engines(document)]


def as_apport_report(core):
    packed = gzip.compress(core.read_bytes(), 1)
    lines = (base64.b64encode(packed[at : at + 100_001]) for at in range(0, len(packed), 100_001))
    return b"ProblemType: Crash\nCoreDump: base64\n " + b"\n ".join(lines) + b"\nSignal: 11\n"


def test_a_core_alone_and_compressed(crashed, tmp_path):
    core = crashed()
    expected = report(PYTHON, core)
    assert report(core) == expected
    for packer, suffix in (("zstd", "zst"), ("xz", "xz"), ("gzip", "gz")):
        run(packer, "-1", "-k", core)
        assert report(f"{core}.{suffix}") == expected
    (tmp_path / "python.crash").write_bytes(as_apport_report(core))
    assert report(tmp_path / "python.crash") == expected

    no_room = dump(f"{core}.zst", env={"TMPDIR": str(tmp_path / "absent")})
    assert (no_room.returncode, no_room.stdout) == (2, "") and "Set TMPDIR" in no_room.stderr
    os.truncate(f"{core}.gz", os.path.getsize(f"{core}.gz") * 9 // 10)
    cut = dump(f"{core}.gz")
    assert cut.returncode == 1 and "only in part" in cut.stderr
    assert "Problem: the core is cut off after" in cut.stdout


def test_a_core_with_more_than_65535_segments(crashed, tmp_path):
    """No process has so many under the usual vm.max_map_count, so empty ones are added first."""
    core = crashed()
    image = bytearray(core.read_bytes())
    (table_at,), (count,) = struct.unpack_from("<Q", image, 32), struct.unpack_from("<H", image, 56)
    added = [HEADER.pack(1, 4, 0, (1 << 40) + 8192 * i, 0, 0, 4096, 4096) for i in range(70_000)]
    table = b"".join(added) + image[table_at : table_at + count * HEADER.size]
    image += bytes(-len(image) % 8)
    struct.pack_into("<QQ", image, 32, len(image), len(image) + len(table))
    struct.pack_into("<HHHH", image, 56, 0xFFFF, 64, 1, 0)
    image += table + struct.pack("<IIQQQQIIQQ", 0, 0, 0, 0, 0, 1, 0, count + len(added), 0, 0)
    (tmp_path / "many").write_bytes(image)
    assert f"65535 ({count + len(added)})" in run("readelf", "-h", tmp_path / "many").stdout
    assert report(tmp_path / "many") == report(core)


def filtered_core(folder, mask):
    script = f"open('/proc/self/coredump_filter', 'w').write('{mask}')\n"
    script += "def stop(): import os; os.abort()\nstop()"
    return crash_core(folder, PYTHON, "-c", script)


@pytest.mark.parametrize("mask", ["0x1", "0x3", "0x11", "0x7", "0x1ff"])
def test_every_filter_that_keeps_private_memory(tmp_path, mask):
    document = report(filtered_core(tmp_path, mask))
    assert stacks(document) == [["stop", "<module>"]]
    assert "Py_RunMain" in names(engines(document)[0]["mixed_frames"])
    assert any("no build ID ties" in note for note in document["notes"]) == (mask in ("0x1", "0x3"))


@pytest.mark.parametrize("mask", ["0x0", "0x32", "0x1fe"])
def test_a_core_without_private_memory_is_never_sound(tmp_path, mask):
    document = report(filtered_core(tmp_path, mask), status=1)
    assert "lacks the program's private memory" in messages(document)
    assert "no problems" not in dump(tmp_path / "crashed").stdout


def test_a_library_that_is_missing_or_rebuilt_or_under_a_sysroot(crashed, extension, tmp_path):
    library = Path(shutil.copy(extension, tmp_path / "lib é.so"))
    core = crashed(library=library)
    expected = report(core)
    root = tmp_path / "root"
    (root / tmp_path.relative_to("/")).mkdir(parents=True)
    library.rename(root / library.relative_to("/"))
    for folder in ("usr", "lib"):
        (root / folder).symlink_to(f"/{folder}")
    assert report("--sysroot", root, core) == expected

    rebuilt = compiled("-O0", "-shared", "-fPIC", PROGRAMS / "extension.c", library=None)
    for fault in ("is missing", "is not the build that the program ran"):
        document = report(core)
        assert f"the library {library} {fault}" in document["notes"][0]
        assert stacks(document) == stacks(expected)
        newest = engines(document)[1]["mixed_frames"][0]
        assert newest["procedure"] is None
        assert newest["detail"].endswith("callers unknown: its file is missing, or another build")
        with Gdb(PYTHON, core) as gdb:
            assert f"Note: the library {library} {fault}" in gdb("vm bt")
        shutil.copy(rebuilt, library)


def test_an_executable_that_has_moved_or_is_another(tmp_path):
    python = Path(shutil.copy(PYTHON, tmp_path))
    core = crash_core(tmp_path, python, "-c", "import os; os.abort()")
    assert stacks(report("/bin/true", core, status=1)) == [["<module>"]]
    moved = python.rename(tmp_path / "moved")
    assert stacks(report(moved, core)) == [["<module>"]]
    missing = report(core, status=1)
    assert missing["runtimes"] == []
    assert messages(missing).startswith("the executable is missing")
    assert str(python) in messages(missing)
    assert dump(core).stdout.count("`vmglass dump PROGRAM CORE`") == 1
    assert "is not the one that made this core" in messages(report("/bin/true", core, status=1))


def test_debug_info_may_be_compressed_but_its_strings_must_end(crashed, extension, tmp_path):
    library, strings = tmp_path / "extension.so", tmp_path / "strings"
    run("objcopy", "--compress-debug-sections", extension, library)
    core = crashed(library=library)
    assert "extension.c:" in dump(core).stdout
    run("objcopy", f"--dump-section=.debug_line_str={strings}", extension, library)
    strings.write_bytes(strings.read_bytes()[:-1] + b"x")
    run("objcopy", f"--update-section=.debug_line_str={strings}", library)
    printed = dump(core).stdout
    assert "read_through" in printed and "extension.c" not in printed
    assert f"Note: the debug info of {library} is damaged" in printed


def test_a_damaged_profile_is_named_and_harms_no_other_runtime(crashed, tmp_path):
    launcher, profiles = tmp_path / "bin/vmglass", tmp_path / "lib/vmglass/profiles"
    shutil.copytree(BUILD / "bin", launcher.parent)
    shutil.copytree(BUILD / "lib/vmglass/profiles", profiles)
    core = crashed()

    def with_half_of(name):
        os.truncate(profiles / name, (profiles / name).stat().st_size // 2)
        return run(launcher, "dump", core, check=False).stdout

    assert with_half_of("lua-5.4.profile") == dump(core).stdout
    printed = with_half_of("cpython-3.11.profile")
    assert f"unusable: {profiles}/cpython-3.11.profile, line " in printed
    assert "crashing.py:" not in printed


def test_what_is_no_core_is_refused(crashed, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "text.gz").write_bytes(gzip.compress(b"text" * 99))
    image = crashed().read_bytes()
    (tmp_path / "header").write_bytes(image[:100])
    (tmp_path / "start.gz").write_bytes(gzip.compress(image[:99_999])[:500])
    (tmp_path / "text").write_text("text" * 99)
    os.mkfifo(tmp_path / "pipe")
    for name, reason in [
        ("empty", "is not a core file"),
        ("text.gz", "is not a core file"),
        ("text", "is not a core file"),
        ("start.gz", "is cut off or damaged"),
        ("header", "is cut off or damaged"),
        ("pipe", "it is a pipe or a device"),
        (".", "Is a directory"),
        (PYTHON, "is not a core file"),
    ]:
        result = dump(tmp_path / name)
        assert (result.returncode, result.stdout) == (2, "") and reason in result.stderr, name


def test_a_core_of_a_running_process_is_no_crash_whatever_its_name(service, tmp_path):
    with Gdb("-p", service("threads").pid) as gdb:
        core = gdb.core(tmp_path / "core").rename(tmp_path / "two\nlines")
    assert report(core)["fault"]["cause"].startswith("it did not crash")
    with Gdb(PYTHON, core) as gdb:
        assert len(gdb.json("vm engines")["engines"]) == 22
