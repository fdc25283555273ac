"""Sends a query to the walker, wherever it runs, with the user's settings and selection."""

import json
from typing import Any, Callable, Optional

import gdb

from .. import Error
from ..wire import library
from ..wire.protocol import Flag, Request, Status
from . import native, settings, terminal
from .inferior import Inferior
from .state import state

Document = dict[str, Any]
# These need more memory than a program should be asked for.
HOST_ONLY = (
    "tasks task heap instances why referrers referents retained check-heap heap-snapshot".split()
)
WITHOUT_PROCESS = ("info", "label", "complete", "recorder", "stop-set", "stop-abilities")


def limit(name: str) -> int:
    """0 for unlimited."""
    value = gdb.parameter(name)
    return value if isinstance(value, int) and value > 0 else 0


def request(query: str, flags: int = 0, **fields: Any) -> Request:
    selection = state.selection
    if not native.has_process():
        if query not in WITHOUT_PROCESS:
            raise Error("The program is not running. Use `run`, or open a core file.")
        flags |= Flag.NO_PROCESS
    flags |= Flag.RAW_ADDRESSES * bool(settings.raw_addresses.value)
    flags |= Flag.WITH_SOURCE * bool(settings.source.value)
    flags |= Flag.BASENAMES * (gdb.parameter("filename-display") == "basename")
    defaults: dict[str, Any] = {
        "runtime": selection.runtime,
        "engine": selection.engine,
        "choice": selection.choice,
        "frame": selection.frame,
        "elements": limit("print elements"),
        "depth": limit("print max-depth"),
    }
    return Request(query, int(flags), **{**defaults, **fields})


def without_source(wanted: Request) -> Request:
    return wanted._replace(flags=wanted.flags & ~Flag.WITH_SOURCE.value)


def helpers_entry() -> tuple[int, int]:
    if native.is_core():
        raise Error(
            "Target mode runs code in the process, and a core file cannot run. "
            "Use `set vm helpers host`."
        )
    helpers = document(request("info"), on_host=True)["helpers"]
    if not helpers or not helpers[0]["address"]:
        raise Error(
            "The program has no helpers for target mode. Link it with libvmglass.a and "
            "`-u vmg_target_query`, or use `set vm helpers host`."
        )
    return int(helpers[0]["address"], 16), helpers[0]["count"]


def can_call_target() -> bool:
    # A thread that GDB takes to be running is in a breakpoint's condition, where a call can hang.
    thread = gdb.selected_thread()
    return state.may_execute() and (thread is None or thread.is_stopped())


def run(
    wanted: Request,
    write: Callable[[str], object],
    on_host: bool = False,
    may_switch: bool = True,
    progress: Optional[Callable[[str], None]] = None,
) -> Status:
    on_host |= wanted.query in HOST_ONLY
    in_target = settings.helpers.value == "target" and not on_host and native.has_process()
    entry = helpers_entry() if in_target and can_call_target() else None
    with Inferior(may_switch, progress) as inferior:
        wanted = wanted._replace(thread=inferior.threads.current)
        if entry is None:
            return library.run(wanted, inferior, write)
        from . import target_helpers

        return target_helpers.run(wanted, inferior, write, *entry)


def run_at_length(
    wanted: Request, from_tty: bool, write: Optional[Callable[[str], object]] = None
) -> Status:
    """Shows its progress on a terminal, where the result goes too unless `write` takes it."""
    progress = terminal.Progress()
    report = progress.report if from_tty and terminal.is_terminal() else None
    try:
        return run(wanted, write or progress.write, progress=report)
    finally:
        progress.erase()


def show(wanted: Request, from_tty: bool) -> Status:
    wanted = wanted._replace(width=limit("width"), styles=terminal.styles(from_tty))
    return run_at_length(wanted, from_tty)


def document(wanted: Request, on_host: bool = False, may_switch: bool = True) -> Document:
    pieces: list[str] = []
    run(wanted._replace(flags=wanted.flags | Flag.JSON), pieces.append, on_host, may_switch)
    parsed: Document = json.loads("".join(pieces))
    return parsed


def ask(query: str, flags: int = 0, **fields: Any) -> Document:
    return document(request(query, flags, **fields))


def quietly(query: str, flags: int = 0, **fields: Any) -> Document:
    """Never runs the program's code. It is empty if there is no answer."""
    try:
        return document(without_source(request(query, flags, **fields)), on_host=True)
    except (Error, gdb.error):
        return {}


def all_runtimes() -> list[Document]:
    """For printers and filters, which are called too often to ask."""

    def find() -> list[Document]:
        found = document(Request("info"), on_host=True, may_switch=False)
        return list(found["runtimes"])

    known = state.loaded("runtimes", find)
    # A runtime may not be readable until the loader has relocated it.
    if not all(runtime["readable"] for runtime in known):
        known[:] = find()
    return known


def runtimes() -> list[Document]:
    """The readable ones."""
    return [each for each in all_runtimes() if each["readable"] or settings.helpers.value != "host"]
