"""The headers, and the mistakes that a descriptor's author can make."""

import re

import pytest
from support import BUILD, run
from support.debugger import Gdb
from support.examples import EXAMPLES, compiled, messages

COMPILERS = [
    ("gcc", "c11"),
    ("clang", "c11"),
    ("g++", "c++11"),
    ("clang++", "c++11"),
    ("g++", "c++20"),
]
DESCRIBE = EXAMPLES / "tutorial" / "describe.c"
PRELUDE = """
#include "vmglass_compiled.h"
#include "vmglass_decoder.h"
#include "vmglass_hooks.h"
struct frame { struct frame *link; char wide[9]; } stack[4], *fp;
int main(void) { return 0; }
"""
SOUND = """
VMG_ARRAY_ZONE("stack", stack), VMG_REGISTER("fp", VMG_POINTER, VMG_TOP, VMG_VARIABLE(fp)),
VMG_STACK("calls", VMG_CALLS, "fp"), VMG_FRAME_WORDS("frame", "stack", 0, 2),
"""
HOOKS = """
VMG_DEFINE_HOOKS("x", VMG_ALL_EVENTS, "cell");
void hooks(uint64_t *counter, int n) {
    uint64_t started = VMG_HOOK_CLOCK();
    VMG_HOOK_CALL(fp, 0); VMG_HOOK_CHOICE(fp, fp, n, VMG_CHOICE_TEMP); VMG_HOOK_LOG("%d", n);
    VMG_HOOK_TIMED_ALLOCATION(0, 8, fp, started); VMG_HOOK_EDGE(counter);
}
"""


def describing(folder, items, more=""):
    source = folder / "described.c"
    described = f'static vmg_item items[] = {{{SOUND}{items}}};\nVMG_RUNTIME("x", items);\n'
    source.write_text(PRELUDE + described + more)
    return source


def compile_strictly(compiler, standard, source, *options):
    language = ["-x", "c++" if "+" in standard else "c", f"-std={standard}"]
    warnings = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-O2"]
    output = ["-c", source, "-o", source.with_suffix(".o")]
    return run(
        compiler, *language, *warnings, "-I", BUILD / "include", *options, *output, check=False
    )


@pytest.mark.parametrize("hooks", ["-DVMG_HOOKS", "-UVMG_HOOKS"])
@pytest.mark.parametrize("compiler, standard", COMPILERS)
def test_the_headers_compile_without_warnings(tmp_path, compiler, standard, hooks):
    source = describing(tmp_path, 'VMG_TAG_INTEGER("i", 1, 1, 1)', HOOKS)
    assert compile_strictly(compiler, standard, source, hooks).stderr == ""


@pytest.mark.parametrize("compiler, standard", COMPILERS)
def test_a_descriptor_is_a_little_data_and_no_code(tmp_path, compiler, standard):
    source = tmp_path / "describe.c"
    source.write_text(DESCRIBE.read_text())
    assert compile_strictly(compiler, standard, source, "-I", DESCRIBE.parent).stderr == ""
    sizes = dict(
        re.findall(r"^(\S+) +(\d+)", run("size", "-A", tmp_path / "describe.o").stdout, re.M)
    )
    assert int(sizes["Total"]) <= 4096 and not any(
        int(n) for k, n in sizes.items() if "text" in k or "init" in k
    )


@pytest.mark.parametrize("compiler, standard", COMPILERS[:3])
@pytest.mark.parametrize(
    "item, complaint",
    [
        ('VMG_TAG_INTEGER("i", 1, 2, 1)', "tag_bits_are_outside_mask"),
        ('VMG_SLOT("s", VMG_RAW, VMG_PLAIN, VMG_FIELD(struct frame, wide))', "wider_than_8_bytes"),
        ('VMG_SLOT("s", VMG_RAW, VMG_PLAIN, VMG_FIELD(struct frame, absent))', "absent"),
        ('VMG_FRAME_WORDS("f", "", 0, 0)', "frame_is_empty"),
        (f'VMG_ZONE("{"z" * 40}", 0)', "name_is_too_long"),
    ],
)
def test_mistakes_that_the_compiler_finds(tmp_path, compiler, standard, item, complaint):
    assert complaint in compile_strictly(compiler, standard, describing(tmp_path, item)).stderr


@pytest.mark.parametrize(
    "items, complaint",
    [
        (
            'VMG_SLOT("s", VMG_RAW, VMG_PLAIN, VMG_WORD(2))',
            'slot "s" lies outside its frame "frame"',
        ),
        (
            'VMG_SLOT("s", VMG_RAW, VMG_PLAIN, VMG_WORD(-1))',
            'slot "s" lies outside its frame "frame"',
        ),
        ('VMG_FRAME_WORDS("f", "heap", 0, 1)', 'frame "f" names the unknown zone "heap"'),
        ('VMG_TAG_INTEGER("i", 1, 1, 1), VMG_TAG_PAIR("p", 7, 3)', 'tag "i" overlaps tag "p"'),
        ('VMG_STACK("more", VMG_OTHER, "sp")', 'stack "more" names the unknown register "sp"'),
        ('VMG_ZONE("heap", 0)', 'zone "heap" needs a start'),
        ('VMG_RESTORES("fp", "old")', 'frame "frame" names the unknown slot "old"'),
        ('VMG_SLOTS("v", 0, VMG_RAW, VMG_WORD(2), VMG_GROWS_UP)', 'frame "frame" needs a VMG_LINK'),
    ],
)
def test_mistakes_that_gdb_reports_by_name(tmp_path, items, complaint):
    with Gdb(compiled(describing(tmp_path, items), library=None)) as gdb:
        assert complaint in messages(gdb.json("vm info"))
        assert complaint in gdb("start", "vm bt")


@pytest.mark.parametrize("runtime", ["gprolog", "cpython/3.11", "ocaml"])
def test_an_adapters_descriptor_is_at_most_4_kb(runtime):
    listed = run("size", "-A", BUILD / "obj/target/runtimes" / runtime / "descriptor.o").stdout
    data = re.findall(r"^(?:vmglass|\.data|\.rodata|\.bss)\S* +(\d+)", listed, re.M)
    assert 1000 < sum(map(int, data)) <= 4096
