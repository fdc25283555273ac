"""The committed profiles are what the adapters' descriptions give today."""

from pathlib import Path

from cpython.versions import SPECS
from support import BUILD, ROOT, run

RUNTIMES = ROOT / "c_helpers" / "runtimes"


def texts(folder):
    """Those of Mercury's grades need its headers, and `make test-mercury` checks them."""
    paths = set(folder.glob("*/*.profile")) - set(folder.glob("mercury/mercury-*.gc*.profile"))
    return {path.relative_to(folder): path.read_text() for path in paths}


def test_the_committed_profiles_are_current(tmp_path):
    options = [f"BUILD={BUILD.relative_to(ROOT)}", f"FRESH={tmp_path}"]
    run("make", "-s", "-C", ROOT, "fresh-profiles", *options, env={"MAKEFLAGS": ""})
    assert {path.parts[0] for path in texts(RUNTIMES)} >= {"cpython", "gprolog", "lua", "ocaml"}
    committed, fresh = texts(RUNTIMES), texts(tmp_path)
    for series in SPECS:  # Debian lacks their headers, so tests/matrix compares them
        del committed[Path(f"cpython/cpython-{series}.profile")]
    for release in ("4.14", "5.3"):
        del committed[Path(f"ocaml/ocaml-{release}.profile")]
    assert committed == fresh, "`make profiles` writes them again"
