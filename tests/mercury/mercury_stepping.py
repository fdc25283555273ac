"""Steps the driver by instructions, and records what vmglass says at each."""

import re
from dataclasses import dataclass

# Long calls that move no Mercury register: each is entered, and then run to its end.
SKIPPED = re.compile(
    r"write_report|stop_here|before_tables|MR_create_or_reuse_zone|MR_release_zone"
    r"|MR_create_context|MR_table_mmos_setup\w+|MR_GC_\w+|(?!\w*jmp)\w+@plt"
)


@dataclass
class Stop:
    place: str
    problems: list
    frames: list


def look(gdb, place):
    documents = [gdb.json(command) for command in ("vm bt -full", "vm check", "vm engines")]
    problems = {problem["message"] for document in documents for problem in document["problems"]}
    return Stop(place, sorted(problems), documents[0]["frames"])


def stops(gdb, most):
    """Looks at up to `most` instructions, or until the process is about to end."""
    for _ in range(most):
        place = gdb("info symbol $pc").partition(" in section")[0]
        function = place.split()[0]
        if function.startswith("_exit"):
            return
        yield look(gdb, place)
        if SKIPPED.fullmatch(function):
            run_to_return(gdb)
        else:
            gdb("stepi")


def run_to_return(gdb):
    """From a function's first instruction. `finish` cannot always unwind into Mercury code."""
    gdb("tbreak *(*(void **)$sp)")
    while "SIGTRAP" in gdb("continue"):
        pass
