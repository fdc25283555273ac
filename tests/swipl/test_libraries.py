"""Against prolog_frame_attribute/3 and prolog_choice_attribute/3, at stops of real programs."""

from types import SimpleNamespace

import pytest
from support import cores
from swipl.session import accounts, check_choices, check_frames, started

CORE_AT = "queries"


def observe(gdb):
    return SimpleNamespace(
        frames=gdb.json("vm bt -full -all"),
        choices=gdb.json("vm choices -full -all"),
        check=gdb.json("vm check"),
    )


@pytest.fixture(scope="module")
def libraries(prolog, tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    run = SimpleNamespace(stops=[], program=prolog)
    with started(prolog, folder, "libraries.pl") as gdb:
        while "Breakpoint 1" in gdb.output:
            run.stops.append(observe(gdb))
            if f"name={CORE_AT})" in gdb.output:
                run.core = gdb.core(folder / "core")
                run.mixed = gdb.json("vm bt -mixed -all")["frames"]
                run.restored = [gdb.json(f"vm bt -full -choice {n} 2")["frames"] for n in (1, 8)]
            gdb.output = gdb("continue")
        assert "exited normally" in gdb.output
    assert len(run.stops) == len(accounts(folder))
    for stop, account in zip(run.stops, accounts(folder)):
        stop.account = account
    run.named = {stop.account["name"]: stop for stop in run.stops}
    return run


def test_frames_agree_with_the_runtime(libraries):
    assert {"clpfd", "dcg", "tabling", "moded", "heartbeat", "wakeup"} <= set(libraries.named)
    assert sum(check_frames(s.frames["frames"], s.account) for s in libraries.stops) > 3000


def test_choice_points_agree_with_the_runtime(libraries):
    types = set()
    for stop in libraries.stops:
        check_choices(stop.choices["choices"], stop.account)
        types |= {choice["layout"] for choice in stop.choices["choices"]}
    assert types == {"clause", "jump", "foreign", "catch", "top", "debug"}


def test_a_healthy_program_has_no_problem_and_no_guess(libraries):
    for stop in libraries.stops:
        for listing in (stop.frames, stop.choices, stop.check):
            assert listing["problems"] == [], stop.account["name"]
        assert stop.check["checked"]["frames"] >= len(stop.frames["frames"])
        assert not any(frame["guess"] or frame["partial"] for frame in stop.frames["frames"])


def values(frame):
    return [slot["value"] for slot in frame["slots"]]


def test_a_variable_is_unset_until_its_first_goal(libraries):
    def controls(stop):
        frames = libraries.named[stop].frames["frames"]
        return values(next(frame for frame in frames if frame["procedure"] == "controls/0"))

    assert "f(red)" in controls("negation") and "f(red)" not in controls("last")
    assert "later(a,one(1))" in controls("last")
    assert controls("negation")[controls("last").index("later(a,one(1))")] == "<unset>"


def test_an_erased_clause_is_called_so(libraries):
    assert libraries.named["erased"].frames["frames"][2]["detail"] == "an erased clause"


def test_a_choice_point_restores_its_alternative(libraries):
    (colour, caller), (controls, _) = libraries.restored
    assert (colour["procedure"], colour["detail"]) == ("colour/1", "clause 2")
    assert caller["procedure"] == "'<meta-call>'/1"
    assert controls["procedure"] == "controls/0"
    assert "one(1)" not in values(controls) and "red" in values(controls)


def test_each_query_is_among_its_own_c_frames(libraries):
    wanted = ("here", "oracle:here/1", "via_c", "oracle:via_c/1", "'$c_call_prolog'/0", "main/0")
    names = [frame["procedure"] for frame in libraries.mixed if frame["procedure"] in wanted]
    callback = ["'$c_call_prolog'/0", "via_c", "oracle:via_c/1"]
    assert names == ["here", "oracle:here/1", *callback * 2, "main/0", "'$c_call_prolog'/0"]


def test_a_core_agrees_with_the_runtime_in_gdb_and_in_a_dump(libraries):
    account = libraries.named[CORE_AT].account
    with cores.Gdb(libraries.program, libraries.core) as gdb:
        seen = observe(gdb)
    assert check_frames(seen.frames["frames"], account) > 40
    check_choices(seen.choices["choices"], account)
    assert seen.check["problems"] == []
    main = cores.engines(cores.report(libraries.core))[0]
    assert main["name"] == "main"
    check_frames(main["frames"], account)
    check_choices(main["choices"], account)
