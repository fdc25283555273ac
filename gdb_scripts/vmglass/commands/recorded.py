"""vm trace, vm allocs and vm profile."""

import struct

import gdb

from .. import Error
from ..control import recorder
from ..control.recorder import Recorder, wishes
from ..export import exports, files
from ..session import native, queries, terminal
from ..session.state import state
from ..wire import recordings
from ..wire.protocol import Flag, to_bytes
from ..wire.recordings import THREAD
from .look import count, show
from .options import Arguments

OPTIONS = {"time": recordings.TIME, "registers": recordings.SNAPSHOTS, "stacks": recordings.STACKS}


def say_when(now: bool, what: str) -> None:
    terminal.line(f"{what}." if now else f"{what}, from when the program starts.")


def switch(arguments: Arguments, main: int, name: str) -> bool:
    """Handles `on` and `off`; returns whether it was one of them."""
    if arguments.rest not in ("on", "off"):
        return False
    on = arguments.rest == "on"
    options = sum(bit for option, bit in OPTIONS.items() if option in arguments)
    bits = main | options if on else options or main
    for bit in (bit for bit in (main, *OPTIONS.values()) if bit & bits):

        def write(hooks: Recorder, bit: int = bit) -> None:
            hooks.change(switches=hooks.get("switches") & ~bit | bit * on)

        now = wishes.make(("switch", bit), write)
    say_when(now, f"{name if bits & main else 'That'} is {arguments.rest}")
    return True


def thread_records() -> list[int]:
    if not recorder.find():
        raise Error(recorder.NO_HOOKS if native.has_process() else "The program is not running.")
    return [int(thread["address"], 16) for thread in recorder.threads()]


def select_calls(specification: str) -> None:
    recorder.quietly("recorder", name=specification)

    def write(hooks: Recorder) -> None:
        recorder.write(hooks.at("selection"), text=to_bytes(specification) + b"\0")
        hooks.change()

    say_when(wishes.make("selection", write), f"Tracing selects {specification or 'every call'}")


def select_events(names: str) -> None:
    kinds = recorder.quietly("recorder", text=names)["kinds"] or recordings.ALL_EVENTS
    now = wishes.make("events", lambda hooks: hooks.change(traced_kinds=kinds))
    say_when(now, f"Tracing records {names or 'every kind of event'}")


def export(path: str, text: str) -> None:
    files.replace(path, text)
    terminal.line(f"Wrote {path}.")


def trace(arguments: Arguments) -> None:
    verb, _, rest = arguments.rest.partition(" ")
    if switch(arguments, recordings.TRACE, "Tracing"):
        return
    if verb in ("select", "events"):
        (select_calls if verb == "select" else select_events)(rest.strip())
        return
    if arguments.rest == "clear":
        recorder.require_live()
        for thread in thread_records():
            latest = recorder.read(thread + THREAD["next_sequence"])
            recorder.write(thread + THREAD["first_sequence"], latest)
        return
    fields = {
        "name": arguments.options.get("procedure", ""),
        "text": arguments.options.get("event", ""),
        "engine": arguments.number("engine", -1),
        "limit": count(arguments.rest),
    }
    if "chrome" in arguments:
        export(arguments.options["chrome"], exports.chrome(queries.ask("trace", 0, **fields)))
    else:
        show("trace", arguments, 0, **fields)


def words_at(address: int, size: int) -> list[int]:
    data = gdb.selected_inferior().read_memory(address, size)
    return list(struct.unpack(f"{native.byte_order()}{size // 8}Q", data))


def allocation_counters() -> dict[int, int]:
    """The nonzero ones, by address."""
    counters = {}
    for thread in thread_records():
        start, rows = thread + THREAD["unattributed"], thread + THREAD["allocators"]
        for index, value in enumerate(words_at(start, thread + recordings.THREAD_SIZE - start)):
            address = start + 8 * index
            is_key = address >= rows and (address - rows) % recordings.ALLOCATOR_ROW_SIZE == 0
            if value and not is_key:
                counters[address] = value
    return counters


def allocs(arguments: Arguments) -> None:
    if switch(arguments, recordings.ALLOCS, "Allocation tracking"):
        return
    process = gdb.selected_inferior().pid
    if arguments.rest == "mark":
        state.marks[process] = allocation_counters()
        terminal.line("Marked. `vm allocs -since` shows what changes.")
    elif arguments.rest == "reset":
        recorder.require_live()
        for address in allocation_counters():
            recorder.write(address, 0)
        state.marks.pop(process, None)
    elif "since" in arguments and process not in state.marks:
        raise Error("There is no mark in this process. Use `vm allocs mark`.")
    else:
        since = Flag.SINCE_MARK * ("since" in arguments)
        show("allocs", arguments, since, limit=abs(count(arguments.rest)))


def reset_table(table: int) -> None:
    """Rows stay, because the target's live calls point to them."""
    rows, capacity, _, _ = words_at(table, 32)
    step = recordings.PROFILE_ROW_SIZE
    if capacity > 1 << 24:
        raise Error("The profile is damaged.")
    kinds = words_at(rows, capacity * step)[:: step // 8] if rows else []
    for index in (index for index, kind in enumerate(kinds) if kind):
        zeros = bytes(recordings.PROFILE_OWN - recordings.PROFILE_COUNTS)
        recorder.write(rows + index * step + recordings.PROFILE_COUNTS, text=zeros)
    recorder.write(table + 24, 0)


def profile(arguments: Arguments) -> None:
    if switch(arguments, recordings.PROFILE, "Profiling"):
        return
    if arguments.rest == "reset":
        recorder.require_live()
        for thread in thread_records():
            reset_table(thread + THREAD["profile"])
            reset_table(thread + THREAD["stacks"])
        return
    wanted = [form for form in exports.PROFILE_FORMATS if form in arguments]
    sides = ("callers" in arguments) + 2 * ("callees" in arguments)
    if sides and not arguments.rest:
        raise Error("-callers and -callees need a procedure.")
    for form in wanted:
        document = queries.ask("profile", name=arguments.rest)
        text = exports.PROFILE_FORMATS[form](document, bool(arguments.rest))
        export(arguments.options[form], text)
    if not wanted:
        show("profile", arguments, name=arguments.rest, type=sides % 3)
