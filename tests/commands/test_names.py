"""A name of the language is never silently taken for a C symbol."""

from commands.scripted import decoder, in_read, program
from support.debugger import Gdb
from support.examples import example, procedures, stopped


def test_print_prefers_the_language_and_says_when_it_used_c():
    with in_read() as gdb:
        assert gdb("vm print total", "vm print opterr", "vm print config.depth") == "1\n9\n3\n"
        assert gdb("vm print -c total") == "277\n"
        assert "has no .missing" in gdb("vm print config.missing")
        for text in ("only_in_c", "total + 2", "2 + total", "(long) step"):
            assert "C expression" in gdb.json(f"vm print {text}")["notes"][0], text
        for text in ("7", "newest->item", '$vm_slot("item")'):
            assert gdb.json(f"vm print {text}")["notes"] == [], text
        assert gdb('output $vm_value("total")') == '"1"'
        assert "There is no" in gdb('output $vm_value("only_in_c")')


def test_a_variable_of_another_frame_is_not_silently_a_function_of_libc():
    with stopped(example("tiered")) as gdb:
        assert "C expression" in gdb("vm print index")
        assert "Note" not in gdb("vm print side_stack_depth")


def test_where_takes_the_languages_value_or_its_place():
    with in_read() as gdb:
        config = gdb.json("vm print config")["word"]
        assert gdb.json("vm where config.self")["address"] == config
        assert gdb.json("vm where &step")["slot"] == "step"
        assert gdb.json("vm where -c &step")["slot"] is None
        assert gdb.json("vm where fp")["frames"][0]["procedure"] == "read"
        assert gdb.json("vm where newest->caller")["notes"] == []
        assert "C expression" in gdb.json("vm where &only_in_c")["notes"][0]
        assert "Note: " in gdb("vm where &step + 1")


def test_set_does_not_write_cs_value_for_the_languages():
    with in_read() as gdb:
        assert "-raw" in gdb("vm set step = total") and gdb("vm print step") == "6\n"
        assert "C expression" in gdb("vm set -raw step = total")
        assert gdb("vm print step") == "555\n"
        assert gdb('vm set -raw config["a=b"] = 41') == 'config["a=b"] = 20 (was 5)\n'
        assert "There is no" in gdb("vm set only_in_c = 1")


def test_a_watch_on_a_global_or_a_path_outlasts_the_frame():
    with in_read() as gdb:
        gdb("delete", "vm watch total", "vm watch item.depth")
        assert "total changed.\nOld value = 1\nNew value = 2\n" in gdb("continue")
        assert "item.depth changed.\nOld value = 3\nNew value = 30\n" in gdb("continue")
    with in_read() as gdb:
        assert "C expression" in gdb("vm watch only_in_c")
        assert "Old value = 277\n" in gdb("delete", "vm watch -c total", "continue")


def test_a_watch_covers_both_halves_of_a_wide_slot():
    with in_read() as gdb:
        assert "Hardware watchpoint" in gdb("delete", "vm watch wide")
        assert f"Old value = 0\nNew value = {1 << 32}\n" in gdb("continue")
        assert f"New value = {(1 << 32) + 2}\n" in gdb("continue")


def test_break_stops_at_the_languages_function():
    with Gdb(program("-DVMG_HOOKS")) as gdb:
        gdb(f"vm decoder {decoder()}", "break main", "run")
        assert "stops at call of read" in gdb("vm break read")
        gdb("continue")
        assert procedures(gdb) == ["read", "start"]


def test_break_without_hooks_does_not_stop_in_c_instead():
    with in_read() as gdb:
        said = gdb("vm break read")
        assert "hooks" in said and "`break read`" in said
        assert "No `vm break`" in gdb("vm break")
