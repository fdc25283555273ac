"""Resuming the program until one of our own breakpoints, and saying where it stopped."""

from contextlib import contextmanager
from typing import Iterable, Iterator, NamedTuple, Optional

import gdb

from .. import Error
from ..session import native, queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire.protocol import Flag
from ..wire.text import printable
from . import hits, recorder

CALLS = ("interpreted", "compiled")


class Frame(NamedTuple):
    """What identifies a call from one stop to the next."""

    height: int
    address: Optional[str]


def is_own_chain_selected() -> bool:
    """Whether the selected frame is among the calls that resuming this thread would run."""
    selection = state.selection
    if selection.choice >= 0 or selection.engine < 0:
        return selection.choice < 0
    try:
        own = recorder.quietly("engines", engine=-1, limit=1)["engines"]
    except Error:
        return False
    return bool(own) and own[0]["index"] == selection.engine


def frames(count: int = 0, choice: int = -1) -> list[Document]:
    """The newest `count`, or all. Transitions are among them, because calls return to those too."""
    flags = Flag.NO_COUNTING if count else Flag.ALL
    found = recorder.quietly("bt", flags, engine=-1, choice=choice, limit=count)
    if found["problems"]:
        raise Error(printable(f"The stack is damaged: {found['problems'][0]['message']}."))
    return [frame for frame in found["frames"] if frame["kind"] != "inlined"]


def calls(choice: int = -1) -> list[Document]:
    """The frames that are calls of their own, newest first."""
    return [frame for frame in frames(choice=choice) if frame["kind"] in CALLS]


def choices(count: int = 0) -> list[Document]:
    """The newest `count`, or all."""
    flags = Flag.NO_SLOTS | (Flag.NO_COUNTING if count else Flag.ALL)
    try:
        return list(recorder.quietly("choices", flags, engine=-1, limit=count)["choices"])
    except Error:
        return []  # The runtime has none.


def identify(chain: list[Document], position: int) -> Frame:
    return Frame(len(chain) - position, chain[position]["address"])


def position_of(frame: Frame, chain: list[Document]) -> Optional[int]:
    position = len(chain) - frame.height
    return position if position >= 0 and chain[position]["address"] == frame.address else None


def position_of_index(chain: list[Document], index: int) -> int:
    """Of the call that frame number `index` of `vm bt` is, or is inlined into."""
    position = len([frame for frame in chain if frame["index"] < index])
    if position == len(chain):
        raise Error("There is no call to finish here.")
    return position


@contextmanager
def traps(addresses: Iterable[int]) -> Iterator[list[gdb.Breakpoint]]:
    """Silent breakpoints for the selected thread."""
    planted: list[gdb.Breakpoint] = []
    try:
        with native.in_c():
            for address in set(addresses):
                planted.append(gdb.Breakpoint(f"*{address:#x}", internal=True))
                planted[-1].silent = True
                planted[-1].thread = gdb.selected_thread().global_num
        yield planted
    finally:
        for trap in planted:
            if trap.is_valid():
                trap.delete()


def resume(planted: list[gdb.Breakpoint]) -> bool:
    """Continues; returns whether only our traps stopped the program."""
    causes: list[gdb.Breakpoint] = []

    def remember(event: object) -> None:
        causes[:] = hits.causes(event)

    gdb.events.stop.connect(remember)
    state.in_command = False
    try:
        gdb.execute("continue")
    finally:
        state.in_command = True
        gdb.events.stop.disconnect(remember)
    return bool(causes) and all(any(point is trap for trap in planted) for point in causes)


def describe(event: Document) -> str:
    words = [word for word in (event["event"], event["procedure"]) if word]
    text = " ".join(words) + (f" {event['text']}" if event["text"] else "")
    # Any other event carries the number of the thread's latest call, not of the one that it ends.
    when = "Call" if event["event"] in ("call", "tail-call") else "After call"
    return printable(f"{when} {event['call']}: {text}" if event["call"] else f"Event: {text}")


def announce() -> None:
    """The event, if stopped at one, and the newest frame."""
    try:
        event = recorder.current_event() if recorder.find() else None
        if event:
            terminal.line(describe(event))
        wanted = queries.request("frame", Flag.ONLY_VARIABLES, engine=-1, choice=-1, frame=0)
        queries.run(wanted._replace(width=queries.limit("width")), terminal.write, True, False)
    except (Error, gdb.error) as error:
        terminal.line(printable(str(error)))
