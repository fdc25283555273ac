"""Runs a logic program from port to port, by breakpoints where its adapter says to stop."""

import collections
import os
from typing import Optional

import gdb

from .. import Error
from ..session import terminal
from ..session.queries import Document
from ..wire.text import printable
from . import recorder, running
from .boxes import Box, Boxes, Port, outward

CHOICES_NAMED = 8


def are_known() -> bool:
    try:
        return bool(recorder.quietly("port-ability")["ports"])
    except Error:
        return False


def place_of(site: Document) -> str:
    return f"{os.path.basename(site['file'])}:{site['line']}" if site["line"] else ""


def name_of(choice: Document) -> str:
    """A built-in's choice point has the name that people type as its detail."""
    detail = choice["detail"] or ""
    return detail if "/" in detail else f"{choice['procedure']} {detail}".strip()


def describe_cut(now: Document) -> str:
    def is_cut(choice: Document) -> bool:
        address = int(choice["address"], 16)
        return bool(address == now["level"] if now["deed"] == "cut one" else address > now["level"])

    count = CHOICES_NAMED + 1
    listed = running.choices(count)
    if len(listed) == count and int(listed[-1]["address"], 16) > now["level"]:
        listed = running.choices()
    removed = [name_of(choice) for choice in listed if is_cut(choice)]
    if not removed:
        return "removes no choice point"
    more = len(removed) - CHOICES_NAMED
    names = ", ".join(removed[:CHOICES_NAMED]) + (f" and {more} more" if more > 0 else "")
    return f"removes {len(removed)} choice point{'s' * (len(removed) > 1)}: {names}"


class Tracer:
    """Lasts while only its own steps move the program."""

    def __init__(self) -> None:
        self.boxes = Boxes()
        self.waiting: collections.deque[Port] = collections.deque()
        self.shown: Optional[Port] = None
        self.passed_on: Optional[tuple[int, int]] = None
        self.thread = gdb.selected_thread()
        self.look(is_first=True)

    def look(self, is_first: bool = False, skipped: Optional[Box] = None) -> None:
        """Turns this stop into ports."""
        self.now = now = recorder.quietly("port-moment", engine=-1, word=int(is_first))
        if now["problems"]:
            raise Error(printable(f"The machine is damaged: {now['problems'][0]['message']}."))
        boxes = self.boxes
        boxes.see_choice(now["choice"], now["alternative"])
        if now["pc"] == now["alternative"]:
            self.passed_on = None
            self.waiting += boxes.backtrack()
        for box in boxes.exits((now["pc"], now["frame"])):
            box.as_exited = recorder.quietly("port-exit", engine=-1, word=box.goal)["text"]
            self.waiting.append(Port("Exit", box, box.as_exited, box.place))
        if now["deed"] == "throw":
            boxes.is_raising = True
        elif now["deed"] and not (skipped and boxes.current is skipped):
            self.report(now)

    def report(self, now: Document) -> None:
        if now["deed"] != "call":
            self.waiting.append(Port("Cut", None, describe_cut(now), place_of(now)))
            return
        continuation = now["returns_to"], now["returns_in"]
        if continuation != self.passed_on:
            port = self.boxes.call(now["goal"], now["text"], place_of(now), continuation)
            self.waiting.append(port)
        self.passed_on = continuation if now["called_again"] else None

    def run_on(self, skipped: Optional[Box] = None) -> bool:
        now, box = self.now, self.boxes.current
        stops = {now["thrower"], *(now["next"] if not skipped or self.boxes.is_raising else ())}
        if skipped or now["opaque"]:
            stops |= self.boxes.alternatives(skipped is not None)
            stops |= {box.continuation[0]} if box else set()
        with running.traps(stops - {0}) as planted:
            if not running.resume(planted):
                return False
        self.look(skipped=skipped)
        return True

    def step(self) -> Optional[Port]:
        """None if something else has stopped the program."""
        while not self.waiting:
            if not self.run_on():
                return None
        return self.waiting.popleft()

    def step_over(self) -> Optional[Port]:
        """From the Call or Redo of a goal to its next port."""
        box = self.shown.box if self.shown and self.shown.name in ("Call", "Redo") else None
        while box and self.waiting and self.waiting[0].box is not box:
            self.waiting.popleft()
        if box and not self.waiting and box in outward(self.boxes.current):
            self.boxes.skip(box)
            self.passed_on = None
            while not self.waiting:
                if not self.run_on(box):
                    return None
        return self.step()


_tracer: Optional[Tracer] = None


def show(port: Port) -> None:
    numbers = f"{port.box.number:7} {port.box.depth:4}" if port.box else " " * 12
    place = f"   at {port.place}" if port.place else ""
    terminal.line(printable(f"{numbers}  {port.name}: {port.text}{place}"))


def step(goes_over: bool) -> bool:
    global _tracer
    tracer, _tracer = _tracer, None
    if not tracer or tracer.thread != gdb.selected_thread():
        tracer = Tracer()
        # At the entry of a predicate its call is the present port, so `vm next` goes over it.
        if goes_over and tracer.waiting and tracer.waiting[0].name == "Call":
            tracer.shown = tracer.waiting.popleft()
            show(tracer.shown)
    tracer.shown = tracer.step_over() if goes_over else tracer.step()
    if tracer.shown:
        show(tracer.shown)
        _tracer = tracer
    return tracer.shown is not None


def forget(_event: object) -> None:
    global _tracer
    _tracer = None


gdb.events.cont.connect(forget)
