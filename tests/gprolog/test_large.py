"""Programs at the compiler's extremes, and the smallest that links."""

from gprolog.helpers import FROM_C, PROGRAMS, choices, frames, names, stopped, values
from support import BUILD, flags, run


def compiled(folder, text, *options):
    (folder / "made.pl").write_text(":- foreign(here).\nkeep(_).\n" + text)
    sources = folder / "made.pl", PROGRAMS / "foreign.c"
    include = f"-I{BUILD / 'include'}"
    run("gplc", *options, "-C", include, "-o", folder / "made", *sources, *flags("gprolog"))
    return folder / "made"


def test_wide_frames_and_long_predicates(tmp_path):
    numbers = ", ".join(map(str, range(100)))
    variables = ", ".join(f"V{n}" for n in range(100))
    facts = "".join(f"fact({n * 10**12}, {n}.5).\n" for n in range(500))
    program = compiled(
        tmp_path,
        f"{facts}:- initialization((fact(_, X), X > 400, wide({numbers}), keep(X), halt)).\n"
        f"wide({variables}) :- here, keep(f({variables})).\n"
        f"wide({variables}) :- keep(f({variables})).\n",
    )
    with stopped(program) as gdb:
        shown, (wide, fact, _) = frames(gdb), choices(gdb)
    assert names(shown) == ["here/0", "wide/100", "<directive>", FROM_C]
    assert values(shown[1]["slots"]) == {f"Y{n}": str(n) for n in range(100)}
    assert (values(shown[2]["slots"]), shown[2]["line"]) == ({"Y0": "400.5"}, 503)
    assert values(wide["slots"]) == {f"A{n + 1}": str(n) for n in range(100)}
    assert (fact["procedure"], fact["detail"]) == ("fact/2", "clause 402")


def test_a_program_with_only_the_built_ins_that_it_uses(tmp_path):
    text = ":- initialization(main).\nmain :- two(X), here, keep(X).\ntwo(1).\ntwo(2).\n"
    with stopped(compiled(tmp_path, text, "--min-bips")) as gdb:
        assert names(frames(gdb)) == ["here/0", "main/0", FROM_C]
        assert values(choices(gdb)[0]["slots"]) == {"A1": "1"}


def test_names_at_and_past_the_limit(tmp_path):
    fits, too_long = "a" * 253, "b" * 254
    text = f":- initialization({fits}).\n{fits} :- {too_long}, keep(_).\n"
    text += f"{too_long} :- here, keep(_).\n"
    with stopped(compiled(tmp_path, text, "--min-bips")) as gdb:
        assert names(frames(gdb))[1:3] == ["b" * 252 + "...", f"{fits}/0"]


def test_one_variable_more_than_is_tracked(tmp_path):
    goals = ", ".join(f"same(V{n}, {n})" for n in range(1025))
    uses = ", ".join(f"keep(V{n})" for n in range(1025))
    text = f":- initialization(main).\nsame(X, X).\nmain :- {goals}, here, {uses}.\n"
    with stopped(compiled(tmp_path, text, "--min-bips")) as gdb:
        slots = frames(gdb)[1]["slots"]
        notes = gdb.json("vm check")["notes"]
    assert [slot["name"] for slot in slots if slot["guess"]] == ["Y1024"]
    assert notes == ["only the first 1024 variables of an environment are checked"]


def test_a_backtrace_through_many_predicates(tmp_path):
    """Enough of them for the index of predicates to be sorted."""
    text = "".join(f"p{n} :- p{n + 1}, keep(_).\n" for n in range(200))
    program = compiled(tmp_path, f":- initialization(p0).\n{text}p200 :- here.\n", "--min-bips")
    with stopped(program) as gdb:
        assert names(frames(gdb))[1:-1] == [f"p{n}/0" for n in reversed(range(200))]
