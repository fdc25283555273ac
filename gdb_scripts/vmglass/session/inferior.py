"""Answers the walker's reads and questions from GDB's selected inferior."""

import time
from typing import Any, Callable, Optional

import gdb

from ..wire import library
from ..wire.protocol import Answer, Ask, Question
from ..wire.ranges import Range
from . import native
from .modules import modules
from .sources import Sources
from .state import state, untyped_gdb

INTERRUPTED, SIGNAL = 1, 2
PROGRESS_AFTER = 1.0


class Inferior:
    """Lasts for one query. Use it in a `with`, which puts GDB's selection back."""

    def __init__(self, may_switch: bool, progress: Optional[Callable[[int], None]] = None) -> None:
        self.inferior = gdb.selected_inferior()
        self.threads = native.Threads(may_switch)
        self.modules = modules()
        self.sources = Sources()
        self.progress = progress
        self.next_report = time.monotonic() + PROGRESS_AFTER
        self.bytes_read = 0

    def __enter__(self) -> "Inferior":
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.restore()

    def read(self, address: int, size: int) -> Any:
        self.bytes_read += size
        if self.progress and time.monotonic() > self.next_report:
            self.next_report = time.monotonic() + PROGRESS_AFTER / 4
            self.progress(self.bytes_read)
        if not self.modules.can_read(address, address + size):
            return None
        try:
            return self.inferior.read_memory(address, size)
        except (gdb.MemoryError, OverflowError, ValueError):
            return None

    def answer(self, question: Question) -> Optional[Answer]:
        method = getattr(self, "ask_" + Ask(question.kind).name.lower())
        try:
            answer: Optional[Answer] = method(question)
        except (gdb.error, UnicodeError):
            return None
        return answer

    def ask_registry(self, question: Question) -> Optional[Answer]:
        sections = self.modules.registries
        exact = question.a < len(sections)
        return nth_range(sections + self.modules.found_records, question.a, exact)

    def ask_caveat(self, question: Question) -> Optional[Answer]:
        caveats = self.modules.caveats
        if state.in_command and not all(thread.is_stopped() for thread in self.threads.all):
            caveats = [*caveats, "some threads are running, and their stacks may be changing"]
        return Answer(text=caveats[question.a]) if question.a < len(caveats) else None

    def ask_code_range(self, question: Question) -> Optional[Answer]:
        return nth_range(self.modules.code, question.a)

    def ask_thread(self, question: Question) -> Optional[Answer]:
        if question.a >= len(self.threads.all):
            return None
        thread = self.threads.all[question.a]
        _, lightweight, other = thread.ptid
        return Answer(lightweight or other, self.threads.handle(question.a), thread.num)

    def ask_native_frame(self, question: Question) -> Optional[Answer]:
        frame = self.threads.frame(question.thread, question.a)
        if frame is None:
            return None
        newer = self.threads.frame(question.thread, question.a - 1) if question.a else None
        interrupted = newer is None or newer.type() in (gdb.SIGTRAMP_FRAME, untyped_gdb.DUMMY_FRAME)
        flags = interrupted * INTERRUPTED + (frame.type() == gdb.SIGTRAMP_FRAME) * SIGNAL
        return Answer(int(frame.pc()), native.unsigned(frame.read_register("sp")), flags)

    def ask_native_site(self, question: Question) -> Optional[Answer]:
        frame = self.threads.frame(question.thread, question.a)
        if frame is None:
            return None
        if frame.type() == gdb.SIGTRAMP_FRAME:
            return Answer(text="<signal handler called>")
        position = frame.find_sal()
        file = position.symtab.filename if position.symtab else ""
        return Answer(position.line or 0, text=f"{frame.name() or ''}\n{file}")

    def ask_register(self, question: Question) -> Optional[Answer]:
        frame = self.threads.frame(question.thread, question.a)
        name = frame and native.register_name(frame.architecture(), question.b)
        if frame is None or not name:
            return None
        value = frame.read_register(name)
        return None if value.is_optimized_out else Answer(native.unsigned(value))

    def ask_register_name(self, question: Question) -> Optional[Answer]:
        name = native.register_name(self.inferior.architecture(), question.a)
        return Answer(text=name) if name else None

    def ask_symbol_at(self, question: Question) -> Optional[Answer]:
        found = self.modules.symbol_at(question.a)
        return Answer(found[0], text=found[1]) if found else None

    def ask_symbol_named(self, question: Question) -> Optional[Answer]:
        name = question.text
        address, ask_gdb = self.modules.symbol_named(name)
        # The name may be the target's, so only a plain identifier reaches GDB's parser.
        if ask_gdb and name.isascii() and name.isidentifier():
            if self.threads.enter(question.thread):
                with native.in_c():
                    address = native.unsigned(gdb.parse_and_eval(f"&'{name}'"))
        return None if address is None else Answer(address)

    def ask_symbol_search(self, question: Question) -> Optional[Answer]:
        found = self.modules.search(question.text)[question.a : question.a + 1]
        return Answer(found[0][0], text=found[0][1]) if found else None

    def ask_demangle(self, question: Question) -> Optional[Answer]:
        name = library.demangle(question.text)
        return Answer(text=name) if name else None

    def ask_source(self, question: Question) -> Optional[Answer]:
        line = self.sources.line(question.text, question.a)
        return Answer(text=line) if line else None

    def ask_mark(self, question: Question) -> Optional[Answer]:
        return Answer(state.marks.get(self.inferior.pid, {}).get(question.a, 0))


def nth_range(ranges: list[Range], index: int, exact: bool = False) -> Optional[Answer]:
    return Answer(ranges[index].start, ranges[index].end, exact) if index < len(ranges) else None
