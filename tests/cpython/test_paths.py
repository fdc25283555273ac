"""Paths, children and globals, against what `eval` makes of the same text."""

import json
import re
from keyword import iskeyword

import pytest

from cpython.builds import forms, interpreter
from cpython.harness import NOTHING, PROGRAMS, UNLIMITED, Python, poke, select, variables
from cpython.versions import HEAD, MINOR

PROFILE = PROGRAMS.parents[2] / "c_helpers/runtimes/cpython/cpython-3.11.profile"
COMPUTED = "<computed when it is read>"
FOUND = r"""
    timezone sorted shadowed len ValueError os.environ._data a.b[0]["k"] a.größe a.b[-1]
    a.inherited a.overridden a.hidden_by_instance a.static a.__class__.mixed a.__dict__["b"]
    a.method Plain.bound materialised.b materialised.__dict__[1] slotted.left
    slotted._Slotted__private reslotted.left reslotted.right reslotted.alias guarded.non_data
    guarded.set_only guarded.__dict__["area"] Guarded.area governed.from_meta Plain.method
    Plain.__mro__[2] Plain.__name__ Plain.__module__ Colour._member_map_["RED"]._value_
    keys["k"] keys[1] keys[-1] keys[2.5] keys[None] keys[b'k'] keys["é"] keys["q\"\\\n"] holes["c"]
    ordered["a"] default["a"][0] default.default_factory pair.y[0] pair[-2] status.st_ino span.stop
    record.number subs[0][0] subs[0].tag subs[1][0] subs[1].tag subs[2]["k"] subs[3].tag subs[4].tag
    subs[5].tag function.mark function.__closure__[0].cell_contents[0] function.__defaults__[0]
    function.__kwdefaults__["b"] function.__code__.co_argcount function.__code__.co_name
    function.__globals__["timezone"] method.__self__.b method.__func__ error.args[1] error.filename
    error.filename2 error.__cause__.args[0] error.extra error.__suppress_context__
    generator.gi_yieldfrom.gi_yieldfrom.gi_yieldfrom generator.gi_code coroutine.cr_await.__name__
    space.x partial.keywords["end"] library[1].parent.name
""".split()
REFUSED = r"""
    slotted.unset thief.stolen liar.x local.x shifted[0] empty.cell_contents guarded.other
    holes["a"] keys.k keys["sub"] keys["a\\u0000b"] keys[0] a["b"] a.b[1] a.b[-2] materialised[1]
    default["absent"] os.path.absent
""".split()
HIDDEN = """
    guarded.area guarded.data guarded.unshadowed governed.secret Guarded.data generator.gi_frame
    Plain.__dict__ function.__annotations__ ValueError.__name__
""".split()


def start(folder, form="preloaded"):
    stock = {} if form == "preloaded" else {"python": interpreter(form), "preload": NOTHING}
    return Python(folder, PROGRAMS / "paths.py", **stock)


def evaluate(gdb, paths):
    (gdb.folder / "asked.json").write_text(json.dumps(list(paths)))
    gdb("continue")
    return gdb.oracle()["answers"]


def agrees(shown, answer):
    """The very same object, or the owner of a __dict__ that was not made yet."""
    if "error" in answer:
        return False
    if shown["type"] == "integer":
        return shown["value"] == answer["repr"]
    if shown["value"].startswith("<bound method") and not shown["reference"]:
        return answer["repr"].startswith(shown["value"][:-1] + " of ")
    return int(shown["word"], 16) in (answer["id"], answer["owner"])


def disagreements(gdb, shown):
    answers = evaluate(gdb, shown)
    return {
        path: (each["value"], answers[path])
        for path, each in shown.items()
        if not agrees(each, answers[path])
    }


def children(gdb, path):
    document = gdb.json(f"vm print -children -all {path}")
    assert document["problems"] == []
    return document["children"]


@pytest.mark.parametrize("form", forms("preloaded", "stock", "debug", "stripped"))
def test_paths_lead_to_the_objects_that_eval_gives(tmp_path, form):
    with start(tmp_path, form) as gdb:
        shown = {path: gdb.json(f"vm print {path}") for path in FOUND}
        remarked = [path for path, each in shown.items() if each["problems"] + each["notes"]]
        assert remarked == []
        with gdb.open_core() as core:
            in_core = {path: core.json(f"vm print {path}") for path in FOUND}
        for each in in_core.values():  # conda-forge's programs have none
            each["notes"] = [
                note for note in each["notes"] if not re.search("build ID|more notes", note)
            ]
        assert in_core == shown
        assert disagreements(gdb, shown) == {}


def descend(gdb, parents, shown, met):
    """Adds their children to `shown`, and yields the paths of those not met before."""
    for parent in parents:
        for child in children(gdb, parent):
            path = parent + child["step"]
            has_literal = not any(mark in child["step"] for mark in ("<", "...", "'sub'"))
            if child["value"] == COMPUTED or not has_literal or iskeyword(child["step"][1:]):
                continue
            assert shown.setdefault(path, child) is child
            if child["has_children"] and (child["word"], child["reference"]) not in met:
                met.add((child["word"], child["reference"]))
                yield path


def test_every_child_that_is_listed_is_what_its_step_evaluates_to(tmp_path):
    with start(tmp_path) as gdb:
        gdb("set print elements 40")
        paths, shown, met = list(variables(gdb.json("vm locals"))), {}, set()
        for _ in range(5):
            paths = list(descend(gdb, paths[:400], shown, met))
        assert len(shown) > 10_000
        assert disagreements(gdb, shown) == {}


@pytest.fixture(scope="module")
def gdb(tmp_path_factory):
    with start(tmp_path_factory.mktemp("paths")) as gdb:
        gdb(*UNLIMITED)
        yield gdb


