"""Damaged processes and cores give what is readable, and a line that names the cause."""

import json
import shutil
import struct

import pytest
from support.debugger import Gdb
from support.examples import example, messages, procedures, stopped, twostack

NOW = "this_engine->now"
EVERYTHING = [
    f"vm {name}" for name in "info zones regs choices check engines trace profile".split()
]
EVERYTHING += ["vm bt -full -mixed", "vm where 64", "vm graph", "bt"]


@pytest.mark.parametrize(
    "damage, listing, kept, complaint",
    [
        (f"{NOW}.maxfr[0] = (long) {NOW}.maxfr", "choices", 1, "loops back to a newer part"),
        (f"{NOW}.maxfr[0] = 4096", "choices", 1, "is 0x1000, which is outside zone nondet"),
        (f"{NOW}.maxfr[0] -= 3", "choices", 1, "misaligned"),
        (f"{NOW}.maxfr = 4096", "choices", 0, "the frame pointer is 0x1000"),
        (
            f"{NOW}.curfr[-3] = 4096",
            "frames",
            1,
            "no kind of frame fits code at <unknown label 0x1000>",
        ),
        (f"{NOW}.curfr[-4] = (long) {NOW}.curfr", "frames", 1, "loops back"),
        ("procedures[2].slots = 1000000000", "frames", 0, "does not fit"),
        ("procedure_count = 1000000000", "frames", 0, "the limit is"),
        (
            "this_engine->context->nondet->older = this_engine->context->nondet",
            "frames",
            6,
            "loops",
        ),
        (
            "this_engine->context->nondet->older = 64",
            "frames",
            6,
            "cannot read the list of segments",
        ),
    ],
)
def test_scribbled_stacks(damage, listing, kept, complaint):
    with stopped(twostack(), "-s 1000 queens 4") as gdb:
        gdb(f"set var {damage}")
        found = gdb.json("vm choices" if listing == "choices" else "vm bt")
        assert len(found[listing]) == kept and complaint in messages(found)
        assert gdb.json("vm check")["problems"]
        gdb(*EVERYTHING)


def test_an_overflowed_zone_is_full_and_a_wild_top_says_nothing():
    with stopped(twostack(), "queens 4") as gdb:
        gdb(f"set var {NOW}.hp = this_engine->context->heap + 65536 + 3")
        assert "100%" in gdb("vm zones").splitlines()[-1] and "; overflowed" in gdb("vm zones")
        gdb(f"set var {NOW}.hp = 8")
        assert gdb.json("vm zones")["zones"][-1]["used"] is None


def test_check_judges_saved_registers_and_labels():
    with stopped(twostack(), "-s 1000 queens 4") as gdb:
        gdb(f"set var ((value *) {NOW}.maxfr[0])[-1] = 77", f"set var {NOW}.hp = 8")
        found = messages(gdb.json("vm check"))
        assert (
            "slot redoip of the ordinary at nondet+" in found
            and "0x4d, which is not a label" in found
        )
        assert "register hp is 0x8, which is outside zone heap" in found


@pytest.mark.parametrize(
    "damage, complaint",
    [
        ("*(short *) ((char *) record + 10) = 9", "format version 9"),
        ("record->count = 100000", "the limit is 512"),
        ("record->payload = 64", "damaged or unreadable"),
        ("record->self = 0", "not registered"),
        ("items[50].kind = 200", "damaged from item 50 on"),
        ("record->magic[1] = 0", "No described runtime"),
    ],
)
def test_scribbled_descriptors(damage, complaint):
    with stopped(twostack(), "queens 4") as gdb:
        address = gdb.json("vm info")["runtimes"][0]["address"]
        gdb(f"set var {damage.replace('record', f'((vmg_record *) {address})')}")
        assert complaint in gdb("vm info") and complaint in gdb("vm regs")
        assert ("pc    = place/4" in gdb("vm regs")) == damage.startswith("items")
        gdb(*EVERYTHING)


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_hostile_names_stay_text(locale):
    with stopped(twostack(), "deep 1", env={"LC_ALL": locale}) as gdb:
        heap = gdb("output/x (long) this_engine->context->heap")
        name = b'\x1b]0;x\x07"\n\xff\xc2\x9b\xe2\x80\xae\xc3\xa9'
        gdb(f"python gdb.selected_inferior().write_memory({heap}, {name!r} + bytes(1))")
        gdb(f"set var procedures[7].name = {heap}")
        printed = gdb(*EVERYTHING, "print procedures[7]", "print $vm_procedure()")
        assert not set(printed) & set("\x1b\x07\x9b\u202e")
        assert '\\x1b]0;x\\x07"\\n\\xff\\u009b\\u202e' in gdb("vm bt")
        assert gdb("vm bt -json").isascii()
        assert procedures(gdb)[0] == '\x1b]0;x\x07"\n\\xff\x9b\u202eé'
        gdb(f"python gdb.selected_inferior().write_memory({heap}, b'x' * 500000)")
        assert procedures(gdb)[0] == "x" * 252 + "..." and len(gdb("print procedures[7]")) < 400
        gdb("set var procedures[7].name = 64")
        assert "cannot read a name" in messages(gdb.json("vm bt"))


