"""Damaged processes and cores give what is readable, and a line that names the cause."""

import json
import shutil
import struct
from contextlib import contextmanager

import pytest
from support.debugger import Gdb
from support.examples import example, messages, procedures, stopped, twostack

NOW = "this_engine->now"
OLDER = "this_engine->context->nondet->older"
EVERYTHING = [
    f"vm {name}" for name in "info zones regs choices check engines trace profile".split()
]
EVERYTHING += ["vm bt -full -mixed", "vm where 64", "vm graph", "bt"]
WALKING_BOTH = {"vm check", "vm where 64", "vm graph"}
CHOICES = {*WALKING_BOTH, "vm choices"}
CALLS = {*WALKING_BOTH, "vm bt -full -mixed", "bt"}
ZONES = {*CHOICES, *CALLS, "vm zones", "vm regs", "vm engines"}


def saying(gdb, words):
    return {command for command in EVERYTHING if words in gdb(command)}


@pytest.mark.parametrize(
    "damage, telling, kept, complaint",
    [
        (f"{NOW}.maxfr[0] = (long) {NOW}.maxfr", CHOICES, 1, "loops back to a newer part"),
        (f"{NOW}.maxfr[0] = 4096", CHOICES, 1, "is 0x1000, which is outside zone nondet"),
        (f"{NOW}.maxfr[0] -= 3", CHOICES, 1, "misaligned"),
        (f"{NOW}.maxfr = 4096", CHOICES, 0, "the frame pointer is 0x1000"),
        (f"{NOW}.curfr[-3] = 4096", CALLS, 1, "frame fits code at <unknown label 0x1000>"),
        (f"{NOW}.curfr[-4] = (long) {NOW}.curfr", CALLS, 1, "loops back"),
        ("procedures[2].slots = 1000000000", CALLS, 0, "does not fit"),
        ("procedure_count = 1000000000", CALLS | CHOICES | {"vm regs"}, 0, "the limit is"),
        (f"{OLDER} = this_engine->context->nondet", ZONES, 6, "zone nondet loops"),
        (f"{OLDER} = 64", ZONES, 6, "cannot read the list of segments"),
    ],
)
def test_scribbled_stacks(damage, telling, kept, complaint):
    command, key = ("vm choices", "choices") if telling == CHOICES else ("vm bt", "frames")
    with stopped(twostack(), "-s 1000 queens 4") as gdb:
        healthy = {each: gdb(each) for each in EVERYTHING}
        whole = gdb.json(command)[key]
        gdb(f"set var {damage}")
        found = gdb.json(command)
        assert addresses(found[key]) == addresses(whole[:kept]) and complaint in messages(found)
        assert saying(gdb, complaint) == telling
        for untouched in {"vm info", "vm choices", "vm bt -full -mixed"} - telling:
            assert gdb(untouched) == healthy[untouched]


def addresses(frames):
    return [frame["address"] for frame in frames]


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
        assert saying(gdb, complaint) == set(EVERYTHING)
        assert ("pc    = place/4" in gdb("vm regs")) == damage.startswith("items")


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
        assert "not registered" in gdb("starti deep 3", "vm bt")
        assert "has no engine" in gdb("tbreak main", "continue", "vm bt")
        gdb("tbreak start", "continue")
        # A frame of deep/2 is two words. The first counts once the pc is in its code.
        is_in_deep = f"(unsigned long) {NOW}.pc - (long) deep < sizeof deep"
        pushed = f"({NOW}.sp - this_engine->context->det->words) / 2"
        depths = []
        for _ in range(250):
            depth = int(gdb(f"output {is_in_deep} ? {pushed} : 0"))
            found = gdb.json("vm bt")
            assert found["problems"] == []
            assert [frame["procedure"] for frame in found["frames"]] == ["deep/2"] * depth
            depths.append(depth)
            gdb("nexti" if "call" in gdb("x/i $pc") and "plt" in gdb("x/i $pc") else "stepi")
        assert set(depths) == {0, 1, 2}
        assert "not running" in gdb("continue", "vm bt")


