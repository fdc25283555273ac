"""The report of `vmglass dump`, made inside GDB."""

import json
import os
import signal
from typing import Any, Optional

import gdb

from .. import Error
from ..session import native, queries
from ..session.queries import Document
from ..wire.protocol import Flag
from ..wire.signature import signature
from ..wire.text import printable

TRACE_TAIL, NATIVE_DEPTH = 20, 16
SECTIONS = (
    ("zones", "zones", "zones"),
    ("regs", "registers", "registers"),
    ("bt", "frames", "backtrace"),
    ("choices", "choices", "choice points"),
)


class Report:
    def __init__(self) -> None:
        self.text: list[str] = []
        self.problems: list[Document] = []
        self.omitted = 0

    def note(self, problems: list[Document]) -> None:
        self.problems += [problem for problem in problems if problem not in self.problems]

    def ask(self, query: str, title: str = "", flags: int = 0, **fields: Any) -> Document:
        """Its JSON; and with a title, its text goes into the report."""
        self.text.append(f"{title}\n" if title else "")
        try:
            wanted = queries.request(query, flags, **fields)
            found = queries.document(wanted)
            if title:
                queries.run(wanted, self.text.append)
        except Error as error:
            found = {
                "problems": [{"message": str(error).rstrip("."), "address": None}],
                "omitted": 0,
            }
            self.text.append(f"Problem: {error}\n")
        self.note(found["problems"])
        self.omitted += found["omitted"]
        return found

    def engine(self, runtime: Document, engine: Document) -> Document:
        thread = f", thread {engine['thread']}" if engine["thread"] else ""
        name = f' "{engine["name"]}"' if engine["name"] else ""
        heading = (
            f"== {engine['kind'].capitalize()} {engine['index']}{name} ({engine['state']}{thread})"
        )
        self.text.append(printable(heading) + "\n")
        for query, key, title in SECTIONS:
            lacks = {"bt": not runtime["has_calls"], "choices": not runtime["has_choices"]}
            where = {"runtime": runtime["index"], "engine": engine["index"]}
            skipped = lacks.get(query) or engine["state"] == "idle"
            engine[key] = [] if skipped else self.ask(query, f"-- {title}", **where).get(key, [])
        return engine

    def runtime(self, runtime: Document, has_hooks: bool) -> Document:
        index = runtime["index"]
        self.text.append(printable(f"=== vmglass: {runtime['name']}") + "\n")
        engines = self.ask("engines", flags=Flag.ALL, runtime=index).get("engines", [])
        result = {"name": runtime["name"], "summary": runtime["summary"], "events": []}
        result["engines"] = [self.engine(runtime, engine) for engine in engines]
        result["checked"] = self.ask("check", "== check", runtime=index).get("checked")
        if has_hooks:
            tail = self.ask("trace", "== trace", runtime=index, limit=-TRACE_TAIL)
            result["events"] = tail.get("events", [])
        return result


def fatal_signal() -> Optional[str]:
    try:
        number = int(gdb.parse_and_eval("$_siginfo.si_signo")) if native.is_core() else 0
        return signal.Signals(number).name
    except (gdb.error, ValueError):
        return None


def native_functions() -> list[str]:
    """Of the current thread, outside libc, whose inner names vary with its version and symbols."""
    names: list[str] = []
    try:
        frame: Optional[gdb.Frame] = gdb.newest_frame()
        for _ in range(NATIVE_DEPTH):
            if frame is None:
                break
            library = os.path.basename(gdb.solib_name(int(frame.pc())) or "")
            if frame.type() == gdb.SIGTRAMP_FRAME:
                names.clear()  # What a handler did next is not what went wrong.
            elif frame.type() == gdb.NORMAL_FRAME and not library.startswith(
                ("libc.", "libpthread")
            ):
                names.append(frame.name() or "")
            frame = frame.older()
    except gdb.error:
        pass
    return names


def save() -> None:
    if not native.has_process():
        return
    report = Report()
    info = report.ask("info")
    hooked = {recorder["name"] for recorder in info.get("recorders", [])}
    runtimes = [report.runtime(r, r["name"] in hooked) for r in info.get("runtimes", [])]
    current = [engine for r in runtimes for engine in r["engines"] if engine["selected"]]
    frames = [f for engine in current for f in engine["frames"] if f["kind"] != "transition"]
    killed_by = fatal_signal()
    name = signature(killed_by, native_functions(), [frame["procedure"] for frame in frames])
    if not runtimes:
        report.ask("info", "=== vmglass")
    text = f"Signature {name}" + (f", {killed_by}\n" if killed_by else "\n") + "".join(report.text)
    document = {"schema": 1, "signature": name, "signal": killed_by, "runtimes": runtimes}
    document |= {"omitted": report.omitted, "problems": report.problems, "text": text}
    with open(os.environ["VMGLASS_DUMP_TO"], "w", encoding="utf-8") as file:
        json.dump(document, file)
