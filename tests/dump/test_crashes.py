"""What a report says of a crash in C under stock Python. GDB is the oracle for the C frames."""

import re
from pathlib import Path

import pytest
from support.cores import crash_core, dump, engines, names, report
from support.debugger import Gdb
from support.examples import compiled

PYTHON = "/usr/bin/python3.11"
EXTENSION = Path(__file__).parent / "programs" / "extension.c"
OURS = {"read_through", "call_back", "call_null", "own_thread", "fault_with_handler", "give_up"}
OURS |= {"callback", "work", "<signal handler called>"}


def line_of(comment):
    return next(n for n, text in enumerate(EXTENSION.read_text().split("\n"), 1) if comment in text)


def ours(frames):
    return [name for name in names(frames) if name in OURS]


def crashed_engine(document):
    (engine,) = (engine for engine in engines(document) if engine["selected"])
    return engine


def test_a_segfault_in_an_extension(crashed):
    core = crashed()
    document = report(core)
    assert (document["signal"], document["fault"]["address"]) == ("SIGSEGV", "0x18")
    engine = crashed_engine(document)
    assert (engine["name"], engine["thread"]) == ("worker", 1)
    assert ours(engine["mixed_frames"]) == ["read_through", "callback", "call_back", "work"]
    assert names(engine["frames"])[:2] == ["callback", "work"]
    newest = engine["mixed_frames"][0]
    assert (newest["file"], newest["line"]) == (str(EXTENSION), line_of("the inlined call"))
    assert newest["detail"] == f"in inlined load at extension.c:{line_of('the load')}"
    text = dump(core).stdout
    assert "\nThread 1 got SIGSEGV at address 0x18: nothing is mapped there.\n" in text
    assert re.findall(r'^== Engine \d+ "(\w+)"', text, re.M) == ["worker", "MainThread"]
    assert text.index("return load(pointer) + 1;") < text.index("return getattr(library")


@pytest.mark.parametrize(
    "function, expected",
    [
        ("read_through", ["read_through"]),
        ("call_null", ["call_null"]),
        (
            "fault_with_handler",
            ["give_up", "<signal handler called>", "read_through", "fault_with_handler"],
        ),
    ],
)
def test_the_c_frames_are_gdbs(crashed, function, expected):
    core = crashed(function)
    frames = crashed_engine(report("--all", core))["mixed_frames"]
    with Gdb(PYTHON, core) as gdb:
        oracle = gdb.json("vm bt -mixed -all")["frames"]
    assert ours(frames) == [*expected, "callback", "call_back", "work"]
    assert [(f["pc"], f["anchor"]) for f in frames] == [(f["pc"], f["anchor"]) for f in oracle]


def test_a_thread_that_runs_no_python_comes_first_if_it_crashed(crashed):
    core = crashed("fault_in_own_thread")
    threads = report(core)["threads"]
    assert [thread["has_engine"] for thread in threads] == [False, True, True]
    assert ours(threads[0]["frames"]) == ["read_through", "own_thread"]
    assert re.findall(r"^== (\w+)", dump(core).stdout, re.M)[:3] == ["Thread", "Engine", "Engine"]


def test_an_overflowed_c_stack_is_folded(crashed):
    core = crashed("recurse")
    text = dump(core).stdout
    (hidden,) = re.findall(r"\.\.\. (\d+) frames left out, like the one above", text)
    everything = crashed_engine(report("--all", core))["mixed_frames"]
    assert 3000 < int(hidden) == names(everything).count("recurse") - text.count("  recurse  ")
    assert "  callback  " in text


def test_c_frames_end_where_there_is_no_unwind_table(crashed):
    options = ["-g0", "-fno-asynchronous-unwind-tables", "-shared", "-fPIC"]
    document = report(crashed(library=compiled(*options, EXTENSION, library=None)))
    frames = crashed_engine(document)["mixed_frames"]
    assert frames[0]["detail"].endswith("callers unknown: it has no unwind table")
    assert names(frames)[:3] == ["read_through", "callback", "work"]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_program_with_no_runtime_still_gets_its_c_frames(tmp_path, compiler):
    source = tmp_path / "plain.cc"
    source.write_text(
        "namespace outer { struct box { __attribute__((noinline)) int divide(int by) {\n"
        "    return 7 / by; } }; }\n"
        "int main(int count, char **) { return outer::box().divide(count - 1) + 1; }\n"
    )
    core = crash_core(tmp_path, compiled("-O0", source, compiler=compiler, library=None))
    document = report(core, status=3)
    frames = [(f["procedure"], f["line"]) for f in document["threads"][0]["frames"]]
    assert frames == [("outer::box::divide(int)", 2), ("main", 3)]
    assert document["fault"]["cause"] == "an integer was divided by zero"


def test_locals_on_request(crashed):
    core = crashed()
    assert "slots" not in crashed_engine(report(core))["frames"][0]
    slots = crashed_engine(report("--locals", core))["frames"][2]["slots"]
    assert [slot["name"] for slot in slots] == ["self"]
    assert re.search(r"^ +self += <threading.Thread ", dump("--locals", core).stdout, re.M)
