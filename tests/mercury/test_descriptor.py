"""The descriptor itself: its size, its grade, and what it shows before any Mercury code runs."""

import pytest
from mercury_runtime import RUNTIME
from mercury_session import sound, stopped
from support import BUILD, ROOT, flags, run


def test_it_compiles_cleanly_into_at_most_4_kb(tmp_path):
    words = [word for word in flags("mercury") if word.startswith("-I") or word.endswith(".c")]
    compiled = run(*RUNTIME.compiler(), "-Wall", "-c", *words, "-o", tmp_path / "descriptor.o")
    assert "descriptor.c" not in compiled.stderr
    text, data, bss = map(int, run("size", tmp_path / "descriptor.o").stdout.split()[6:9])
    assert 2048 < text + data + bss <= 4096


def test_an_engine_that_has_not_been_called_yet(driver, tmp_path):
    with stopped(driver, tmp_path, "plain", first=["break mercury_runtime_main"]) as gdb:
        assert f"grade {RUNTIME.components[0]}" in gdb("vm info")
        assert sound(gdb, "vm bt")["frames"] == []
        assert [choice["layout"] for choice in sound(gdb, "vm choices")["choices"]] == ["base"]
        (label,) = sound(gdb, "vm label walk.choose/1-0")["labels"]
        assert label["kind"] == "entry"


@pytest.mark.grade(RUNTIME.profile is not None)
def test_the_committed_profile_of_this_grade_is_current():
    source = ROOT / "c_helpers/runtimes/mercury/descriptor.c"
    made = run(BUILD / "bin/vmglass", "make-profile", source, *RUNTIME.compiler()[1:]).stdout
    assert made == RUNTIME.profile.read_text()