def program_headers(data):
    offset, size, count = struct.unpack_from("<32xQ14xHH", data)
    return [list(struct.unpack_from("<IIQQQQQQ", data, offset + i * size)) for i in range(count)]


def with_notes_first(data):
    """GDB writes a core's notes last, and the kernel first, where a cut leaves them."""
    headers, body = program_headers(data), b""
    for header in headers:
        contents = data[header[2] : header[2] + header[5]]
        header[2] = 64 + len(headers) * 56 + len(body)
        body += contents
    start = data[:32] + struct.pack("<QQ", 64, 0) + data[48:58] + bytes(6)
    return start + b"".join(struct.pack("<IIQQQQQQ", *h) for h in headers) + body


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    with stopped(twostack(), "queens 4", env={"VMGLASS": "trace"}) as gdb:
        data = gdb.core(tmp_path_factory.mktemp("core") / "core").read_bytes()
        places = {
            "registry": gdb.json("vm info")["runtimes"][0]["address"],
            "engines": gdb("output/x (long) engines"),
            "stack": gdb(f"output/x (long) &{NOW}.curfr[-4]"),
            "brk": gdb("output/x (long) sbrk(0) - 1"),
        }
        return data, {name: int(at, 16) for name, at in places.items()}, gdb.json("vm bt")["frames"]


@contextmanager
def cut(data, size, folder):
    (folder / "cut").write_bytes(data[:size])
    with Gdb(twostack(), folder / "cut") as gdb:
        yield gdb


def test_a_core_that_has_lost_its_notes_is_no_core_to_gdb(core, tmp_path):
    data = core[0]
    for damaged, size in ((data, 10), (data, len(data) // 2), (with_notes_first(data), 3000)):
        with cut(damaged, size, tmp_path) as gdb:
            assert saying(gdb, "not running") == set(EVERYTHING) - {"vm info", "bt"}


@pytest.mark.parametrize(
    "place, lost",
    [
        ("registry", "cannot read the registry"),
        ("engines", "cannot read the table of engines"),
        ("stack", "cannot read"),
        ("brk", None),
    ],
)
def test_a_core_that_is_cut_gives_what_lies_before_the_cut(core, place, lost, tmp_path):
    data, address, frames = with_notes_first(core[0]), core[1][place], core[2]
    (size,) = [h[2] + address - h[3] for h in program_headers(data) if 0 <= address - h[3] < h[5]]
    complaint = f"the core is cut off after {size} of its {len(data)} bytes"
    with cut(data, size, tmp_path) as gdb:
        assert saying(gdb, complaint) >= set(EVERYTHING) - {"bt"}
        printed = gdb("vm bt -json")
    found = json.loads(printed) if printed.startswith("{") else {"frames": []}
    if lost:
        assert lost in printed and found["frames"] == []
    else:
        assert (found["frames"], messages(found)) == (frames, complaint)


@pytest.mark.parametrize("fault", ["is missing", "is not the one"])
def test_a_core_without_its_executable(tmp_path, fault):
    program = shutil.copy(twostack(), tmp_path / "program")
    with stopped(program, "queens 4") as gdb:
        core, offsets = gdb.core(tmp_path / "core"), [
            f["offset"] for f in gdb.json("vm bt")["frames"]
        ]
    shutil.copy(example("tiered"), program)
    with Gdb(*([program, core] if "not" in fault else ["-c", core])) as gdb:
        assert saying(gdb, f"the executable {fault}") == set(EVERYTHING)
        assert gdb.json("vm info")["runtimes"][0]["name"] == "twostack"
        assert gdb("vm print r2").startswith("[3,1,4,2]\nProblem: the executable")
        frames = gdb.json("vm bt")["frames"]
        assert [(f["offset"], f["procedure"]) for f in frames] == [
            (offset, None) for offset in offsets
        ]
