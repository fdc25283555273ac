"""Answers the walker's reads and questions from GDB's selected inferior."""

import re
import time
from functools import cached_property
from typing import Callable, Optional

import gdb

from ..wire import library
from ..wire.program import Listed
from ..wire.protocol import Answer, Ask, Question, from_bytes
from . import loaded, native, replay, sources
from .state import raw, state, untyped_gdb

INTERRUPTED, SIGNAL = 1, 2
CAVEAT_IS_NOTE = 1
PROGRESS_AFTER = 1.0
ADDRESS_AND_SYMBOL = re.compile(r"<(.+?)(?:\+(\d+))?>$")


class Inferior:
    """Lasts for one query. Use it in a `with`, which puts GDB's selection back."""

    def __init__(self, may_switch: bool, progress: Optional[Callable[[str], None]] = None) -> None:
        self.inferior = gdb.selected_inferior()
        self.threads = native.Threads(may_switch)
        self.program = loaded.program()
        self.program.begin_query()
        self.progress = progress
        self.next_report = time.monotonic() + PROGRESS_AFTER
        self.bytes_read = 0
        self.lacked_a_register = False
        self.replay_caveat: Optional[int] = None
        self.work = "Walking:"

    def __enter__(self) -> "Inferior":
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.restore()

    def report_if_due(self) -> None:
        if self.progress and time.monotonic() > self.next_report:
            self.next_report = time.monotonic() + PROGRESS_AFTER / 4
            self.progress(f"{self.work} {self.bytes_read >> 20} MB read")

    def read(self, address: int, into: memoryview) -> bool:
        self.bytes_read += len(into)
        self.report_if_due()
        return self.program.read(address, into)

    def answer(self, question: Question) -> Optional[Answer]:
        method = getattr(self, "ask_" + Ask(question.kind).name.lower(), self.program.answer)
        try:
            answer: Optional[Answer] = method(question)
        except (gdb.error, UnicodeError):
            return None
        return answer

    @cached_property
    def own_caveats(self) -> list[str]:
        if state.in_command and not all(thread.is_stopped() for thread in self.threads.all):
            return ["some threads are running, and their stacks may be changing"]
        return []

    def ask_caveat(self, question: Question) -> Optional[Answer]:
        if question.a < len(self.own_caveats):
            return Answer(text=self.own_caveats[question.a])
        index = question.a - len(self.own_caveats)
        if self.lacked_a_register and self.replay_caveat in (None, index):
            if not self.program.answer(question._replace(a=index)):
                self.replay_caveat = index
                return Answer(CAVEAT_IS_NOTE, text=replay.REGISTERS_ARE_STALE)
        return self.program.answer(question._replace(a=index))

    def ask_progress(self, question: Question) -> None:
        self.work = f"{question.text}: {question.a} objects,"
        self.report_if_due()

    def ask_thread(self, question: Question) -> Optional[Answer]:
        if question.a >= len(self.threads.all):
            return None
        thread = self.threads.all[question.a]
        return Answer(native.thread_id(thread), self.threads.handle(question.a), thread.num)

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
            return Answer(0, frame.level() + 1, text="<signal handler called>")
        position = frame.find_sal()
        file = from_bytes(raw(lambda: position.symtab.filename)) if position.symtab else ""
        return Answer(position.line or 0, frame.level() + 1, text=f"{frame.name() or ''}\n{file}")

    @cached_property
    def stale_registers(self) -> set[str]:
        return replay.stale_registers()

    def ask_register(self, question: Question) -> Optional[Answer]:
        frame = self.threads.frame(question.thread, question.a)
        name = frame and native.register_name(frame.architecture(), question.b)
        if frame is None or not name:
            return None
        if name in replay.UNRESTORED and name in self.stale_registers:
            self.lacked_a_register = True
            return None
        value = frame.read_register(name)
        return None if value.is_optimized_out else Answer(native.unsigned(value))

    def ask_register_name(self, question: Question) -> Optional[Answer]:
        name = native.register_name(self.inferior.architecture(), question.a)
        return Answer(text=name) if name else None

    def ask_symbol_at(self, question: Question) -> Optional[Answer]:
        found, answer = self.program.ask(question)
        has_file = answer.second
        if has_file or not isinstance(self.program, Listed):
            return answer if found else None
        match = ADDRESS_AND_SYMBOL.search(untyped_gdb.format_address(question.a))
        return Answer(question.a - int(match[2] or 0), text=match[1]) if match else None

    def ask_symbol_named(self, question: Question) -> Optional[Answer]:
        found, answer = self.program.ask(question)
        is_thread_local, name = answer.second, question.text
        if found or not (is_thread_local or isinstance(self.program, Listed)):
            return answer if found else None
        # The name may be the target's, so only a plain identifier reaches GDB's parser.
        if not (name.isascii() and name.isidentifier() and self.threads.enter(question.thread)):
            return None
        with native.in_c():
            return Answer(native.unsigned(gdb.parse_and_eval(f"&'{name}'")))

    def ask_demangle(self, question: Question) -> Optional[Answer]:
        name = library.demangle(question.text)
        return Answer(text=name) if name else None

    @cached_property
    def substitutions(self) -> list[tuple[str, str]]:
        return sources.substitutions()

    def ask_source(self, question: Question) -> Optional[Answer]:
        paths = sources.candidates(self.program, question.text, question.b, self.substitutions)
        return next(
            filter(None, (self.program.answer(question._replace(text=p)) for p in paths)), None
        )

    ask_source_text = ask_source

    def ask_mark(self, question: Question) -> Optional[Answer]:
        return Answer(state.marks.get(self.inferior.pid, {}).get(question.a, 0))
