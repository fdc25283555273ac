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
