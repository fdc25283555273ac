"""The Python that does not need GDB."""

import random
import re

import pytest
from support import ROOT, run
from support.examples import compiled, workspace
from vmglass import Error
from vmglass.commands.catalogue import COMMANDS
from vmglass.commands.options import Arguments
from vmglass.wire import protocol, recordings
from vmglass.wire.text import encodable, printable


@pytest.mark.parametrize(
    "typed, options, rest",
    [
        ("-j -choice 3 7", {"json": "", "choice": "3"}, "7"),
        ("x + 1 -json -choice 2", {"json": "", "choice": "2"}, "x + 1"),
        ("-5", {}, "-5"),
        ("a -j", {}, "a -j"),
        ("-- -json", {}, "-json"),
        ('-chrome "a b" c', {"chrome": "a b"}, "c"),
    ],
)
def test_options(typed, options, rest):
    parsed = Arguments(typed, "json choice= chrome=")
    assert (parsed.options, parsed.rest) == (options, rest)


def test_any_typing_parses_or_gets_an_error():
    generator = random.Random(1)
    pieces = ["-json", "-ch", "-choice", "--", "-", '"', " ", " ", "\t", "3", "é", "\\", "-x"]
    outcomes = set()
    for _ in range(3000):
        try:
            Arguments("".join(generator.choices(pieces, k=6)), "json choice= chrome=").number(
                "choice", 0
            )
            outcomes.add("parsed")
        except Error as error:
            outcomes.add(str(error).split()[0])
    assert outcomes == {"parsed", "Ambiguous", "Unknown", "Option", "-choice"}


def test_text():
    assert printable("a\x1b\n\x9b\u202e\udcffé") == "a\\x1b\\n\\u009b\\u202e\\xffé"
    assert encodable("é", "ANSI_X3.4-1968") == encodable("é", "no such charset") == "\\xe9"


def test_python_mirrors_the_c_layouts():
    expected = {f"offsetof(vmg_recorder, {k})": v for k, v in recordings.RECORDER.items()}
    expected |= {f"offsetof(vmg_thread_record, {k})": v for k, v in recordings.THREAD.items()}
    expected |= {f"VMG_{flag.name}": flag.value for flag in protocol.Flag}
    told = {"VMG_ASK_PROGRESS": "VMG_TELL_PROGRESS"}
    asked = {f"VMG_ASK_{ask.name}": ask.value for ask in protocol.Ask}
    expected |= {told.get(name, name): value for name, value in asked.items()}
    for (
        name
    ) in (
        "TRACE ALLOCS PROFILE TIME SNAPSHOTS STACKS ALL_EVENTS BREAKS WATCHES STEP_TO_REDO".split()
    ):
        expected[f"VMG_{name}"] = getattr(recordings, name)
    expected |= {
        "sizeof(vmg_request)": len(protocol.Request("").pack()),
        "sizeof(vmg_question)": protocol.QUESTION_SIZE,
        "sizeof(vmg_answer)": protocol.ANSWER_SIZE,
        "sizeof(vmg_thread_record)": recordings.THREAD_SIZE,
        "sizeof(vmg_break)": recordings.BREAK_SIZE,
        "sizeof(vmg_profile_row)": recordings.PROFILE_ROW_SIZE,
        "offsetof(vmg_profile_row, own)": recordings.PROFILE_OWN,
        "VMG_TYPE_VALUE": protocol.VALUE_TYPE,
    }
    source = workspace() / "layouts.c"
    prints = "".join(f'printf("%d\\n", (int)({name}));' for name in expected)
    source.write_text(
        f'#include <stdio.h>\n#include "recordings/recordings.h"\nint main(void) {{{prints}}}\n'
    )
    printed = run(compiled(source, "-I", ROOT / "c_helpers", library=None)).stdout.split()
    assert dict(zip(expected, map(int, printed))) == expected


def test_the_manual_has_every_command_option_and_variable():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for name, (_, options, _, _) in COMMANDS.items():
        assert f"`vm {name}" in manual
        assert all(f"-{option.rstrip('=')}" in manual for option in options.split()), name
    settings = (ROOT / "c_helpers/recorders/settings.c").read_text()
    assert all(f"`{name}`" in manual for name in re.findall(r'"(VMGLASS\w*)"', settings))
