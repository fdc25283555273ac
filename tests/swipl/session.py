"""Runs an SWI-Prolog under GDB, and compares what vmglass shows with what it says of itself."""

import json
import os
import re
from contextlib import contextmanager
from pathlib import Path

from support import run
from support.debugger import Gdb

PROGRAMS = Path(__file__).parent / "programs"
SWIPL = Path(os.environ.get("VMGLASS_SWIPL", "/usr/bin/swipl"))
# A cleanup handler runs in a query of its own, where the runtime's walk of choice points ends.
IN_A_QUERY_OF_ITS_OWN = "cleanup"


def includes(swipl):
    """Installed, or in a build folder."""
    home = re.search(r'PLBASE="(.*)"', run(swipl, "--dump-runtime-variables").stdout)[1]
    return [f"-I{home}/include", f"-I{home}/../../src", f"-I{home}/../../src/os"]


def library_of(swipl):
    return Path(re.search(r"libswipl\S* => (\S+)", run("ldd", swipl.resolve()).stdout)[1])


def environment(swipl, folder):
    library = folder / "foreign.so"
    if not library.exists():
        options = ["-O1", "-g", "-shared", "-fPIC", *includes(swipl)]
        run("gcc", *options, PROGRAMS / "foreign.c", "-o", library)
    return {"FOREIGN": str(library), "ACCOUNTS": str(folder / "accounts"), "LC_ALL": "C.UTF-8"}


def arguments(program, goal):
    return ["-f", "none", "--no-packs", "-q", "-g", goal, "-t", "halt", str(PROGRAMS / program)]


@contextmanager
def started(swipl, folder, program, goal="main", stop="here"):
    with Gdb(swipl, env=environment(swipl, folder)) as gdb:
        gdb("set breakpoint pending on", "handle SIGUSR2 nostop noprint", f"break {stop}")
        gdb.output = gdb(f"run {' '.join(arguments(program, goal))} </dev/null")
        assert "Breakpoint 1" in gdb.output.rsplit("Starting program", 1)[1], gdb.output
        yield gdb


def accounts(folder):
    return [json.loads(line) for line in (folder / "accounts").read_text().splitlines()]


def normal(text):
    """Asking for a variable may move it, and so rename it. A blob has no portable text."""
    names = {}
    text = re.sub(r"<(\w+)>\([^()]*\)| ?<(\w+) blob at \w+>", lambda m: f"<{m[1] or m[2]}>", text)
    return re.sub(r"\b_G?\d+\b", lambda m: names.setdefault(m[0], f"_{len(names)}"), text)


def same_term(shown, written):
    """Or as far as neither is cut. `written` is null for a cyclic term."""
    if shown == "<unset>":
        return normal(written) == "_0"
    if written is None:
        return "..." in shown
    shown, written = normal(shown), normal(written)
    cuts = [re.search(r"""["|,]?(?<!{)\.\.\.""", text) for text in (shown, written)]
    end = min((cut.start() for cut in cuts if cut), default=None)
    return shown[:end] == written[:end]


def clause_number(frame):
    number = re.search(r"clause (\d+)", frame["detail"] or "")
    return number and int(number[1])


def position(label):
    return label and int(label.rsplit("+", 1)[1])


def check_source(shown, own):
    if "file" in own:
        assert (shown["file"], shown["line"]) == (own["file"], own["line"]), (shown, own)
        assert clause_number(shown) == own["number"], (shown, own)


def check_frames(frames, account):
    """Returns how many variables were compared."""
    assert [frame["procedure"] for frame in frames[:2]] == ["oracle:here/1", "oracle:stop/1"]
    assert len(frames) - 2 == len(account["frames"])
    compared = 0
    for shown, own in zip(frames[2:], account["frames"]):
        assert (shown["offset"], shown["procedure"]) == (own["offset"], own["procedure"])
        check_source(shown, own)
        # After a wakeup at the end of a fact, the runtime gives an offset from outside the clause.
        if own["pc"] in range(own.get("length", 0)):
            assert position(shown["label"]) == own["pc"], (shown, own)
        if "slots" not in shown:
            continue
        assert len(shown["slots"]) == len(own["variables"]), (shown, own)
        assert {slot["name"]: slot["value"] for slot in shown["saved"]}["level"] == str(
            own["level"]
        )
        for slot, written in zip(shown["slots"], own["variables"]):
            assert same_term(slot["value"], written), (shown["procedure"], slot, written)
            compared += 1
    return compared


def check_choices(choices, account):
    # The runtime's walk passes over those that only its debugger uses, but for the first.
    own_choices = [own for own in account["choices"] if own["type"] != "debug"]
    choices = [choice for choice in choices if choice["layout"] != "debug"]
    if account["name"] == IN_A_QUERY_OF_ITS_OWN:
        assert len(choices) > len(own_choices)
        choices = choices[: len(own_choices)]
    assert len(choices) == len(own_choices), account["name"]
    for shown, own in zip(choices, own_choices):
        assert (shown["offset"], shown["layout"]) == (own["offset"], own["type"])
        assert shown["procedure"] == own["procedure"]
        check_source(shown, own)
        if own["type"] == "jump":
            assert position(shown["alternative"]) == own["pc"], (shown, own)
        if "saved" in shown:
            saved = {slot["name"]: slot["value"] for slot in shown["saved"]}
            assert saved["frame"] == f"local+{own['frame']}"


def has_descriptor(gdb):
    """As a build for `make test-swipl` may."""
    return "Helpers in the program: yes" in gdb("vm info")
