"""Lines, the names of variables, and breakpoints in the programmer's terms."""

import re
import shutil

import pytest
from gprolog.helpers import PROGRAMS, SMALL, choices, frames, line_of, stripped_copy
from support import run
from support.debugger import Gdb

FILES = ("shades.pl", "shades_more.pl", "shades_wrong.pl")
PRODUCT = line_of("shades.pl", "    Area is Width")


def compiled(folder, *options, change=lambda text: text):
    for name in FILES:
        (folder / name).write_bytes(change((PROGRAMS / name).read_bytes()))
    run("gplc", "--no-top-level", *options, "-o", "shades", *FILES, cwd=folder)
    return folder / "shades"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("shades"))


@pytest.fixture(scope="module", params=["stripped", "consulted"])
def session(request, program):
    """A GDB that has not run, and the command that runs the whole program."""
    if request.param == "stripped":
        subject, start = stripped_copy(program), "run"
    else:
        consults = " ".join(f"--consult-file {program.parent / name}" for name in FILES)
        subject, start = shutil.which("gprolog"), f"run {consults} --query-goal halt"
    with Gdb(subject, env=SMALL) as gdb:
        yield gdb, f"{start} </dev/null"


def variables(frame):
    return {slot["variable"]: slot["value"] for slot in frame["slots"] if slot.get("variable")}


def all_stops(gdb, start):
    """What was printed at each stop, and its newest frame."""
    stops, said = [], gdb(start)
    while "exited" not in said:
        stops.append((said, frames(gdb)[0]))
        said = gdb("continue")
    gdb("delete")
    return stops


def test_frames_have_their_goals_lines_and_their_variables_names(session):
    gdb, start = session
    gdb(f"vm break shades.pl:{PRODUCT}", start)
    while gdb("vm print Width").strip() != "5":
        assert "exited" not in gdb("continue")
    gdb("delete")
    area, paint = frames(gdb)[:2]
    assert (area["procedure"], area["line"]) == ("area/2", PRODUCT)
    assert variables(area)["Height"] == "6" and "Y1 Height = 6" in gdb("vm locals")
    assert paint["line"] == line_of("shades.pl", "    area(Shape")
    assert (variables(paint)["Shade"], variables(paint)["Shape"]) == ("red", "rect(5,6)")
    other = next(choice for choice in choices(gdb) if choice["procedure"] == "colour/1")
    assert (other["file"].split("/")[-1], other["line"]) == ("shades_more.pl", 3)
    assert list(variables(other)) == ["Other"]


def test_a_line_stops_once_each_time_that_it_runs(session):
    gdb, start = session
    texts = {"paint(Shape) :-": 3, "    (   Area": 3, "    ->  note": 1, "    ;   note": 2}
    expected = {line_of("shades.pl", text): count for text, count in texts.items()}
    gdb(*(f"vm break shades.pl:{line}" for line in expected))
    lines = [frame["line"] for _, frame in all_stops(gdb, start)]
    assert {line: lines.count(line) for line in lines} == expected


def balls(stops):
    return [re.search(r"Breakpoint \d+, (.*)", said)[1] for said, _ in stops]


def test_exceptions(session):
    gdb, start = session
    wrong = "error(type_error(evaluable,wide/0),_)"
    gdb("vm catch")
    everything = {f"exception {ball}" for ball in ("mine", "other", "pair(1,2)", wrong)}
    assert sorted(balls(all_stops(gdb, start))) == sorted(everything)
    gdb("vm catch -uncaught")
    assert sorted(balls(all_stops(gdb, start))) == [f"uncaught {wrong}", "uncaught pair(1,2)"]
    gdb("vm catch type_error", "vm catch pair/3", start, "delete")
    area = next(frame for frame in frames(gdb) if frame["procedure"] == "area/2")
    assert (area["line"], variables(area)["Height"]) == (PRODUCT, "wide")


def test_constructs_and_built_ins_go_by_their_usual_names(program):
    with Gdb(program, env=SMALL) as gdb:
        assert "runs it inline" in gdb("vm break is/2")
        gdb('vm break throw/1 if $_regex($vm_value("A1"), "error.*")', "run")
        thrower, area = frames(gdb)[:2]
        assert thrower["detail"] == "throw/1" and "a later goal" in area["note"]
        gdb("delete", "vm break catch/3", "run")
        assert frames(gdb)[0]["detail"] == "catch/3"
        gdb("delete", "vm break colour/1", "run")
        assert frames(gdb)[0]["procedure"] == "colour/1"


@pytest.mark.parametrize(
    "options, change",
    [
        ((), lambda text: text.replace(b"\n", b"\r\n")),
        (("--fast-math",), lambda text: text.decode().encode("latin-1")),
        (("--no-inline", "--no-reg-opt"), lambda text: text.rstrip()),
    ],
)
def test_other_files_and_options(tmp_path, options, change):
    folder = tmp_path / "my büro"
    folder.mkdir()
    with Gdb(compiled(folder, *options, change=change), env=SMALL) as gdb:
        gdb(f"vm break shades.pl:{PRODUCT}", "run", "continue")
        area, paint = frames(gdb)[:2]
        assert area["line"] == PRODUCT and "Height" in variables(area)
        assert "Shade" in variables(paint)


def test_a_source_that_no_longer_matches_names_nothing(tmp_path):
    program = compiled(tmp_path)
    source = tmp_path / "shades.pl"
    original = source.read_text()
    with Gdb(program, env=SMALL) as gdb:
        gdb(f"vm break shades.pl:{PRODUCT}", "run", "delete")
        for old, new in (
            ("rect(Width, Height), Area", "rect(Height, Width), Area"),
            ("Width * Height", "Height * Width"),
            ("    note(Width, Height),\n", ""),
            ("note(Area, Area)", "other(Area, Area)"),
            ("% Clauses", "\n% Clauses"),
        ):
            source.write_text(original.replace(old, new))
            listing = gdb.json("vm bt -full 1")
            assert variables(listing["frames"][0]) == {} and "shades.pl" in listing["notes"][0]
            assert listing["frames"][0]["line"] == line_of("shades.pl", "area(square")
        assert "is not what the program was compiled from" in gdb(f"vm break shades.pl:{PRODUCT}")
        source.unlink()
        assert variables(frames(gdb)[0]) == {}
