"""Loading decoders, what `bt` does without one, and a printer that is described wrongly."""

import shutil

import pytest
from commands.scripted import decoder, in_read, program
from support.cores import dump
from support.debugger import Gdb
from support.examples import stopped


@pytest.mark.parametrize("in_place", [True, False])
def test_a_rebuilt_decoder_replaces_the_old_one(tmp_path, in_place):
    library = tmp_path / "decoder.so"
    with stopped(program()) as gdb:
        for brand in ("first", "second", "third"):
            if not in_place:
                library.unlink(missing_ok=True)
            shutil.copy(decoder(f'-DBRAND="{brand}"'), library)
            assert gdb(f"vm decoder {library}") == "Loaded decoder script.\n"
            assert gdb("vm print item") == f"{brand} of 4\n"
        library.write_bytes(b"")
        assert str(library) in gdb(f"vm decoder {library}")
        assert gdb("vm print item") == "third of 4\n"


@pytest.mark.parametrize("size", ["0", "sizeof(&decoder)", "sizeof decoder - 1", "1 << 20"])
def test_a_decoder_of_an_impossible_size_is_refused(tmp_path, size):
    library = decoder(f"-DDECODER_SIZE={size}")
    with stopped(program()) as gdb:
        said = gdb(f"vm decoder {library}")
        assert "needs the decoder" in gdb("vm print item")
        result = dump("--decoder", library, gdb.core(tmp_path / "core"))
    assert result.returncode and not result.stdout
    for message in (said, result.stderr):
        assert '"script"' in message and ".size = sizeof(vmg_decoder)" in message


def test_dump_loads_a_decoder(tmp_path):
    with stopped(program()) as gdb:
        core = gdb.core(tmp_path / "core")
    assert "table of 4" not in dump("--locals", core).stdout
    result = dump("--locals", "--decoder", decoder(), core)
    assert result.returncode == 0 and "item = table of 4" in result.stdout


def test_a_decoder_of_the_first_release_is_shorter():
    with stopped(program()) as gdb:
        gdb(f"vm decoder {decoder('-DDECODER_SIZE=offsetof(vmg_decoder, locate)')}")
        assert gdb("vm print item") == "table of 4\n"


def test_a_backtrace_uses_the_decoder_in_the_target():
    commands = ("bt", "bt 2", "bt -2", "frame")
    with in_read() as gdb:
        gdb("set print address off", "set print frame-arguments presence", "up")
        expected = gdb(*commands)
    assert "[vm] read" in expected
    with stopped(program(), "", "set vm helpers target") as gdb:
        gdb("set print address off", "set print frame-arguments presence", "up")
        registers = gdb("info registers")
        assert gdb(*commands) == expected
        gdb('interpreter-exec mi "-enable-frame-filters"')
        for command in ("bt full", 'interpreter-exec mi "-stack-list-frames"'):
            assert "[vm] start" in gdb(command)
        assert gdb("info registers") == registers
        assert "exited normally" in gdb("delete", "continue")


def test_a_backtrace_says_when_it_lacks_the_vm_frames(tmp_path):
    with stopped(program()) as gdb:
        assert "vm decoder FILE" in gdb("bt 2")
        core = gdb.core(tmp_path / "core")
        gdb("set vm helpers target", "commands 1\nbt\nend")
        assert "are left out" in gdb("continue")
    with Gdb(program(), core) as gdb:
        assert "core file cannot run" in gdb("set vm helpers target", "bt")


def test_a_struct_that_is_described_as_a_word_is_shown_with_the_fix():
    with in_read() as gdb:
        printed = gdb("print not_a_word")
        assert 'VMG_PRINT_AS("pair"' in printed and "left = 1, right = 2}" in printed
        assert "VMG_VALUE_AT" in printed and "VMG_RECORD" in printed
        assert gdb("output held_by_c") == "table of 4"


def test_a_slot_is_known_by_its_name_in_the_source_too():
    with stopped(program(), "", f"vm decoder {decoder('-DSOURCE_NAMES')}") as gdb:
        slots = gdb.json("vm locals")["slots"]
        named = [(slot["name"], slot["variable"]) for slot in slots]
        assert named == [("item", "Settings"), ("step", None), ("wide", "step")]
        assert gdb("vm locals").startswith("item Settings = table of 4")
        assert "item Settings = table of 4   step = 6" in gdb("vm frame")
        assert gdb("vm print Settings.depth") == gdb("vm print item.depth") == "3\n"
        assert gdb("vm print step") == "0\n"
        assert gdb("complete vm print Set") == "vm print Settings\n"
        assert "Settings=table of 4" in gdb("bt").replace('"', "")
