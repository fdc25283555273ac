"""The inclusive costs that callgrind_annotate finds in the export of a profile."""

import json
import random
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest
from support import LAUNCHER, run
from support.examples import compiled, stopped, twostack

COUNTED = Path(__file__).parent / "programs" / "counted.c"
EXACT, ESTIMATED = "Calls follows the recorded stacks", "estimated"


def annotated(path):
    """Each procedure's inclusive Calls, and the whole report."""
    options = ("--inclusive=yes", "--auto=no", "--threshold=100", "--show=Calls")
    result = run("callgrind_annotate", *options, "--show-percs=no", path)
    assert result.stderr == ""
    rows = re.findall(r"^ *([\d,]+) +.*:([^:<\n]+)$", result.stdout, re.M)
    return {name: int(calls.replace(",", "")) for calls, name in rows}, result.stdout


def exported(tree, folder, settings="profile,stacks"):
    """`tree` is calls as they nest: "f(g() g())"."""
    script = shlex.split(re.sub(r"(\w+)\(", r" c \1 ", tree).replace(")", " r "))
    environment = {"VMGLASS": settings, "VMGLASS_REPORT": str(folder / "report.json")}
    run(compiled(COUNTED, "-DVMG_HOOKS"), *script, env=environment)
    (folder / "out").write_text(run(LAUNCHER, "export", "callgrind", folder / "report.json").stdout)
    return annotated(folder / "out")


def truth(tree):
    """How many calls were made while each procedure was active, its own among them."""
    active, totals = [], Counter()
    for name in re.findall(r"(\w+)\(|\)", tree):
        active = [*active, name] if name else active[:-1]
        totals.update(set(active) if name else ())
    return dict(totals)


@pytest.mark.parametrize("settings, claim", [("profile,stacks", EXACT), ("profile", ESTIMATED)])
@pytest.mark.parametrize(
    "tree, expected",
    [
        ("top(" + ("mid(" + "leaf()" * 10 + ")") * 2 + ")", {"top": 23, "mid": 22, "leaf": 20}),
        ("top(f(f(f(leaf()) leaf()) f()))", {"top": 7, "f": 6, "leaf": 2}),
        ("top(a(s(x())) b(s(x()) s(x())))", {"top": 9, "a": 3, "b": 5, "s": 6, "x": 3}),
    ],
    ids=["plain", "recursive", "shared"],
)
def test_calls_that_cost_the_same_need_no_stacks(tree, expected, settings, claim, tmp_path):
    costs, report = exported(tree, tmp_path, settings)
    assert costs == expected == truth(tree) and claim in report


def test_stacks_tell_a_dear_caller_from_a_cheap_one(tmp_path):
    tree = "top(cheap(s()) dear(s(x() x() x() x())))"
    assert exported(tree, tmp_path)[0] == {"top": 9, "cheap": 2, "dear": 6, "s": 6, "x": 4}
    assert exported(tree, tmp_path, "profile")[0] == dict(top=9, cheap=4, dear=4, s=6, x=4)


def test_mutual_recursion(tmp_path):
    tree = "top(even(odd(even(odd(x())))))"
    assert exported(tree, tmp_path)[0] == {"top": 6, "even": 5, "odd": 4, "x": 1}
    assert exported(tree, tmp_path, "profile")[0] == {"top": 6, "even": 5, "odd": 3, "x": 1}


@pytest.mark.parametrize("seed", range(4))
def test_random_calls(seed, tmp_path):
    def calls(depth):
        made = range(choose.randrange(1, 4) if depth else 0)
        return " ".join(f"{choose.choice('abcde')}({calls(depth - 1)})" for _ in made)

    choose = random.Random(seed)
    tree = f"top({calls(6)})"
    assert exported(tree, tmp_path)[0] == truth(tree)


def test_a_report_of_an_older_release_is_estimated(tmp_path):
    exported("top(f() f())", tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    for row in report["stacks"]:
        del row["procedure_id"]
    (tmp_path / "old.json").write_text(json.dumps(report))
    (tmp_path / "out").write_text(
        run(LAUNCHER, "export", "callgrind", tmp_path / "old.json").stdout
    )
    costs, text = annotated(tmp_path / "out")
    assert costs == {"top": 3, "f": 2} and ESTIMATED in text


def test_a_machine_with_tail_calls_and_backtracking(tmp_path):
    with stopped(twostack(), "queens 5", env={"VMGLASS": "profile,stacks"}) as gdb:
        own = {row["procedure"]: row["calls"] for row in gdb.json("vm profile")["procedures"]}
        gdb(f"vm profile -callgrind {tmp_path}/out")
    costs, text = annotated(tmp_path / "out")
    total = sum(own.values())
    assert costs == {**own, "queens/2": total, "place/4": total - 1} and ESTIMATED in text
