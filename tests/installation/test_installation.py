"""Installed from the tarball or a git URL, with the sources gone, vmglass does its main job."""

import os
import shlex
import shutil

import pytest
from support import BUILD, ROOT, run
from support.debugger import Gdb
from support.examples import compiled, procedures, sources, stopped

QUEENS = ROOT / "c_helpers/runtimes/gprolog/demo/queens.pl"
PLAIN_MAKE = {"MAKEFLAGS": "", "MAKELEVEL": "0", "CFLAGS": "-O0"}


def from_tarball(folder):
    run("make", "-s", "-C", ROOT, "dist", f"BUILD={folder}", env=PLAIN_MAKE)
    (tarball,) = folder.glob("vmglass-*.tar.gz")
    run("tar", "-xf", tarball, cwd=folder)
    return folder / tarball.name.removesuffix(".tar.gz")


def from_git(folder):
    run("git", "clone", "-q", ROOT.as_uri(), folder / "clone")
    return folder / "clone"


def files_under(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


@pytest.mark.parametrize("obtain", [from_tarball, from_git])
def test_the_main_job_without_the_checkout(obtain, tmp_path, monkeypatch):
    spaces = " with spaces" * (obtain is from_git)
    checkout, prefix = obtain(tmp_path), tmp_path / f"prefix{spaces}"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    if spaces:
        checkout = checkout.rename(tmp_path / "a checkout")
        shown = run("make", "-j2", "demo", cwd=checkout, env=PLAIN_MAKE).stdout
        assert "(gdb) vm choices\n#0" in shown and "-o " not in shown and "make" not in shown
    run("make", "-s", "-j2", "install", f"PREFIX={prefix}", cwd=checkout, env=PLAIN_MAKE)
    shutil.rmtree(checkout)
    launcher = prefix / "bin" / "vmglass"
    run(
        "gplc", QUEENS, *run(launcher, "flags", "gprolog").stdout.split(), "-o", tmp_path / "queens"
    )
    commands = ["vm break sel/3", "ignore 1 3", "run", "vm choices"]
    printed = run(
        launcher, "-nx", "-batch", *(f"-ex={c}" for c in commands), tmp_path / "queens"
    ).stdout
    assert "retry at sel/3+" in printed and "A2 = [1,2,3,4,5,6,7,8]" in printed

    searching = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    options = shlex.split(run("pkg-config", "--cflags", "--libs", "vmglass", env=searching).stdout)
    script = run("pkg-config", "--variable=script", "vmglass", env=searching).stdout.strip()
    script = script.replace("\\ ", " ")
    run("gcc", "-g", *sources("tutorial"), *options, "-o", tmp_path / "tiny")
    with stopped(
        tmp_path / "tiny", "", "set vm helpers target", at="divides", script=script
    ) as gdb:
        assert procedures(gdb) == ["check/1", "solve/0"]


def test_flags_of_a_prefix_with_spaces_can_be_used_unquoted(tmp_path):
    prefix = tmp_path / "my tools, v2"
    where = ["-C", ROOT, f"BUILD={BUILD.relative_to(ROOT)}", f"PREFIX={prefix}"]
    run("make", "-s", "install", *where, env={"MAKEFLAGS": ""})
    found = {
        "PATH": f"{prefix}/bin:/usr/bin:{os.environ['PATH']}",
        "XDG_CACHE_HOME": f"{tmp_path}/cache",
    }
    script = f"""set -e
        gplc --no-top-level {shlex.quote(str(QUEENS))} $(vmglass flags gprolog --hooks) -o queens
        VMGLASS=profile VMGLASS_REPORT=counts.json ./queens </dev/null
        vmglass export callgrind counts.json
        LD_PRELOAD=$(vmglass flags cpython) python3.11 -c 'print(*open("/proc/self/maps"))'
        vmglass -nx -batch -ex 'vm info' queens"""
    printed = run("sh", "-c", script, env=found, cwd=tmp_path).stdout
    assert "sel/3" in printed and "Hooks: yes" in printed
    assert f"{prefix}/lib/vmglass/runtimes/cpython/libvmglass-cpython.so" in printed
    refused = run(
        "vmglass", "flags", "gprolog", env={**found, "XDG_CACHE_HOME": str(prefix)}, check=False
    )
    assert refused.returncode and not refused.stdout and "Set XDG_CACHE_HOME" in refused.stderr


def test_destdir_and_uninstall(tmp_path):
    stage = tmp_path / "a stage"
    where = [
        "-s",
        "-C",
        ROOT,
        f"BUILD={BUILD.relative_to(ROOT)}",
        "PREFIX=/opt/vm",
        f"DESTDIR={stage}",
    ]
    run("make", "install", *where, env={"MAKEFLAGS": ""})
    assert (stage / "opt/vm/share/vmglass/vendor/vmglass.c") in files_under(stage)
    assert all(stage / "opt/vm" in path.parents for path in files_under(stage))
    (stage / "opt/vm/bin/other").touch()
    run("make", "uninstall", *where, env={"MAKEFLAGS": ""})
    assert files_under(stage) == [stage / "opt/vm/bin/other"]


def test_the_vendored_pair_is_all_that_a_target_needs(tmp_path):
    for name in ("vmglass.h", "vmglass.c"):
        shutil.copy(BUILD / "vendor" / name, tmp_path)
    strict = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-I", tmp_path]
    run("gcc", *strict, *sources("tutorial"), tmp_path / "vmglass.c", "-o", tmp_path / "tiny")
    with stopped(tmp_path / "tiny", at="divides", script=None) as gdb:
        assert "retry at digit/1+24" in gdb("call (int) vmg_dump(1)")
    assert "#include <libiberty" not in (tmp_path / "vmglass.c").read_text()


def test_auto_loading_needs_the_safe_path(tmp_path):
    script = ROOT / "gdb_scripts" / "vmglass-gdb.py"
    (tmp_path / "load.c").write_text(f'#include "vmglass.h"\nVMG_AUTO_LOAD("{script}");\n')
    program = compiled(*sources("tutorial"), tmp_path / "load.c", "-Wl,--gc-sections")
    with Gdb(program, script=None) as gdb:
        assert "declined" in gdb.banner and "Undefined command" in gdb("vm info")
    with Gdb("-iex", f"add-auto-load-safe-path {script}", program, script=None) as gdb:
        assert "Runtime 0: tiny" in gdb("vm info")
