"""vm heap, vm why and vm referrers."""

import json
from typing import Any

from .. import Error
from ..export import census, files
from ..session import expressions, names, queries, terminal
from ..session.queries import Document
from ..wire.protocol import Flag
from ..wire.text import printable
from .look import show, variable_rather_than_c
from .options import Arguments, unquoted

MODES = ("retained", "save", "compare", "snapshot")
LONGEST_FINDINGS = 1 << 17


def subject(typed: str, is_c: bool = False) -> dict[str, Any]:
    """The fields of a request that say which object is meant."""
    if not is_c and variable_rather_than_c(typed, typed):
        return {"name": typed}
    word = expressions.word(typed) if is_c else names.c_word(typed)
    return {"flags": Flag.HAS_WORD, "word": word}


def show_about(query: str, arguments: Arguments) -> None:
    typed = arguments.expect("a variable, a path or an address")
    show(query, arguments, limit=arguments.number("limit", 0), **subject(typed, "c" in arguments))


def why(arguments: Arguments) -> None:
    show_about("why", arguments)


def referrers(arguments: Arguments) -> None:
    show_about("referrers", arguments)


def take_census(from_tty: bool) -> Document:
    pieces: list[str] = []
    queries.run_at_length(queries.request("heap", Flag.JSON), from_tty, pieces.append)
    return dict(json.loads("".join(pieces)))


def say_written(path: str, found: Document) -> None:
    terminal.line(f"Wrote {path}." + " The census is incomplete." * (not found["complete"]))
    for note in found["notes"]:
        terminal.line(printable(f"Note: {note}."))
    for problem in found["problems"]:
        terminal.line(printable(f"Problem: {problem['message']}."))


def save(path: str, from_tty: bool) -> None:
    with files.replacing(path) as file:
        found = take_census(from_tty)
        json.dump(found, file, indent=1)
    say_written(path, found)


def compare(path: str, arguments: Arguments) -> None:
    changes = census.growth(census.load(path), take_census(arguments.from_tty))
    most = arguments.number("limit", 0 if "all" in arguments else census.ROWS_SHOWN)
    terminal.write(
        json.dumps(changes) + "\n" if "json" in arguments else census.as_text(changes, most, "-all")
    )


def export_snapshot(path: str, from_tty: bool) -> None:
    # The text is too large to hold. Its findings, which come last, do not belong in the file.
    held = ""

    def write(text: str) -> None:
        nonlocal held
        held += text
        file.write(held[:-LONGEST_FINDINGS])
        held = held[-LONGEST_FINDINGS:]

    with files.replacing(path) as file:
        queries.run_at_length(queries.request("heap-snapshot", Flag.JSON), from_tty, write)
        last, key, findings = held.rpartition(', "complete": ')
        file.write(last + "}\n")
    say_written(path, json.loads("{" + key[1:] + findings))


def heap(arguments: Arguments) -> None:
    modes = [f"-{mode}" for mode in MODES if mode in arguments]
    if len(modes) > 1:
        raise Error(f"{modes[0]} cannot be combined with {modes[1]}.")
    limit = arguments.number("limit", 0)
    if "retained" in arguments and arguments.rest:
        show_about("retained", arguments)
    elif "retained" in arguments:
        show("retained", arguments, limit=limit)
    elif not modes:
        query = "instances" if arguments.rest else "heap"
        show(query, arguments, limit=limit, name=unquoted(arguments.rest))
    else:
        arguments.expect_nothing()
        path = arguments.options[modes[0][1:]]
        if "compare" in arguments:
            compare(path, arguments)
        else:
            (save if "save" in arguments else export_snapshot)(path, arguments.from_tty)
