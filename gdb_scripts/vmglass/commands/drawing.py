"""vm graph."""

import subprocess

from .. import Error
from ..export import files, objects
from ..export.picture import Picture
from ..export.waits import WaitPicture
from ..session import queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire.protocol import Flag
from .heaps import subject
from .options import Arguments, unquoted

NEWEST, OLDEST = 6, 2
NEIGHBOURS = 8


def both_ends(query: str, key: str, everything: bool, problems: list[str]) -> list[Document]:
    limits = (0,) if everything else (NEWEST, -OLDEST)
    found = [queries.ask(query, Flag.FULL | Flag.ALL, choice=-1, limit=limit) for limit in limits]
    problems += [p["message"] for p in found[-1]["problems"] if p["message"] not in problems]
    by_index = {frame["index"]: frame for document in found for frame in document[key]}
    return [by_index[index] for index in sorted(by_index)]


def draw(everything: bool) -> str:
    runtimes = queries.ask("info")["runtimes"][state.selection.runtime :][:1]
    picture = Picture()
    problems: list[str] = []
    has_choices = bool(runtimes) and runtimes[0]["has_choices"]
    choices = both_ends("choices", "choices", everything, problems) if has_choices else []
    picture.add_chain(choices, "choice")
    picture.add_chain(both_ends("bt", "frames", everything, problems), "frame")
    # The frames that only a choice point keeps alive.
    for choice in choices[: NEWEST + OLDEST]:
        pointers = {slot["word"] for slot in choice["saved"] if slot["type"] == "pointer"}
        for frame in queries.ask("bt", Flag.FULL, choice=choice["index"], limit=3)["frames"]:
            if frame["address"] and frame["address"] in pointers:
                picture.add(frame, "kept")
    return picture.dot(problems)


def draw_waits(everything: bool) -> str:
    found = queries.ask("tasks", limit=1)
    return WaitPicture(found, everything).dot([each["message"] for each in found["problems"]])


def draw_objects(arguments: Arguments) -> str:
    fields = subject(arguments.options["why" if "why" in arguments else "object"])
    if "why" in arguments:
        fields["flags"] = fields.get("flags", 0) | Flag.ALL * ("all" in arguments)
        return objects.path(queries.ask("why", **fields))
    fields["limit"] = 0 if "all" in arguments else NEIGHBOURS
    return objects.neighbourhood(*(queries.ask(q, **fields) for q in ("referrers", "referents")))


def as_svg(dot: str) -> str:
    try:
        drawn = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True)
    except OSError as error:
        raise Error("SVG needs Graphviz's `dot`. Install it, or name a .dot file.") from error
    if drawn.returncode or not drawn.stdout:
        raise Error(f"dot failed: {drawn.stderr.decode(errors='replace').strip()}")
    return drawn.stdout.decode()


def graph(arguments: Arguments) -> None:
    path = unquoted(arguments.rest)
    if len([name for name in ("waits", "object", "why") if name in arguments]) > 1:
        raise Error("Only one of -waits, -object and -why can be drawn.")
    if "why" in arguments or "object" in arguments:
        dot = draw_objects(arguments)
    else:
        dot = (draw_waits if "waits" in arguments else draw)("all" in arguments)
    if not path:
        terminal.write(dot)
        return
    files.replace(path, as_svg(dot) if path.lower().endswith(".svg") else dot)
    terminal.line(f"Wrote {path}.")
