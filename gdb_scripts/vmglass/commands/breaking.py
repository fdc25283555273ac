"""vm break, tbreak and catch. Each is a GDB breakpoint: on the procedure's machine code, on a
function that the hooks call when the event is the wanted one, or else the handle of a goal."""

import re
from typing import NamedTuple, Optional

import gdb

from .. import Error
from ..control import goals, hits, pending, plan, recorder, running
from ..control.goals import Goal, Kind
from ..control.recorder import Recorder, wishes
from ..session import native, queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire import recordings
from ..wire.protocol import Flag, to_bytes
from ..wire.text import printable
from .options import Arguments, split_condition, unquoted, whole_number

FILE_AND_LINE = re.compile(r"(.+):([0-9]+)")
PLAIN_SYMBOL = re.compile(r"[A-Za-z_][A-Za-z0-9_.$]*")


class Wish(NamedTuple):
    command: str
    name: str
    condition: str
    is_temporary: bool


class Break(NamedTuple):
    point: gdb.Breakpoint
    description: str = ""
    slot: Optional[int] = None
    goal: Optional[Goal] = None

    @property
    def title(self) -> str:
        word = "Temporary breakpoint" if self.point.temporary else "Breakpoint"
        return f"{word} {self.point.number}"

    @property
    def is_hooked(self) -> bool:
        return self.slot is not None and (self.goal is None or self.goal.is_left_to_hooks)

    @property
    def hit_count(self) -> int:
        return self.goal.hits if self.goal and not self.is_hooked else self.point.hit_count


_breaks: dict[int, Break] = {}


def location(address: int, symbol: Optional[str]) -> str:
    """By symbol where that is safe, so that it survives the next run's addresses."""
    if symbol and PLAIN_SYMBOL.fullmatch(symbol):
        try:
            if not address or int(gdb.parse_and_eval(f"&'{symbol}'")) == address:
                # An expression that names a library's symbol is disabled by the next run.
                by_name = not address or (
                    symbol.startswith("vmg_stop_") and gdb.solib_name(address)
                )
                return symbol if by_name else f"*&'{symbol}'"
        except gdb.error:
            pass
    return f"*{address:#x}"


def plant(where: str, wish: Wish) -> gdb.Breakpoint:
    verb = "tbreak" if wish.is_temporary else "break"
    condition = f" if {wish.condition}" if wish.condition else ""
    gdb.execute(f"with breakpoint pending on -- {verb} {where}{condition}", to_string=True)
    return max(gdb.breakpoints(), key=lambda point: point.number)


def plant_at(address: int, symbol: Optional[str], wish: Wish) -> gdb.Breakpoint:
    with native.in_c():
        return plant(location(address, symbol), wish)


def candidates(name: str) -> list[Document]:
    try:
        found: list[Document] = queries.ask("label", name=name)["labels"]
    except Error:
        return []
    return found


def require_one_meaning(name: str, labels: list[Document]) -> None:
    """Namesakes cannot be told apart by typing more, so they are all meant."""
    names = list(dict.fromkeys(label["name"] or label["address"] for label in labels))
    if len(names) > 1:
        raise Error(printable(f'"{name}" is ambiguous. It may mean: {", ".join(names)}.'))


def on_label(label: Document, wish: Wish) -> Break:
    whose = "the C function " if label["foreign"] else ""
    detail = f" ({label['detail']})" if label["detail"] else ""
    point = plant_at(int(label["address"], 16), label["symbol"], wish)
    return Break(point, whose + (label["name"] or wish.name) + detail)


def with_handle(goal: Goal, handle: gdb.Breakpoint, wish: Wish) -> Break:
    goal.handle = handle
    plan.adopt(goal)
    try:
        goal.handle.condition = wish.condition or None
    except gdb.error:
        goal.handle.delete()
        raise
    return Break(goal.handle, goal=goal)


