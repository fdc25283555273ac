"""Which programs are read: one that embeds the library, and not another version."""

import re

from support import run
from support.debugger import Gdb
from swipl.session import PROGRAMS, has_descriptor, includes, library_of, started


def variable(prolog, name):
    return re.search(f'{name}="(.*)"', run(prolog, "--dump-runtime-variables").stdout)[1]


def test_a_host_from_before_it_starts_until_it_has_shut_down(prolog, tmp_path):
    host, library = tmp_path / "host", library_of(prolog)
    linked = [library, f"-Wl,-rpath,{library.parent},--allow-shlib-undefined"]
    run("gcc", "-O1", *includes(prolog), PROGRAMS / "host.c", *linked, "-o", host)

    def next_moment():
        gdb("continue")
        check = gdb.json("vm check -heap")
        assert check["problems"] == check["notes"] == []
        assert [term["live"] for term in gdb.json("vm heap one/1")["objects"]] == [True]
        calls, choices = gdb.json("vm bt")["frames"], gdb.json("vm choices")["choices"]
        return [[each["procedure"] for each in listing] for listing in (calls, choices)]

    query = "'$c_call_prolog'/0"
    with Gdb(host, env={"SWI_HOME_DIR": variable(prolog, "PLBASE")}) as gdb:
        gdb("break pause_at", "run")
        assert "has not started" in gdb("vm bt")
        assert next_moment() == [[], []]
        assert next_moment() == [["call/1", query], [query]]
        assert next_moment() == [[query], ["lists:member_/3", query]]
        assert next_moment() == [[], []]
        states = [(e["name"] == "main", e["state"]) for e in gdb.json("vm engines")["engines"]]
        assert states[0] == (False, "running") and states[-1] == (True, "suspended")
        assert "has shut down" in gdb("continue", "vm bt")


def test_another_version_is_refused_by_name(prolog, tmp_path):
    library, version = library_of(prolog), int(variable(prolog, "PLVERSION"))
    old, new = (b"\xb8" + number.to_bytes(4, "little") for number in (version, 90110))
    (tmp_path / library.name).write_bytes(library.read_bytes().replace(old, new))
    with Gdb(prolog) as gdb:
        gdb(f"set environment LD_PRELOAD {tmp_path / library.name}", "set startup-with-shell off")
        gdb("set breakpoint pending on", "break PL_initialise", "run")
        assert ("This is SWI-Prolog 9.1.10" in gdb("vm bt")) != has_descriptor(gdb)


def test_the_version_is_named_and_a_linked_adapter_agrees_with_gdbs(prolog, tmp_path):
    version = re.search(r"version (\S+)", run(prolog, "--version").stdout)[1]
    with started(prolog, tmp_path, "specimen.pl") as gdb:
        assert f"swipl, SWI-Prolog {version} " in gdb("vm info")
        commands = ("vm bt -full -all", "vm choices -full -all", "vm check")
        on_host = gdb(*commands)
        assert (gdb("set vm helpers target", *commands) == on_host) == has_descriptor(gdb)
