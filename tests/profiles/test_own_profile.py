"""A runtime's author makes a profile for a binary that was built without its description."""

import pytest
from support import LAUNCHER, run
from support.cores import dump, engines, report
from support.debugger import Gdb
from support.examples import EXAMPLES, compiled, example, stopped, stripped

TUTORIAL = EXAMPLES / "tutorial"
LISTINGS = ["vm zones", "vm regs", "vm bt -full", "vm choices", "vm bt -choice 1", "vm check"]


def unprepared(*options):
    return compiled(TUTORIAL / "machine.c", *options, library=None)


def make_profile(folder, clauses=""):
    source = folder / "with clauses é.c"
    source.write_text(f'#include "describe.c"\n#include "vmglass_profile.h"\n{clauses}\n')
    profile = folder / "tiny.profile"
    profile.write_text(run(LAUNCHER, "make-profile", source, "-I", TUTORIAL).stdout)
    return profile


def core_of(program, folder):
    with stopped(program, at="backtrack") as gdb:
        return gdb.core(folder / "core")


def test_it_gives_the_listings_of_a_prepared_build(tmp_path):
    profile = make_profile(tmp_path, 'VMG_PROFILE_TITLE("the first tiny machine");')
    with stopped(example("tutorial"), at="backtrack") as gdb:
        expected = gdb(*LISTINGS)
        assert "#1  frames+0  solve/0" in expected
        gdb(f"vm runtime -profile {profile}")
        assert [runtime["profile"] for runtime in gdb.json("vm info")["runtimes"]] == [None]
    with stopped(unprepared(), at="backtrack") as gdb:
        assert "No described runtime" in gdb("vm bt")
        gdb(f"vm runtime -profile {profile}")
        assert gdb(*LISTINGS) == expected
        assert "tiny.profile (the first tiny machine), identified by the user's" in gdb("vm info")
        core = gdb.core(tmp_path / "core")
    with Gdb(unprepared(), core) as gdb:
        gdb(f"vm runtime -profile {profile}")
        assert gdb(*LISTINGS) == expected
        frames = gdb.json("vm bt")["frames"]
    assert dump(core).returncode == 3
    assert engines(report("--profile", profile, core))[0]["frames"] == frames


@pytest.mark.parametrize(
    "clause, fault",
    [
        ("VMG_EXPECT(accumulator, 2);", "accumulator is 0x17, and not 0x2"),
        ('VMG_EXPECT_NO_SYMBOL("frames");', "the program has frames, which only another kind"),
        ('VMG_EXPECT_TEXT(accumulator, "v2");', 'accumulator does not start with "v2"'),
        ("extern int version; VMG_EXPECT(version, 2);", "lacks the symbol version"),
        ("extern char frame_top[3]; VMG_EXPECT_SIZE(frame_top);", "has 8 bytes, and not 3"),
    ],
)
def test_a_self_check_that_fails_refuses_the_program(tmp_path, clause, fault):
    profile, core = make_profile(tmp_path, clause), core_of(unprepared(), tmp_path)
    document = report("--profile", profile, core, status=3)
    assert document["runtimes"] == [] and fault in document["notes"][0]
    with Gdb(unprepared(), core) as gdb:
        gdb(f"vm runtime -profile {profile}")
        assert "The profile tiny.profile does not fit" in gdb("vm bt")


def test_a_stripped_program_is_refused_with_what_it_lacks(tmp_path):
    arguments = (stripped(unprepared()), core_of(unprepared(), tmp_path))
    (note,) = report("--profile", make_profile(tmp_path), *arguments, status=3)["notes"]
    assert "lacks the symbols frames, choices, pc and more; it is stripped" in note


def test_the_text_of_a_profile(tmp_path):
    profile, core = make_profile(tmp_path), core_of(unprepared(), tmp_path)
    text, expected = profile.read_text(), report("--profile", profile, core)
    profile.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert report("--profile", profile, core) == expected
    for changed, complaint in [
        (text.encode("utf-16"), "line 1: this is not a profile in UTF-8"),
        (text.replace("profile 1", "profile 2").encode(), "only profiles of format 1"),
        (text.replace(" size=8", " size=800", 1).encode(), "out of range"),
        (text[:-3].encode(), "it is cut off"),
    ]:
        profile.write_bytes(changed)
        result = dump("--profile", profile, core)
        assert (result.returncode, result.stdout) == (2, "") and complaint in result.stderr


def test_a_source_that_describes_nothing_makes_no_profile():
    result = run(LAUNCHER, "make-profile", TUTORIAL / "machine.c", check=False)
    assert (result.returncode, result.stdout) == (2, "") and "VMG_RUNTIME" in result.stderr