def on_goal(goal: Goal, wish: Wish) -> Break:
    """If it proves to be one symbol of machine code, GDB needs no help with it."""
    if recorder.quietly("info")["runtimes"]:
        answer, places = plan.examine(goal)
        for note in answer["notes"]:
            terminal.line(printable(f"Note: {note}."))
        is_plain = goal.kind == Kind.PROCEDURE and not answer["confirms"] >> goal.kind & 1
        if len(places) == 1 and is_plain:
            label = recorder.quietly("label", Flag.HAS_WORD, word=places[0])["labels"][0]
            if PLAIN_SYMBOL.fullmatch(label["symbol"] or ""):
                plan.abandon(goal)
                return Break(plant_at(places[0], label["symbol"], wish), goal.description)
    return with_handle(goal, goals.make_handle(wish.command, wish.is_temporary), wish)


def write_slot(hooks: Recorder, slot: int, kinds: int, call: int, name: str) -> None:
    address = hooks.at("breaks") + slot * recordings.BREAK_SIZE
    recorder.write(address, kinds, call, text=to_bytes(name) + b"\0")
    hooks.change()


def take_slot(name: str, kinds: int, call: int) -> int:
    free = sorted(set(range(recordings.BREAKS)) - {entry.slot for entry in _breaks.values()})
    if not free:
        raise Error(f"There can be only {recordings.BREAKS} breakpoints on events. Delete one.")
    if len(to_bytes(name)) >= recordings.BREAK_SIZE - 16:
        raise Error("That name is too long.")
    wishes.make(("break", free[0]), lambda target: write_slot(target, free[0], kinds, call, name))
    return free[0]


def plant_in_hooks(slot: int, address: int, wish: Wish) -> gdb.Breakpoint:
    try:
        point = plant_at(address, f"vmg_stop_{slot}", wish)
    except gdb.error:
        free_slot(slot)
        raise
    point.silent = not terminal.has_front_end()
    pending.keep(point)
    return point


def on_events(wish: Wish, events: str, call: int) -> Break:
    name = wish.name
    kinds = recorder.quietly("recorder", text=events)["kinds"] or recordings.CALL_EVENTS
    hooks = recorder.find()
    if not recorder.emitted_kinds() & kinds:
        raise Error(f"This runtime's hooks report no {events or 'call'} events.")
    if hooks and call and call <= (recorder.call_number() or 0) - bool(events):
        terminal.line(f"Call {call} is past; this will stop in the next run.")
    slot = take_slot(name, kinds, call)
    point = plant_in_hooks(slot, hooks.stop_function(slot) if hooks else 0, wish)
    words = (events or "call", f"of {name}" if name else "", f"number {call}" if call else "")
    return Break(point, " ".join(filter(None, words)), slot)


def on_calls_to_come(wish: Wish) -> Break:
    """Whether there will be hooks is known only once the program has loaded its libraries."""
    goal = Goal(Kind.PROCEDURE, wish.name)
    goal.slot = take_slot(wish.name, recordings.CALL_EVENTS, 0)
    goal.become(True, "the run will load its runtime, or that runtime's hooks")
    # GDB does not let Python see the condition that a pending breakpoint was made with.
    point = plant_in_hooks(goal.slot, 0, wish._replace(condition=""))
    try:
        made = with_handle(goal, point, wish)
        return made._replace(description=f"call of {wish.name}", slot=goal.slot)
    except gdb.error:
        free_slot(goal.slot)
        raise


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


def on_procedure(wish: Wish) -> Break:
    name = wish.name
    info = recorder.quietly("info")
    if recorder.awaits_preload() or not (info["runtimes"] or native.has_process()):
        return on_calls_to_come(wish)
    reports_calls = info["recorders"] and recorder.emitted_kinds() & recordings.CALL_EVENTS
    if not reports_calls and plan.serves(Kind.PROCEDURE):
        return on_goal(Goal(Kind.PROCEDURE, name), wish)
    labels = candidates(name)
    is_cs_too = any(label["foreign"] for label in labels)
    if not knows_its_procedures(info):
        labels = [label for label in labels if not label["foreign"]]
    if labels and all(label["machine_code"] for label in labels):
        require_one_meaning(name, labels)
        if len(labels) == 1:
            return on_label(labels[0], wish)
        return on_goal(Goal(Kind.PROCEDURE, name), wish)
    for_c = f"For the C function of that name, use `break {name}`."
    if info["runtimes"] and not reports_calls:
        raise without_hooks(name, bool(labels), for_c * is_cs_too)
    made = on_events(wish, "", 0)
    if not labels and native.has_process():
        terminal.line(f'No label is named "{name}" yet; calls are matched by name as they happen.')
    if is_cs_too and not labels:
        terminal.line(for_c)
    return made


