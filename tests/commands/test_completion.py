"""Tab completion of paths."""

import os
import pty
import select
import subprocess

from commands.scripted import decoder, in_read, program
from support import SCRIPT
from support.debugger import GDB
from support.examples import stopped, twostack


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
