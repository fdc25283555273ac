"""Tab completion."""

import os
import pty
import re
import select
import subprocess

from commands.scripted import decoder, in_read, program
from support import ROOT, SCRIPT
from support.debugger import GDB, Gdb
from support.examples import stopped, twostack
from vmglass.commands.catalogue import COMMANDS
from vmglass.wire.recordings import EVENT_NAMES


def offered(gdb, command, start):
    lines = gdb(f"complete {command} {start}").splitlines()
    return sorted({line.removeprefix(f"{command} ").rstrip() for line in lines})


def test_variables_globals_fields_and_keys():
    with in_read() as gdb:
        for command in ("vm print", "vm set -raw", "vm watch", "vm disassemble", "vm where"):
            assert offered(gdb, command, "t") == ["total", "twins"]
            assert offered(gdb, command, "ite") == ["item"]
            assert offered(gdb, command, "config.") == ["config.depth", "config.self"]
            assert offered(gdb, command, "item.self.d") == ["item.self.depth"]
            assert offered(gdb, command, 'config["two w') == ['config["two words"]']
            assert offered(gdb, command, 'config["self"]["d') == ['config["self"]["depth"]']
        assert len(offered(gdb, "vm print", "numbers[119")) == 11


def test_c_is_the_fallback():
    with in_read() as gdb:
        assert offered(gdb, "vm print", "only_i") == ["only_in_c"]
        assert offered(gdb, "vm print", "newest->ite") == ["newest->item"]
        assert offered(gdb, "vm print", "not_a_word.le") == ["not_a_word.left"]
        assert offered(gdb, "vm set", "step = only_i") == ["step = only_in_c"]
        assert "total" in offered(gdb, "vm print -c", "tot")
        assert offered(gdb, "vm print -c", "ite") != ["item"]
        assert offered(gdb, "vm print", "-chi") == ["-children"]


def test_disassemble_offers_procedures_too():
    with stopped(twostack(), "deep 1") as gdb:
        assert offered(gdb, "vm disassemble", "dee") == ["deep/2"]


def documented_options(gdb):
    """By command: those in its help, and those beside it in the manual."""
    found = {}
    for name in offered(gdb, "vm", ""):
        usage = re.findall(rf"vm {name}\b(.*)|^  (-\S+)", gdb(f"help vm {name}"), re.M)
        found[name] = " ".join(map("".join, usage))
    for page in (ROOT / "docs").rglob("*.md"):
        for name, rest in re.findall(r"`vm ([a-z]+)( [^`\n]*)`", page.read_text()):
            found[name] = found.get(name, "") + rest
    option = re.compile(r"(?<=[ [])-[a-z][a-z-]*")
    return {name: set(option.findall(f" {text}")) for name, text in found.items()}


def test_every_documented_option_of_every_command():
    with Gdb() as gdb:
        documented = documented_options(gdb)
        assert "-mixed" in documented["bt"] and len(documented) > 30
        for name, options in documented.items():
            assert options <= set(offered(gdb, f"vm {name}", "-")), name
            for option in options:
                assert option in offered(gdb, f"vm {name}", option[:-1] or "-"), name
        assert offered(gdb, "vm bt -choice 1", "-fu") == offered(gdb, "vm bt 5", "-fu") == ["-full"]
        assert offered(gdb, "vm bt --", "-fu") == offered(gdb, "vm bt -choice", "") == []
        assert offered(gdb, "set vm", "fr") == ["frame-filter"]


