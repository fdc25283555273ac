"""The compiler's own output, at every stop, against what the runtime and its macros recorded."""

import re
from collections import Counter

import pytest
from mercury_output import FOLDER, Output, written
from mercury_runtime import RUNTIME
from mercury_session import sound
from support.debugger import Gdb

pytestmark = pytest.mark.grade(FOLDER is not None)
MOST_STOPS = 2000


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return Output(tmp_path_factory.mktemp("output"))


class Names:
    """A stripped procedure has no name, but must always have the same place for one."""

    def __init__(self):
        self.places = {}

    def agree(self, shown, true):
        if shown and shown.startswith("<unnamed "):
            return self.places.setdefault(shown, true) == true
        return shown == true or (shown, true.partition(".")[2]) == ("main/2-0",) * 2

    def all_agree(self, frames, true):
        shown = [frame["procedure"] for frame in frames]
        return len(shown) == len(true) and all(map(self.agree, shown, true))


def assert_variables(frame, call):
    true = [(name, written(term)) for name, term in call["variables"]]
    true = [pair for pair in true if not re.fullmatch(r"Type(Ctor)?Info_\d+", pair[0])]
    shown = [(slot["variable"] or "", slot["value"]) for slot in frame["slots"]]
    assert sorted(shown) == sorted(true) or not call["file"]
    return len(true)


def assert_event(frames, stop, counts):
    true = [call["procedure"].split()[1] for call in stop["calls"]]
    assert [frame["procedure"] for frame in frames] == true
    assert f"{stop['port']} event" in frames[0]["detail"]
    for index, (frame, call) in enumerate(zip(frames, stop["calls"])):
        assert (frame["file"] or "", frame["line"] or 0) == (call["file"], call["line"])
        path = re.search(r"<(.*)>", frame["label" if index else "detail"])
        assert (path[1] if path else "") == call["path"]
        counts["variables"] += assert_variables(frame, call)
    counts["REDO events" if stop["port"] == "REDO" else "other events"] += 1


def assert_stop(gdb, output, stop, names, counts):
    frames = [
        frame for frame in sound(gdb, "vm bt -all -full")["frames"] if frame["kind"] != "transition"
    ]
    assert not RUNTIME.knows_frames or not any(frame["guess"] for frame in frames), gdb("vm bt")
    if "port" in stop:
        assert_event(frames, stop, counts)
    else:
        true = [output.name_of(function) for function in stop["functions"]]
        if not RUNTIME.knows_frames:
            frames, true = sorted(frames, key=lambda frame: frame["procedure"]), sorted(true)
        assert names.all_agree(frames, true), ([frame["label"] for frame in frames], true)
    counts["frames"] += len(frames)

    choices = sound(gdb, "vm choices -all")["choices"][:-1]
    assert len(choices) == len(stop["choices"])
    for choice, true in zip(choices, stop["choices"]):
        owner, alternative = output.name_of(true["owner"]), true.get("alternative")
        if alternative and alternative["file"]:
            assert (choice["line"], choice["detail"]) == (alternative["line"], None)
        if alternative and alternative["variables"]:
            counts["variables"] += assert_variables(choice, alternative)
        assert not choice["procedure"] or names.agree(choice["procedure"], owner), (choice, owner)
        counts["choice points" if choice["procedure"] else "choice points with no owner"] += 1


@pytest.mark.parametrize("kind", ["described", "filled tables", "stock"])
def test_every_stop(output, kind):
    if kind != "described" and not (RUNTIME.has_layouts if "tables" in kind else RUNTIME.profile):
        pytest.skip("not in this grade")
    names, counts = Names(), Counter()
    with Gdb(output.stock if kind == "stock" else output.described, cwd=FOLDER) as gdb:
        for number, stop in enumerate(output.stops[:MOST_STOPS]):
            gdb("continue" if number else "run fill" if "tables" in kind else "run")
            assert_stop(gdb, output, stop, names, counts)
            if number % 16 == 0:
                sound(gdb, "vm check")
    print(f"\n{kind}: {len(output.stops[:MOST_STOPS])} stops, {dict(counts)}")
    assert counts["choice points"] > 0
    assert not RUNTIME.has("asm") or not counts["choice points with no owner"]
