"""Each chapter's listings are the files that it names, and its sessions are what GDB prints."""

import re
import shlex

import pytest
from support import BUILD, LAUNCHER, ROOT, run
from support.debugger import Gdb
from support.examples import EXAMPLES


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "build").symlink_to(BUILD)
    (tmp_path / "c_helpers").symlink_to(ROOT / "c_helpers")
    return tmp_path


def chapter(name):
    text = (ROOT / "docs" / name).read_text()
    return text, re.findall(r"```c\n(.*?)```", text, re.S), re.findall(r"^\$ (.*)", text, re.M)


def follow(text, commands, tree):
    """Types the shell's commands, of which the last starts GDB, and then GDB's."""
    for command in commands[:-1]:
        run("sh", "-c", command, cwd=tree)
    launcher, *arguments = shlex.split(commands[-1])
    assert (tree / launcher).resolve() == LAUNCHER.resolve()
    exchanges = re.findall(r"^\(gdb\) (.*)\n((?:(?!\(gdb\)|```).*\n)*)", text, re.M)
    with Gdb(*arguments, cwd=tree) as gdb:
        for command, expected in exchanges:
            printed = gdb(command)
            assert not expected or printed == expected
    assert sum(bool(expected) for _, expected in exchanges) >= 2


@pytest.mark.parametrize(
    "name, machine, most_lines",
    [("tutorial.md", "tutorial", 40), ("tutorial-bytecode.md", "textbook", 50)],
)
def test_a_description(name, machine, most_lines, tree):
    text, listings, commands = chapter(name)
    assert listings[-1] == (EXAMPLES / machine / "describe.c").read_text()
    assert listings[-1].count("\n") - listings[-1].count("/* heap */") <= most_lines
    follow(text, commands, tree)


def test_a_decoder_from_an_empty_file_to_a_core(tree):
    text, (addition, *parts), (copy, *commands, dump) = chapter("tutorial-decoder.md")
    run("sh", "-c", copy, cwd=tree)
    description = tree / "lisp/describe.c"
    replaced = re.search(r"replace `(.*?)`", text)[1]
    description.write_text(description.read_text().replace(replaced, addition))
    (tree / "sets.c").write_text("\n".join(parts))
    assert (tree / "sets.c").read_text() == (EXAMPLES / "textbook/decoder/sets.c").read_text()
    follow(text, commands, tree)
    assert 'owner = "first"' in run("sh", "-c", dump, cwd=tree).stdout
    with Gdb("lisp/lisp", "lisp.core", cwd=tree) as gdb:
        assert gdb("vm decoder ./sets.so", "vm print bank.days").endswith("#{1 15 28}\n")