def test_files_words_and_events(tmp_path):
    (tmp_path / "a folder").mkdir()
    for name in ("one.json", "[two].json", "a folder/three.json"):
        (tmp_path / name).touch()
    with Gdb(cwd=tmp_path) as gdb:
        for name, (_, _, _, usage) in COMMANDS.items():
            for option in re.findall(r"(-[a-z]+) FILE(?!:)", usage):
                assert offered(gdb, f"vm {name} {option}", "on") == ["one.json"], (name, option)
            if re.search(r"(?:[a-z] |\[)FILE\]?$", re.sub(r"-[a-z]+ FILE", "", usage), re.M):
                assert offered(gdb, f"vm {name}", "on") == ["one.json"], name
        assert offered(gdb, "vm heap -json -sa", "[t") == ["[two].json"]
        assert offered(gdb, "vm graph -all", f"{tmp_path}/o") == [f"{tmp_path}/one.json"]
        assert offered(gdb, "vm heap -compare", '"a folder/t') == ['"a folder/three.json']
        assert offered(gdb, "vm list", "on") == ["one.json:"]
        assert offered(gdb, "vm trace", "") == ["clear", "events", "off", "on", "select"]
        assert offered(gdb, "vm allocs", "m") == ["mark"]
        assert offered(gdb, "vm trace on", "-t") == ["-time"]
        for command in ("vm trace events", "vm trace -event", "vm break -event"):
            assert offered(gdb, command, "redo,tai") == ["redo,tail-call"]
        assert offered(gdb, "vm break -event", "") == sorted(EVENT_NAMES)
    recorded = (ROOT / "c_helpers/recordings/specifications.c").read_text().split("};")[0]
    assert re.findall(r'"([a-z-]+)"', recorded) == list(EVENT_NAMES)


def test_procedures_source_files_types_and_tasks(tmp_path):
    many = "".join(f"function many_{n:03}() end\n" for n in range(100))
    (tmp_path / "my-work.lua").write_text(
        f"{many}parked = coroutine.create(coroutine.yield) coroutine.resume(parked) os.clock()"
    )
    with Gdb("--args", "lua5.4", tmp_path / "my-work.lua") as gdb:
        gdb("set breakpoint pending on", "break clock", "run")
        for command in ("vm list", "vm break", "vm trace -procedure", "vm watch -site"):
            assert len(offered(gdb, command, "many_")) == 100
        assert offered(gdb, "vm watch -site f from", "many_099") == ["many_099"]
        assert offered(gdb, "vm list", "my-w") == ["my-work.lua:"]
        assert offered(gdb, "vm list", f"{tmp_path.name}/m") == [f"{tmp_path.name}/my-work.lua:"]
        types = sorted(row["type"] for row in gdb.json("vm heap -all")["types"])
        assert offered(gdb, "vm heap", "") == types and "table" in types
        assert offered(gdb, "vm heap -limit 3", "tab") == ["table"]
        for command in ("vm heap -retained", "vm graph -why", "vm referrers -limit 3"):
            assert offered(gdb, command, "parke") == ["parked"]
        assert offered(gdb, "vm break many_001 if", "lua_pcal") == ["lua_pcallk"]
        tasks = sorted({row["name"] for row in gdb.json("vm tasks -all")["tasks"]} - {None})
        assert offered(gdb, "vm task", "") == tasks != []
        assert offered(gdb, "vm runtime", "l") == ["lua"]
        assert offered(gdb, "vm stack", "c") == ["calls"]


def test_exceptions(tmp_path):
    script = tmp_path / "keys.py"
    script.write_text("import os\nclass KeyLost(KeyError): pass\nclass KeyRing: pass\nos.abort()")
    with Gdb("-iex", "set auto-load off", "--args", "/usr/bin/python3.11", "-S", script) as gdb:
        gdb("run")
        assert offered(gdb, "vm catch", "Key") == ["KeyError", "KeyLost", "KeyboardInterrupt"]
        assert offered(gdb, "vm catch -uncaught", "ZeroD") == ["ZeroDivisionError"]


def test_the_tab_key():
    ours, theirs = pty.openpty()
    commands = (f"vm decoder {decoder()}", "break checkpoint", "run", "set confirm off")
    options = [word for command in commands for word in ("-ex", command)]
    command = [GDB, "-nx", "-q", "-iex", "set height 0", "-x", SCRIPT, *options, program()]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        shown = b""
        for awaited, keys in (
            (b"(gdb) ", b'vm print config.self["two\t\n'),
            (b"4\r\n", b"vm print item.de\t\n"),
            (b"3\r\n", b"quit\n"),
        ):
            while awaited not in shown:
                if not select.select([ours], [], [], 60)[0]:
                    process.kill()
                    raise AssertionError(shown)
                shown += os.read(ours, 4096)
            shown = b""
            os.write(ours, keys)
    os.close(ours)
    os.close(theirs)
