"""vm break. Each one is an ordinary GDB breakpoint: on the procedure's machine code, or on a
function that the hooks call when the event is the wanted one."""

import re
from typing import NamedTuple, Optional

import gdb

from .. import Error
from ..control import recorder, running
from ..control.recorder import Recorder, wishes
from ..session import native, queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire import recordings
from ..wire.protocol import to_bytes
from ..wire.text import printable
from .options import Arguments

CONDITION = re.compile(r"(?:^|\s)if(?:\s+(.+))?$")
PLAIN_SYMBOL = re.compile(r"[A-Za-z_][A-Za-z0-9_.$]*")


class Break(NamedTuple):
    point: gdb.Breakpoint
    description: str
    slot: Optional[int]


_breaks: dict[int, Break] = {}


def plant(address: int, symbol: Optional[str]) -> gdb.Breakpoint:
    """By symbol where that is safe, so that it survives the next run's addresses."""
    with native.in_c():
        if symbol and PLAIN_SYMBOL.fullmatch(symbol):
            try:
                if not address or int(gdb.parse_and_eval(f"&'{symbol}'")) == address:
                    # An expression that names a library's symbol is disabled by the next run.
                    by_name = not address or (
                        symbol.startswith("vmg_stop_") and gdb.solib_name(address)
                    )
                    return gdb.Breakpoint(symbol if by_name else f"*&'{symbol}'")
            except gdb.error:
                pass
        return gdb.Breakpoint(f"*{address:#x}")


def plant_conditional(symbol: str, condition: str) -> gdb.Breakpoint:
    """GDB disables a pending breakpoint that is given its condition after it is made."""
    gdb.execute(f"with breakpoint pending on -- break {symbol} if {condition}")
    return max(gdb.breakpoints(), key=lambda point: point.number)


def candidates(name: str) -> list[Document]:
    try:
        found: list[Document] = queries.ask("label", name=name)["labels"]
    except Error:
        return []
    return found


def on_machine_code(name: str, labels: list[Document]) -> Break:
    if len(labels) > 1:
        names = ", ".join(label["name"] or label["address"] for label in labels)
        raise Error(printable(f'"{name}" is ambiguous. It may mean: {names}.'))
    label = labels[0]
    whose = "the C function " if label["foreign"] else ""
    description = (
        whose + (label["name"] or name) + (f" ({label['detail']})" if label["detail"] else "")
    )
    return Break(plant(int(label["address"], 16), label["symbol"]), description, None)


def write_slot(hooks: Recorder, slot: int, kinds: int, call: int, name: str) -> None:
    address = hooks.at("breaks") + slot * recordings.BREAK_SIZE
    recorder.write(address, kinds, call, text=to_bytes(name) + b"\0")
    hooks.change()


def on_events(name: str, events: str, call: int, condition: str) -> Break:
    kinds = recorder.quietly("recorder", text=events)["kinds"] or recordings.CALL_EVENTS
    free = sorted(set(range(recordings.BREAKS)) - {entry.slot for entry in _breaks.values()})
    hooks = recorder.find()
    if not free:
        raise Error(f"There can be only {recordings.BREAKS} breakpoints on events. Delete one.")
    if len(to_bytes(name)) >= recordings.BREAK_SIZE - 16:
        raise Error("That name is too long.")
    if not recorder.emitted_kinds() & kinds:
        raise Error(f"This runtime's hooks report no {events or 'call'} events.")
    if hooks and call and call <= (recorder.call_number() or 0) - bool(events):
        terminal.line(f"Call {call} is past; this will stop in the next run.")
    slot = free[0]
    wishes.make(("break", slot), lambda target: write_slot(target, slot, kinds, call, name))
    if condition and not hooks:
        point = plant_conditional(f"vmg_stop_{slot}", condition)
    else:
        point = plant(hooks.stop_function(slot) if hooks else 0, f"vmg_stop_{slot}")
    words = (events or "call", f"of {name}" if name else "", f"number {call}" if call else "")
    return Break(point, " ".join(filter(None, words)), slot)


def knows_its_procedures(info: Document) -> bool:
    """If not, a name that only C is known to have may still be the language's."""
    selected = [each for each in info["runtimes"] if each["index"] == state.selection.runtime]
    return any(each.get("names_procedures") for each in selected)


def without_hooks(name: str, is_known: bool, for_c: str) -> Error:
    started = "" if native.has_process() else " It may be known once the program has started."
    unknown = f'No procedure in machine code is named "{name}".{started}'
    return Error(
        f"{f'{name} is not machine code.' if is_known else unknown} "
        "Other code needs hooks that report calls, which this program lacks. "
        "See `vmglass flags RUNTIME --hooks`. "
        + (for_c or "GDB's own `break` stops in C functions.")
    )


def choose(name: str, arguments: Arguments, condition: str) -> Break:
    events, call = arguments.options.get("event", ""), arguments.number("call", 0)
    if "call" in arguments and not call:
        raise Error("Calls are numbered from 1.")
    if recorder.awaits_preload():
        return on_events(name, events, call, condition)
    info = recorder.quietly("info")
    labels = candidates(name) if name else []
    is_cs_too = any(label["foreign"] for label in labels)
    if not knows_its_procedures(info):
        labels = [label for label in labels if not label["foreign"]]
    if labels and not events and not call and all(label["machine_code"] for label in labels):
        return on_machine_code(name, labels)
    for_c = f"For the C function of that name, use `break {name}`."
    reports_calls = info["recorders"] and recorder.emitted_kinds() & recordings.CALL_EVENTS
    if info["runtimes"] and not reports_calls and not events and not call:
        raise without_hooks(name, bool(labels), for_c * is_cs_too)
    made = on_events(name, events, call, condition)
    if name and not labels and native.has_process():
        terminal.line(f'No label is named "{name}" yet; calls are matched by name as they happen.')
    if is_cs_too and not labels:
        terminal.line(for_c)
    return made


def list_breaks() -> None:
    for number, entry in sorted(_breaks.items()):
        terminal.line(printable(f"Breakpoint {number}: {entry.description}"))
    if not _breaks:
        terminal.line("No `vm break` breakpoints.")


def break_(arguments: Arguments) -> None:
    if not arguments.rest and not arguments.options:
        list_breaks()
        return
    if native.is_core():
        recorder.require_live()
    condition = CONDITION.search(arguments.rest)
    if condition and not condition[1]:
        raise Error("A condition must follow `if`.")
    name = CONDITION.sub("", arguments.rest).strip()
    if not name and not arguments.options:
        raise Error("Argument required: a procedure, -event or -call.")
    made = choose(name, arguments, condition[1] if condition else "")
    _breaks[made.point.number] = made
    try:
        if condition and not made.point.pending:
            made.point.condition = condition[1]
    except gdb.error:
        made.point.delete()
        raise
    terminal.line(printable(f"Breakpoint {made.point.number} stops at {made.description}."))


def on_deleted(point: gdb.Breakpoint) -> None:
    entry = _breaks.pop(point.number, None)
    if entry is None or entry.slot is None:
        return
    wishes.actions.pop(("break", entry.slot), None)
    try:
        hooks = None if native.is_core() else recorder.find()
        if hooks:
            write_slot(hooks, entry.slot, 0, 0, "")
    except (Error, gdb.error):
        pass  # The process is running or gone; an unwatched stop function is harmless.


def on_stop(event: object) -> None:
    points = getattr(event, "breakpoints", ())
    if any(p.is_valid() and p.number in _breaks and not p.silent for p in points):
        running.announce()


gdb.events.breakpoint_deleted.connect(on_deleted)
gdb.events.stop.connect(on_stop)