def test_cyclic_and_deep_values_end():
    with stopped(
        twostack(), "queens 4", "set print elements unlimited", "set print max-depth unlimited"
    ) as gdb:
        cell = f"((value *) ({NOW}.r[2] - 1))"
        gdb(f"set var {cell}[1] = {NOW}.r[2]")
        assert gdb("vm print r2").endswith("3,3,...]\n")
        gdb(f"set var {cell}[0] = {NOW}.r[2]")
        assert gdb("vm print r2").startswith("[" * 64)
        assert gdb("vm print 65").startswith("[<unreadable 0x40>]\nProblem: cannot read")
        assert gdb("vm print 3") == "<bad tag 0x3>\n"


def test_before_registration_mid_push_and_after_exit():
    with Gdb(twostack()) as gdb:
        assert "has no engine" in gdb("starti deep 3", "vm bt") or "not registered" in gdb("vm bt")
        assert "has no engine" in gdb("tbreak main", "continue", "vm bt")
        gdb("tbreak start", "continue")
        for _ in range(250):
            found = gdb.json("vm bt")
            assert found["problems"] or {f["procedure"] for f in found["frames"]} <= {"deep/2"}
            gdb("nexti" if "call" in gdb("x/i $pc") and "plt" in gdb("x/i $pc") else "stepi")
        assert "not running" in gdb("continue", "vm bt")


def kernel_style_core(gdb_core, path):
    """GDB writes a core's notes last, and the kernel first, where a cut leaves them."""
    data = gdb_core.read_bytes()
    offset, size, count = struct.unpack_from("<32xQ14xHH", data)
    headers = [list(struct.unpack_from("<IIQQQQQQ", data, offset + i * size)) for i in range(count)]
    body = b""
    for header in headers:
        contents = data[header[2] : header[2] + header[5]]
        header[2] = 64 + count * size + len(body)
        body += contents
    start = data[:32] + struct.pack("<QQ", 64, 0) + data[48:58] + bytes(6)
    path.write_bytes(start + b"".join(struct.pack("<IIQQQQQQ", *h) for h in headers) + body)
    return path


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    with stopped(twostack(), "queens 4", env={"VMGLASS": "trace"}) as gdb:
        return gdb.core(tmp_path_factory.mktemp("core") / "core"), procedures(gdb)


@pytest.mark.parametrize("notes_first", [False, True])
def test_cores_cut_at_any_point(core, tmp_path, notes_first):
    whole, frames = core
    data = (kernel_style_core(whole, tmp_path / "kernel") if notes_first else whole).read_bytes()
    readable = 0
    for size in (
        10,
        100,
        3000,
        9000,
        20000,
        40000,
        100000,
        *range(200000, len(data) - 5000, len(data) // 6),
    ):
        (tmp_path / "cut").write_bytes(data[:size])
        with Gdb(twostack(), tmp_path / "cut") as gdb:
            gdb(*EVERYTHING)
            printed = gdb("vm bt -json")
            assert "cut off" in printed or "not running" in printed
            found = json.loads(printed)["frames"] if printed.startswith("{") else []
            assert all(f["procedure"] in (name, None) for f, name in zip(found, frames))
            readable += len(found) == len(frames)
    assert readable or not notes_first


@pytest.mark.parametrize("fault", ["is missing", "is not the one"])
def test_a_core_without_its_executable(tmp_path, fault):
    program = shutil.copy(twostack(), tmp_path / "program")
    with stopped(program, "queens 4") as gdb:
        core, offsets = gdb.core(tmp_path / "core"), [
            f["offset"] for f in gdb.json("vm bt")["frames"]
        ]
    shutil.copy(example("tiered"), program)
    with Gdb(*([program, core] if "not" in fault else ["-c", core])) as gdb:
        assert f"the executable {fault}" in gdb("vm info") and "twostack" in gdb("vm info")
        assert gdb("vm print r2").startswith("[3,1,4,2]\nProblem: the executable")
        frames = gdb.json("vm bt")["frames"]
        assert [(f["offset"], f["procedure"]) for f in frames] == [
            (offset, None) for offset in offsets
        ]
        gdb(*EVERYTHING)