def value(gdb, path):
    return gdb.json(f"vm print {path}")["value"]


def test_what_python_would_not_give_is_refused(gdb):
    assert [path for path in REFUSED if " has no " not in gdb(f"vm print {path}")] == []
    assert [value(gdb, path) for path in HIDDEN] == [COMPUTED] * len(HIDDEN)
    assert "its own __getattribute__" in gdb("vm print liar.x")
    for path in ("shifted[0]", "span[0]", 'os.environ["PATH"]'):
        assert "its own __getitem__" in gdb(f"vm print {path}")
    for path in ("guarded.other", "lazy.other"):
        assert "__getattr__ would compute" in gdb(f"vm print {path}")


def test_a_quoted_key_is_not_the_number_that_it_spells(gdb):
    for path in ('keys["1"]', 'keys["2.5"]', 'keys["None"]'):
        assert " has no " in gdb(f"vm print {path}")


def test_children_come_in_the_order_of_repr(gdb):
    def items(path):
        return [
            (each["step"], each["value"]) for each in children(gdb, path) if not each["internal"]
        ]

    assert items("members") == [("[0]", "1"), ("[1]", "3")]
    assert items("frozen") == [("[0]", "(4, 5)")]
    assert items("ordered") == [('["b"]', "2"), ('["a"]', "1")]
    assert items("subs[0]") == [("[0]", "1"), (".tag", "['list']")]
    assert value(gdb, "a.__dict__") == value(gdb, "materialised.__dict__").replace(
        ", 1: 'no attribute'", ""
    )
    for leaf in ("timezone", "error.errno", "error.filename2", "error.__suppress_context__"):
        assert children(gdb, leaf) == []


def test_only_what_python_could_assign_is_written(tmp_path):
    writable = ["timezone", "a.b[0]", "a.größe", "keys[None]", 'ordered["a"]', "slotted.left"]
    writable += ["materialised.b", "function.__closure__[0].cell_contents", "os.sep"]
    fixed = ["pair[0]", "pair.x", "members[0]", "Plain.mixed", "a.inherited", "a.__class__"]
    fixed += ["function.__code__", "error.args", "span.stop", "a.__dict__", "a.method"]
    with start(tmp_path) as gdb:
        before = [value(gdb, path) for path in fixed]
        assert [path for path in fixed if "(was " in gdb(f"vm set {path} = 9")] == []
        assert [value(gdb, path) for path in fixed] == before
        for path in writable:
            gdb(f"vm set {path} = 9")
        assert [each["repr"] for each in evaluate(gdb, writable).values()] == ["9"] * len(writable)


SCOPES = """
import posix
name = other = "global"
class Sly(dict):
    def __missing__(self, key):
        return posix.kill if key == "kill" else "missing"
def stop():
    posix.kill(posix.getpid(), 5)
class Body:
    name = "class"
    given = dict(stop=stop, name="exec", other="given", __builtins__={"len": 1})
    exec("stop()", given, {"name": 2})
exec("stop()", globals(), Sly(stop=stop))
eval("lambda stop: stop()", Sly())(stop)
"""


def test_names_are_sought_as_the_frame_would_seek_them(tmp_path):
    def seen():
        return [gdb(f"vm print {name}").strip() for name in ("name", "other", "len")]

    with Python(tmp_path, "-c", SCOPES) as gdb:
        assert seen() == ["'global'", "'global'", "<built-in function len>"]
        gdb("vm up")
        assert seen() == ["2", "'given'", "1"]
        select(gdb, "Body")
        assert seen() == ["'class'", "'global'", "<built-in function len>"]
        for _ in range(2):
            gdb("continue", "vm up")
            assert [answer[:11] for answer in seen()] == ["No variable"] * 3


@pytest.mark.skipif(MINOR != 11, reason="no release had another profile")
def test_a_profile_that_lacks_the_newer_constants_says_so(tmp_path):
    """Those from co_names on came with paths and bytecode."""
    older = PROFILE.read_text().partition("constant 161 ")[0]
    older = re.sub(r"constants offset=\d+", "constants offset=161", older)
    (tmp_path / "old.profile").write_text(older)
    with start(tmp_path, "stock") as gdb:
        gdb("vm runtime -profile old.profile")
        assert [value(gdb, path) for path in ("timezone", "keys[1]")] == ["'Europe/Paris'", "'one'"]
        for command in ("print a.b", "print subs[0][0]", "disassemble"):
            assert "adapter or profile is" in gdb(f"vm {command}")
        assert "built-in" not in gdb("vm print len")


def test_a_builtin_is_not_given_for_a_global_that_cannot_be_read(tmp_path):
    with start(tmp_path) as gdb:
        entry = gdb.json("vm print timezone")["address"]
        poke(gdb, f"{entry} - 8", 0)
        assert "built-in" not in gdb("vm print sorted")


@pytest.mark.parametrize("stop", ["os.abort()", "signal.raise_signal(5)"])
def test_damage_is_never_taken_for_the_last_child(tmp_path, stop):
    """Only while the GIL is held, as in abort(), can a list be halfway through a change."""
    with Python(tmp_path, "-c", f"import os, signal; wild, overfull = [1], [2]; {stop}") as gdb:
        poke(gdb, gdb.json("vm print wild")["word"] + f" + {HEAD + 8}", 8)
        poke(gdb, gdb.json("vm print overfull")["word"] + f" + {HEAD}", 1000)
        (problem,) = gdb.json("vm print -children wild")["problems"]
        assert problem["address"] == "0x8"
        listed = gdb.json("vm print -children overfull")
        assert "damaged" in gdb("vm print overfull[0]")
    counts = [len(listed[key]) for key in ("children", "notes", "problems")]
    assert counts == ([0, 1, 0] if "abort" in stop else [0, 0, 1])
