"""Each mistake in a description of objects gets a message that names the item and the fix."""

import pytest
from support import BUILD, run
from support.debugger import Gdb
from support.examples import EXAMPLES, messages, textbook

END = "\n};"
LIST_COUNT = ", VMG_COUNT(F(list, count))"
NUMBER = 'VMG_VALUE_KIND("number", VMG_FLOAT, 0, 0),'
CELLS = 'VMG_SLOTS("s", 0, {}, {}, VMG_GROWS_UP),'


def added(items):
    return (END, f"\n{items}{END}")


def problems(*edits, tagged=False):
    with Gdb(textbook("-w", edits=edits, tagged=tagged)) as gdb:
        document = gdb.json("vm info")
    return messages(document) + "".join(document["notes"])


@pytest.mark.parametrize(
    "edit, complaint",
    [
        (
            (LIST_COUNT, ""),
            'rows of kind of object "list" must be followed by VMG_COUNT or VMG_END',
        ),
        (("  VMG_WORD_VALUES", NUMBER + "VMG_WORD_VALUES"), '"nil" can never apply: put it before'),
        (("VMG_OBJECT_TAG(F(object, kind)),", ""), "add VMG_OBJECT_TAG"),
        (('"function", VMG_OBJECT,', '"function", VMG_OBJECT_OF("fn"),'), 'kind of object "fn"'),
        (("VMG_LET(CODE, F(closure, function)),", ""), "uses step 0 of your enum"),
        (("VMG_HOLDS(VMG_VALUE_AT, VMG_INLINE(entry, value)),", ""), "add VMG_HOLDS"),
        (("VMG_LINE_IS(F(run, line)),", ""), "must have one of VMG_LINE_IS and VMG_LINE_ADDS"),
        ((" VMG_WINDOW_TOP(V(vm.top)),", ""), "needs both VMG_WINDOW and VMG_WINDOW_TOP"),
        ((" VMG_RUNS(VMG_OBJECT, F(frame, closure)),", ""), "VMG_RUNS must say whose"),
        ((" VMG_COUNT(V(vm.frame_count)),", ""), "needs both VMG_FRAME_ARRAY and VMG_COUNT"),
        (added('VMG_OPCODE("X", 99, "z"),'), 'opcode "X" has no VMG_OPERAND for its letter "z"'),
        (("list, LIST", "list, TABLE"), '"table" has the same tag as "list"'),
        (("VMG_LINES(run,", "VMG_LINES(int,"), "has a part that lies outside a row"),
        (("(frame, V(vm.frames))", "(frame, F(machine, frames))"), "use VMG_ENGINE_FIELD or"),
        (
            ("VMG_HEAP(V(vm.objects))", "VMG_HEAP(F(machine, objects))"),
            "cannot start at a VMG_FIELD",
        ),
        (added("VMG_FOUND_ENGINES,"), "VMG_USED_WHEN must say what one is like"),
        (
            added(CELLS.format("VMG_VALUE", "VMG_THROUGH(F(frame, cells), table, entries)")),
            "VMG_ARRAY",
        ),
        (added('VMG_SLOT("v", VMG_VALUE, VMG_PLAIN, V(vm.frame_count)),'), "is not as wide as"),
    ],
)
def test_boxed_values(edit, complaint):
    assert complaint in problems(edit)


@pytest.mark.parametrize(
    "items, complaint",
    [
        (CELLS.format("VMG_VALUE", "VMG_WORD(3)"), 'slots "s" cannot step over structs'),
        ('VMG_SLOT("v", VMG_VALUE, VMG_PLAIN, F(frame, cells)),', "use VMG_VALUE_AT"),
    ],
)
def test_values_that_are_structs(items, complaint):
    assert complaint in problems(added(items), tagged=True)


def test_the_limit_of_operations():
    def step(count):
        return added("VMG_LET(1, VMG_NUMBER(0))," + "VMG_PLUS(VMG_NUMBER(1))," * (count - 1))

    assert problems(step(256)) == "" and "limit of 256 operations" in problems(step(257))


def compiling(compiler, standard, source):
    language = "c++" if "+" in standard else "c"
    options = ["-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    paths = ["-I", BUILD / "include", "-I", EXAMPLES / "textbook"]
    return run(compiler, *options, *paths, "-pedantic", "-", input=source, check=False).stderr


HEAD = """#include "vmglass_objects.h"
typedef struct wide { char bytes[256]; struct wide *next; int tag; } wide;
static vmg_item items[] = {VMG_TAGGED_VALUES(wide, next, tag), VMG_VALUE_IS("n", VMG_OBJECT, 1),
  VMG_OBJECT_KIND("w", wide, 1), VMG_ARRAY("", int, VMG_INLINE(wide, bytes)), VMG_NEXT_OP(A, ""),
  VMG_LET(63, VMG_FIELD(wide, next)), VMG_THEN(wide, next), VMG_SIGNED_BITS(1, 63), %s};
VMG_RUNTIME("x", items);
"""


@pytest.mark.parametrize("compiler, standard", [("gcc", "c11"), ("clang", "c11"), ("g++", "c++11")])
def test_what_the_compiler_finds(compiler, standard):
    assert compiling(compiler, standard, HEAD % "") == ""
    for items, complaint in [
        ("VMG_LET(64, VMG_NUMBER(0))", "step_is_not_0_to_63"),
        ("VMG_BITS(60, 5)", "bits_are_outside_64"),
        ("VMG_AT_INDEX(wide, VMG_NUMBER(0))", "element_is_over_255_bytes"),
        ("VMG_WORD_VALUES(wide)", "place_is_wider_than_8_bytes"),
        ('VMG_OPERAND("ab", VMG_AS_NUMBER, 0, VMG_THE_WORD)', "operand_is_not_one_letter"),
        ('VMG_VALUE_KIND("v", VMG_RAW, 1, 2)', "tag_bits_are_outside_mask"),
    ]:
        assert complaint in compiling(compiler, standard, HEAD % items)
