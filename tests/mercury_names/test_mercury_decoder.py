"""What the Mercury decoder does with no Mercury: names, frame shapes, the scan and refusals."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from support import BUILD, ROOT, flags, run
from support.debugger import Gdb

SOURCE = Path(__file__).parent / "programs" / "machine.c"
SHIPPED = BUILD / "lib" / "vmglass" / "runtimes" / "mercury"


@contextmanager
def machine(directory, grade, features):
    words = [word for word in flags("mercury") if not word.endswith("descriptor.c")]
    defines = (f'-DGRADE="{grade}"', f"-DFEATURES={features}")
    run("gcc", "-g", f"-I{SHIPPED}", *defines, SOURCE, *words, "-o", directory / "machine")
    with Gdb(directory / "machine") as gdb:
        gdb("break stop_here", "run")
        yield gdb


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with machine(tmp_path_factory.mktemp("none"), "none", "MERCURY_HAS_STACKS") as session:
        yield session


@pytest.fixture(scope="module")
def asm_fast(tmp_path_factory):
    features = "MERCURY_HAS_STACKS|MERCURY_HAS_ASM_LABELS"
    with machine(tmp_path_factory.mktemp("asm"), "asm_fast", features) as session:
        yield session


def address_of(gdb, symbol):
    return int(gdb(f"output/x (long)&{symbol}"), 16)


def name_at(gdb, address):
    (label,) = gdb.json(f"vm label {address:#x}")["labels"]
    return label["name"]


NAMES = {
    "mercury__main_2_0": "main/2-0",
    "mercury__list__append_3_1": "list.append/3-1",
    "mercury__list__append_3_1_i12": "list.append/3-1_i12",
    "mercury__table__next_2_0_iFromTable": "table.next/2-0_iFromTable",
    "mercury__fn__list__length_1_0": "list.length/1-0",
    "mercury__parse_tree__prog_io__read_2_items_4_0": "parse_tree.prog_io.read_2_items/4-0",
    "mercury__queens__IntroducedFrom__pred__solve__41__1_2_0": (
        "queens.IntroducedFrom__pred__solve__41__1/2-0"
    ),
    "mercury__queens__map__ho3_3_0": "queens.map__ho3/3-0",
    "mercury__queens__hold__ua0_2_0": "queens.hold__ua0/2-0",
    "mercury__queens__ho1_1_0": "queens.ho1/1-0",
    "mercury__queens___hidden_0_0": "queens._hidden/0-0",
    "mercury__fn__f_105_110_116_95_95_43_2_0": "int.+/2-0",
    "mercury__f_109_95_95_955_1_0": "m.\N{GREEK SMALL LETTER LAMDA}/1-0",
    "mercury__f__util__go_1_0": "f_util.go/1-0",
    "mercury____Unify___tree234__tree234_2_0": "__Unify__ for tree234.tree234/2-0",
    "mercury____Compare___a__b__t_0_0_i7": "__Compare__ for a.b.t/0-0_i7",
    "mercury__f_cut_0_0": "!/0-0",
    "mercury____Unify___m__f_43_43_2_0": "__Unify__ for m.++/2-0",
    "mercury____Unify___m__f_plus_2_0": "__Unify__ for m.+/2-0",
    "mercury__m__loop_inv__pred__sum__12__1_0_3_0": "m.loop_inv__pred__sum__12__1_0/3-0",
    "mercury__fn__m__ClassMethod_for_m__shape____m__box__arity0______m__area_1_1_0": (
        "m.ClassMethod_for_m__shape____m__box__arity0______m__area_1/1-0"
    ),
    # These only look like procedures.
    "mercury__do_call_closure_0": "mercury__do_call_closure_0",
    "mercury__m__p_99999999999_0": "mercury__m__p_99999999999_0",
    "not_mercury_1_0": "not_mercury_1_0",
    "do_fail": "MR_do_fail",
}


@pytest.mark.parametrize("symbol", NAMES)
def test_a_symbol_is_demangled(gdb, symbol):
    assert name_at(gdb, address_of(gdb, symbol)) == NAMES[symbol]


def test_the_start_of_a_long_specialised_name_is_decoded(gdb):
    address = int(gdb("output/x (long) specialised_address"), 16)
    assert name_at(gdb, address) == "m.T[" + "a" * 75 + "..."


def test_an_address_within_a_label_has_an_offset(gdb):
    address = address_of(gdb, "mercury__list__append_3_1_i12")
    assert name_at(gdb, address + 4) == "list.append/3-1_i12+4"


@pytest.mark.parametrize("symbol", ["mercury__list__append_3_1", "mercury__list__append_3_1_i12"])
def test_a_label_is_found_by_name(gdb, symbol):
    labels = gdb.json(f"vm label {NAMES[symbol]}")["labels"]
    assert [int(label["address"], 16) for label in labels] == [address_of(gdb, symbol)]


@pytest.mark.parametrize(
    "module, offset, name",
    [
        ("lone_module", 16, "m.lone/1-0"),
        ("lone_module", 40, "m.lone/1-0+24"),
        ("lone_module", 8, "m.lone/1-0+(-8)"),
        ("shared_module", 20, "m.first/1-0+4 (guess)"),
        ("shared_module", 32, "m.second/1-0"),
        ("shared_module", 36, "m.second/1-0+4 (guess)"),
        ("exported", 4, "exported+4"),
        ("exported", 32, "m.orphan/1-0"),
    ],
)
def test_code_belongs_for_certain_only_to_a_modules_lone_entry(asm_fast, module, offset, name):
    assert name_at(asm_fast, address_of(asm_fast, module) + offset) == name


def test_frames_are_told_apart_by_size(gdb):
    document = gdb.json("vm choices")
    temp, ordinary, det_temp, base = document["choices"]
    assert [(choice["layout"], choice["offset"]) for choice in document["choices"]] == [
        ("temp", 18),
        ("ordinary", 15),
        ("det-temp", 8),
        ("base", 4),
    ]
    assert [slot["name"] for slot in temp["saved"]] == ["prevfr", "redoip", "redofr"]
    assert [slot["value"] for slot in ordinary["slots"]] == ["42", "det+1"]
    assert ordinary["alternative"] == "list.member/2-0_i3"
    assert (det_temp["saved"][-1]["name"], det_temp["saved"][-1]["value"]) == ("detfr", "det+1")
    assert document["problems"] == []


def test_a_scan_keeps_the_two_stacks_apart_and_is_a_guess(gdb):
    frames = gdb.json("vm bt")["frames"]
    assert [frame["label"] for frame in frames if frame["pc"]] == [
        "list.append/3-1_i12",
        "list.member/2-0_i4",
        "main/2-0_i1",
    ]
    assert frames[-2]["kind"] == "transition"
    assert all(frame["guess"] for frame in frames)


@pytest.mark.parametrize("prevfr", ["0", "1", "&nondet[15]", "&nondet[14]", "&nondet[40]", "det"])
def test_a_bad_prevfr_ends_the_listing_at_its_frame(gdb, prevfr):
    gdb("set $saved = nondet[15]", f"set nondet[15] = (long){prevfr}")
    document = gdb.json("vm choices")
    gdb("set nondet[15] = $saved")
    assert [choice["layout"] for choice in document["choices"]] == ["temp"]
    (problem,) = document["problems"]
    assert int(problem["address"], 16) == address_of(gdb, "nondet[15]")


def test_dumps_and_target_mode_agree_with_gdb(gdb):
    listing = gdb("vm choices")
    assert "list.member/2-0_i3" in listing
    assert listing in gdb("call (int) vmg_dump_choices(1)")
    assert gdb("set vm helpers target", "vm choices", "set vm helpers host") == listing


@pytest.mark.parametrize(
    "grade, features, reason",
    [("hlc.gc", "MERCURY_HAS_HIGH_LEVEL_CODE", "high-level C"), ("fast.gc", "0", "not supported")],
)
def test_other_grades_are_refused_by_name(tmp_path, grade, features, reason):
    with machine(tmp_path, grade, features) as session:
        for command in ("vm bt", "vm choices", "vm regs"):
            assert f"grade {grade} is {reason}" in session(command)


def test_flags_name_the_descriptors_source():
    (source,) = [Path(word) for word in flags("mercury") if word.endswith(".c")]
    assert source.samefile(SHIPPED / "descriptor.c")
    assert source.with_name("constants.h").is_file()


def test_the_make_target_needs_a_runtime():
    result = run("make", "-C", ROOT, "test-mercury", "MERCURY_RUNTIME=", check=False)
    assert result.returncode != 0
    assert "set MERCURY_RUNTIME" in result.stderr
