"""The C walker, loaded with ctypes. It knows nothing of GDB."""

import codecs
import ctypes
import os
import sys
from functools import cache
from typing import Any, Callable, Optional, Protocol

from .. import Error, Refusal
from .protocol import (
    ANSWER_SIZE,
    QUESTION_SIZE,
    Answer,
    Question,
    Request,
    Status,
    from_bytes,
    to_bytes,
    unpack_question,
)
from .text import printable

YES, NO, ABORT = 1, 0, -1
READ = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_ulonglong, ctypes.c_void_p, ctypes.c_size_t)
ASK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
WRITE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)


class Target(Protocol):
    def read(self, address: int, into: memoryview) -> bool:
        """Fills all of `into`, or returns False."""

    def answer(self, question: Question) -> Optional[Answer]:
        """None for "no"."""


class Callbacks(ctypes.Structure):
    _fields_ = [("read", READ), ("ask", ASK), ("write", WRITE)]


def buffer_at(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


def library_path() -> str:
    scripts = os.path.abspath(os.path.join(__file__, "../../.."))
    name = "lib/vmglass/libvmglass-gdb.so"
    installed, checkout = f"{scripts}/../../{name}", f"{scripts}/../build/{name}"
    chosen = os.environ.get("VMGLASS_LIBRARY")
    return chosen or os.path.normpath(checkout if os.path.exists(checkout) else installed)


@cache
def library() -> ctypes.CDLL:
    # Global, so that decoder libraries find the walker. PyDLL keeps the lock that callbacks need.
    try:
        loaded = ctypes.PyDLL(library_path(), ctypes.RTLD_GLOBAL)
    except OSError as error:
        raise Error(f"Cannot load vmglass's library ({error}). Has `make` been run?") from error
    loaded.vmg_bridge_new.restype = ctypes.c_void_p
    loaded.vmg_bridge_query.argtypes = [ctypes.c_void_p, ctypes.c_char_p]
    loaded.vmg_bridge_abort.argtypes = [ctypes.c_void_p]
    loaded.vmg_bridge_refusal.argtypes = [ctypes.c_void_p]
    loaded.vmg_bridge_refusal.restype = ctypes.c_char_p
    loaded.vmg_forget_goal.argtypes = [ctypes.c_ulonglong] * 2
    loaded.vmg_forget_goals.argtypes = [ctypes.c_ulonglong]
    loaded.vmg_host_demangle.restype = ctypes.c_bool
    loaded.vmg_host_load_decoders.argtypes = [ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t]
    loaded.vmg_host_load_decoders.restype = ctypes.c_bool
    return loaded


class Host:
    """Room for one query at a time."""

    target: Target
    write: Callable[[str], object]

    def __init__(self) -> None:
        self.failure: Optional[BaseException] = None
        self.decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        self.callbacks = Callbacks(READ(self.on_read), ASK(self.on_ask), WRITE(self.on_write))
        self.handle = library().vmg_bridge_new(ctypes.byref(self.callbacks))

    # An exception that escapes a callback would be printed, and the walker would get garbage.
    def on_read(self, address: int, buffer: int, size: int) -> int:
        try:
            return YES if self.target.read(address, buffer_at(buffer, size)) else NO
        except BaseException as failure:
            self.failure = failure
            return ABORT

    def on_ask(self, question: int, answer: int) -> int:
        try:
            found = self.target.answer(unpack_question(ctypes.string_at(question, QUESTION_SIZE)))
            if found is None:
                return NO
            ctypes.memmove(answer, found.pack(), ANSWER_SIZE)
            return YES
        except BaseException as failure:
            self.failure = failure
            return ABORT

    def on_write(self, text: int, size: int) -> int:
        try:
            self.write(self.decoder.decode(ctypes.string_at(text, size)))
            return YES
        except BaseException as failure:
            self.failure = failure
            return ABORT

    def on_escaped(self, escaped: Any) -> None:
        self.failure = escaped.exc_value or KeyboardInterrupt()
        library().vmg_bridge_abort(self.handle)

    def run(self, request: Request, target: Target, write: Callable[[str], object]) -> Status:
        self.target, self.write, self.failure = target, write, None
        self.decoder.reset()
        # Ctrl-C is raised at a callback's first instruction, before its `try`, and lands here.
        outer_hook, sys.unraisablehook = sys.unraisablehook, self.on_escaped
        try:
            status = Status(library().vmg_bridge_query(self.handle, request.pack()))
        finally:
            sys.unraisablehook = outer_hook
        if self.failure is not None:
            raise self.failure
        if status == Status.REFUSED:
            raise Refusal(printable(from_bytes(library().vmg_bridge_refusal(self.handle))))
        return status


_idle_hosts: list[Host] = []


def run(request: Request, target: Target, write: Callable[[str], object]) -> Status:
    """Runs one query. GDB may start another, to unwind a frame, while this one waits on it."""
    host = _idle_hosts.pop() if _idle_hosts else Host()
    try:
        return host.run(request, target, write)
    finally:
        _idle_hosts.append(host)


def demangle(symbol: str) -> Optional[str]:
    answer = ctypes.create_string_buffer(ANSWER_SIZE)
    found = library().vmg_host_demangle(to_bytes(symbol), answer)
    return from_bytes(answer.raw[3 * 8 :]) if found else None


def load_decoders(path: str) -> str:
    message = ctypes.create_string_buffer(1024)
    if not library().vmg_host_load_decoders(os.fsencode(path), message, len(message)):
        raise Error(f"Cannot load the decoder: {printable(from_bytes(message.raw))}.")
    return printable(from_bytes(message.raw))