def choose(wish: Wish, arguments: Arguments) -> Break:
    events, call = arguments.options.get("event", ""), arguments.number("call", 0)
    place = FILE_AND_LINE.fullmatch(wish.name)
    if "call" in arguments and not call:
        raise Error("Calls are numbered from 1.")
    if place and (events or call):
        raise Error("-event and -call take a procedure, not a line.")
    if place:
        line = whole_number(place[2], "A line")
        if not line:
            raise Error("Lines are numbered from 1.")
        return on_goal(Goal(Kind.LINE, unquoted(place[1]), line), wish)
    if not wish.name and not events and not call:
        raise Error("Argument required: a procedure, FILE:LINE, -event or -call.")
    return on_events(wish, events, call) if events or call else on_procedure(wish)


def list_breaks() -> None:
    for _, entry in sorted(_breaks.items()):
        goal, count = entry.goal, entry.hit_count
        text = entry.description
        if goal:
            text = "pending: " * goal.is_pending + goal.description
            text += f" (hit {count} time{'s' * (count > 1)})" * bool(count)
        terminal.line(printable(f"{entry.title}: {text}"))
    if not _breaks:
        terminal.line("No `vm break` breakpoints.")


def wish_of(verb: str, arguments: Arguments) -> Wish:
    if native.is_core():
        recorder.require_live()
    name, condition = split_condition(arguments.rest)
    is_temporary = verb == "tbreak" or "temporary" in arguments
    words = ("vm", verb, "-uncaught" * ("uncaught" in arguments), name)
    return Wish(" ".join(filter(None, words)), name, condition, is_temporary)


def keep(made: Break) -> None:
    _breaks[made.point.number] = made
    if made.goal:
        made.goal.tell()
    else:
        terminal.line(printable(f"{made.title} stops at {made.description}."))


def break_(arguments: Arguments) -> None:
    if arguments.rest or arguments.options:
        keep(choose(wish_of("break", arguments), arguments))
    else:
        list_breaks()


def tbreak(arguments: Arguments) -> None:
    keep(choose(wish_of("tbreak", arguments), arguments))


def catch(arguments: Arguments) -> None:
    wish = wish_of("catch", arguments)
    kind = Kind.UNCAUGHT if "uncaught" in arguments else Kind.RAISE
    keep(on_goal(Goal(kind, unquoted(wish.name)), wish))


def free_slot(slot: int) -> None:
    wishes.actions.pop(("break", slot), None)
    try:
        hooks = None if native.is_core() else recorder.find()
        if hooks:
            write_slot(hooks, slot, 0, 0, "")
    except (Error, gdb.error):
        pass  # The process is running or gone; an unwatched stop function is harmless.


def on_deleted(point: gdb.Breakpoint) -> None:
    entry = _breaks.pop(point.number, None)
    if entry and entry.slot is not None:
        free_slot(entry.slot)


def on_stop(event: object) -> None:
    """At a hook, GDB's own account would be of our C function, so it is left out."""
    own = [_breaks[p.number] for p in hits.causes(event) if p.is_valid() and p.number in _breaks]
    spoken = [entry for entry in own if not hits.is_silenced(entry.point)]
    spoken = [entry for entry in spoken if entry.slot is not None or not entry.point.silent]
    for entry in spoken:
        if entry.point.silent:
            terminal.line("\n" + printable(f"{entry.title}, {entry.description}"))
    if spoken:
        running.announce()


def on_exit(_event: object) -> None:
    """Hooks match names only as calls happen, so a wrong one shows no sooner than this."""
    for entry in _breaks.values():
        point = entry.point
        if entry.is_hooked and point.is_valid() and point.enabled and not point.condition:
            if not entry.hit_count:
                terminal.line(printable(f"{entry.title} saw no {entry.description}."))


gdb.events.exited.connect(on_exit)
gdb.events.breakpoint_deleted.connect(on_deleted)
gdb.events.stop.connect(on_stop)
