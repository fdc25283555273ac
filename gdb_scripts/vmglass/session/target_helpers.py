"""Runs a query inside the live process, by the protocol of c_helpers/process/target.c."""

import struct
from contextlib import ExitStack, contextmanager
from typing import Callable, Iterator, Optional

import gdb

from .. import Error, Refusal
from ..wire.protocol import (
    QUESTION_SIZE,
    RANGE_IS_PROFILE,
    Answer,
    Ask,
    Question,
    Request,
    Status,
    from_bytes,
    unpack_question,
)
from ..wire.text import printable
from . import native
from .inferior import Inferior
from .state import state, untyped_gdb

PROTOCOL = 1
OPEN, RUN, CLOSE = range(3)
FACT_COUNT_OFFSET = 5 * 8
# Questions that come in numbered runs: answering ahead saves a call for each.
ENUMERATED = (Ask.REGISTRY, Ask.THREAD, Ask.CODE_RANGE, Ask.NATIVE_FRAME, Ask.SYMBOL_SEARCH)


@contextmanager
def harmless_calls() -> Iterator[None]:
    """Other threads stay stopped, and a fault puts everything back."""
    with ExitStack() as settings:
        renamed = int(untyped_gdb.VERSION.split(".")[0]) >= 15
        unwinding = "unwind-on-signal" if renamed else "unwindonsignal"
        settings.enter_context(gdb.with_parameter(unwinding, True))
        settings.enter_context(native.in_c())
        if len(gdb.selected_inferior().threads()) > 1:
            settings.enter_context(gdb.with_parameter("scheduler-locking", "on"))
        state.calling_target = True
        try:
            yield
        finally:
            state.calling_target = False


def call(function: int, *arguments: int) -> int:
    """Calls a helper whose parameters and result are words. Use it inside harmless_calls()."""
    parameters = ", ".join("unsigned long" for _ in arguments)
    words = ", ".join(hex(argument) for argument in arguments)
    try:
        return int(
            gdb.parse_and_eval(f"((unsigned long (*)({parameters})) {function:#x})({words})")
        )
    except gdb.error as error:
        reason = " ".join(str(error).splitlines()[:2])
        raise Error(f"The call into the program failed. {reason}") from error


class Exchange:
    def __init__(self, entry: int, inferior: Inferior) -> None:
        self.entry, self.inferior = entry, inferior
        self.memory = inferior.inferior
        self.order = native.byte_order()
        self.address = call(entry, OPEN, 0)
        if not self.address:
            raise Error("The program could not map memory for its helpers.")
        self.request, self.questions, self.facts, self.output, self.fact_limit = self.header()[:5]
        self.known: set[Question] = set()

    def header(self) -> tuple[int, ...]:
        return struct.unpack(self.order + "8Q", self.bytes_at(self.address, 8 * 8))

    def bytes_at(self, address: int, size: int) -> bytes:
        return bytes(self.memory.read_memory(address, size)) if size else b""

    def tell(self, question: Question) -> Optional[Answer]:
        if len(self.known) >= self.fact_limit:
            raise Error("This listing is too large for target mode. Use `set vm helpers host`.")
        answer = self.inferior.answer(question)
        if answer and question.kind == Ask.REGISTRY and answer.third == RANGE_IS_PROFILE:
            answer = None  # It is in no memory of the program's.
        fact = question.pack(self.order) + (answer or Answer()).pack(self.order)
        fact += struct.pack(self.order + "Q", answer is not None)
        self.memory.write_memory(self.facts + len(self.known) * len(fact), fact)
        self.known.add(question)
        return answer

    def answer_questions(self, count: int) -> None:
        for index in range(count):
            data = self.bytes_at(self.questions + index * QUESTION_SIZE, QUESTION_SIZE)
            asked = unpack_question(data, self.order)
            for ahead in range(max(32, asked.a) if asked.kind in ENUMERATED else 1):
                question = asked._replace(a=asked.a + ahead)
                if question not in self.known and self.tell(question) is None:
                    break
        count_bytes = struct.pack(self.order + "Q", len(self.known))
        self.memory.write_memory(self.address + FACT_COUNT_OFFSET, count_bytes)
        self.inferior.threads.restore()

    def run(self, request: Request) -> tuple[Status, bytes]:
        self.memory.write_memory(self.request, request.pack(self.order))
        while True:
            self.inferior.threads.frames = []
            status = Status(call(self.entry, RUN, self.address))
            question_count, output_length = self.header()[6:]
            if not question_count:
                return status, self.bytes_at(self.output, output_length)
            self.answer_questions(question_count)


def run(
    request: Request, inferior: Inferior, write: Callable[[str], object], entry: int, protocol: int
) -> Status:
    if protocol != PROTOCOL:
        raise Error(f"The program's helpers speak protocol {protocol}, not {PROTOCOL}.")
    with harmless_calls():
        exchange = Exchange(entry, inferior)
        try:
            status, output = exchange.run(request)
        finally:
            inferior.threads.restore()
            call(entry, CLOSE, exchange.address)
    if status == Status.REFUSED:
        raise Refusal(printable(from_bytes(output)))
    if status == Status.ABORTED:
        raise Error("This listing is too large for target mode. Use `set vm helpers host`.")
    lines = output.decode("utf-8", "backslashreplace")
    write(lines)
    return status
