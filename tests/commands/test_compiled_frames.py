"""Fragments, stack maps and `vm set`, on the machine that executes such frames."""

import pytest
from support import run
from support.debugger import Gdb
from support.examples import example, messages, procedures, stopped, values

OUTER, MIDDLE, HELPER = 7, 6, 5


def tiered():
    return example("tiered")


def results(printed):
    return dict(line.split("=") for line in printed.splitlines() if line.count("=") == 1)


def test_frames_and_transitions():
    with stopped(tiered()) as gdb:
        assert [(f["kind"], f["procedure"], f["line"]) for f in gdb.json("vm bt")["frames"]] == [
            ("compiled", "Shape.inner", 41),
            ("transition", None, None),
            ("interpreted", "call_compiled", 3),
            ("interpreted", "leaf", 2),
            ("transition", None, None),
            ("inlined", "Shape.hélper", 31),
            ("compiled", "Shape.middle", 21),
            ("compiled", "Shape.outer", 11),
            ("transition", None, None),
            ("interpreted", "call_compiled", 3),
            ("interpreted", "main", 2),
        ]
        assert gdb.json("vm check")["problems"] == []


def test_variables_are_what_the_program_goes_on_to_print(tmp_path):
    expected = results(run(tiered()).stdout)
    with stopped(tiered()) as gdb:
        core = gdb.core(tmp_path / "core")
    with Gdb(tiered(), core) as gdb:
        slots = {s["name"]: s for f in gdb.json("vm bt -full")["frames"] for s in f["slots"]}
        assert "core file" in gdb("vm set last = 1")
    shared = expected.keys() & slots.keys()
    assert len(shared) == 9
    assert {name: slots[name]["value"] for name in shared} == {n: expected[n] for n in shared}
    assert (
        slots["this"]["receiver"] and slots["this"]["reference"] and not slots["count"]["reference"]
    )
    places = [slots[name]["place"] for name in ("last", "count", "spilled", "limit", "unused")]
    assert places == ["r3", "r3, saved", "sp+0", "constant", "dead"]


@pytest.mark.parametrize(
    "frame, name, value, printed_as",
    [
        (0, "last", "-5", "last"),
        (0, "r0", "77", "scratch"),
        (3, "v0", "99", "leaf.v0"),
        (HELPER, "index", "6", "index"),
        (MIDDLE, "big", "-1234567890123", "big"),
        (OUTER, "count", "2147483647", "count"),
        (OUTER, "total", "9876543210987", "total"),
        (OUTER, "ratio", "0.125", "ratio"),
        (OUTER, "spilled", "8", "spilled"),
    ],
)
def test_a_write_changes_that_result_and_no_other(frame, name, value, printed_as):
    with stopped(tiered()) as gdb:
        assert "(was " in gdb(f"vm frame {frame}", f"vm set {name} = {value}")
        assert results(gdb("continue")) == {**results(run(tiered()).stdout), printed_as: value}


def test_a_replaced_return_address_is_written_in_the_side_stack():
    with stopped(tiered()) as gdb:
        gdb(f"vm frame {MIDDLE}", "vm set return = &outer[11]")
        assert gdb.json("vm check")["problems"] == []
        after = results(gdb("continue"))
    assert "spilled" in after and "count" not in after


def test_refusals_give_the_reason_and_change_nothing():
    refusals = {
        "limit = 1": "constant",
        "unused = 1": "dead",
        "count = 2147483648": "does not fit",
        "total = 18446744073709551615": "does not fit",
        "count = 1.5": "needs an integer",
        "ratio = pi": "needs a number",
        "return = 64": "not a label",
        "nobody = 1": "no slot or register",
        "count": "Usage",
    }
    with stopped(tiered()) as gdb:
        gdb(f"vm frame {OUTER}")
        for assignment, reason in refusals.items():
            assert reason in gdb(f"vm set {assignment}")
        assert results(gdb("continue")) == results(run(tiered()).stdout)


def test_values_that_cannot_be_built_take_a_raw_word():
    with stopped(example("twostack"), "deep 3") as gdb:
        gdb("vm up")
        assert "-raw" in gdb("vm set v0 = [1,2]")
        assert "does not fit" in gdb(f"vm set v0 = {1 << 62}")
        gdb("vm set v0 = 100", "vm up", "vm set -raw v0 = 4 * 1000")
        assert "deep/2(3) = 1103" in gdb("continue")


def test_native_and_vm_frames_interleave():
    order = "checkpoint Shape.inner run_compiled call_compiled leaf interpret Shape.hélper".split()
    order += "Shape.middle Shape.outer run_compiled call_compiled main interpret main".split()
    with stopped(example("tiered", "-O0")) as gdb:
        assert [n for n in procedures(gdb, "vm bt -mixed") if n and n != "execute"] == order
        plain = gdb("bt")
        position = 0
        for name in order:
            position = plain.index(f"{name} (", position) + 1
        assert "[vm] Shape.outer (this=&the_object, count=30) at shapes.src:11" in plain
        assert "ratio = 2.5" in gdb("bt full")
        assert 'func="[vm] Shape.middle"' in gdb(
            'interpreter-exec mi "-enable-frame-filters" "-stack-list-frames"'
        )
        assert "[vm]" not in gdb("bt -no-filters") + gdb("set vm frame-filter off", "bt")


def test_source_lines(tmp_path):
    (tmp_path / "script.src").write_text("one\n  two \x1b[31m\nthree\n")
    with stopped(tiered()) as gdb:
        assert "two" not in gdb("vm frame 3")
        assert "2  two \\x1b[31m\n" in gdb(f"directory {tmp_path}", "vm frame 3")
        assert "two" not in gdb("set vm source off", "vm bt")


@pytest.mark.parametrize(
    "damage, complaint, frames",
    [
        ("side_stack_depth = 0", "side stack has no entry", 7),
        ("side_stack_depth = 2", "side stack has 2 entries, but 1", 11),
        ("side_stack[0].real = 64", "lies in no method", 7),
        ("side_stack[0].real++", "has no stack map", 11),
        ("*(long *) &methods[1].frame_size = 3", "impossible frame size", 5),
        ("*(long *) &methods[1].frame_size = 8000", "outside zone stack", 5),
        ("*(long *) &methods[1].saved_offset = 79", "outside its frame", 6),
        ("*(void **) &helper_scope.inlined_into = &helper_scope", "inlined calls", 262),
        ("*(long *) &outer_variables[4].home.at = 999", "variable outside its frame", 11),
        ("newest->older->older = newest", "fragments loops", 4),
    ],
)
def test_check_finds_damage_and_bt_keeps_what_is_sound(damage, complaint, frames):
    with stopped(tiered()) as gdb:
        gdb(f"set var {damage}")
        assert complaint in messages(gdb.json("vm check"))
        assert len(procedures(gdb)) == frames
        assert values(gdb.json("vm locals"))["last"] == "33"
