"""A program's files, memory and profiles, as c_helpers/host/program.h knows them."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_ulonglong, c_void_p
from functools import cache
from typing import Callable, NamedTuple, Optional

from .. import Error
from .library import ABORT, NO, READ, YES, buffer_at, library, library_path
from .protocol import ANSWER_SIZE, Answer, Question, from_bytes, to_bytes, unpack_answer
from .text import printable

Reader = Callable[[int, memoryview], bool]


class Section(NamedTuple):
    start: int
    end: int
    name: bytes
    path: bytes


class ListedSection(ctypes.Structure):
    _fields_ = [
        ("start", c_ulonglong),
        ("end", c_ulonglong),
        ("name", c_char_p),
        ("path", c_char_p),
    ]


class SourceText(ctypes.Structure):
    _fields_ = [
        ("path", c_char_p),
        ("text", c_void_p),
        ("size", c_size_t),
        ("error", c_int),
        ("flags", ctypes.c_uint),
    ]


class SourceFile(NamedTuple):
    path: str
    data: bytes
    error: int  # an errno
    flags: int


@cache
def bound() -> ctypes.CDLL:
    loaded = library()
    reading = [c_void_p, c_ulonglong, c_void_p, c_size_t]
    for name, result, parameters in (
        ("open_process", c_void_p, [c_int]),
        ("open_core", c_void_p, [c_char_p, c_char_p, c_char_p, c_void_p]),
        ("open_listed", c_void_p, [c_void_p, c_size_t, READ]),
        ("close_program", None, [c_void_p]),
        ("program_error", c_char_p, [c_void_p]),
        ("program_read", c_bool, reading),
        ("process_read", c_int, reading),
        ("program_ask", c_bool, [c_void_p, c_char_p, c_char_p]),
        ("program_may_have_runtime", c_bool, [c_void_p]),
        ("program_offer_debug_file", None, [c_void_p, c_char_p]),
        ("process_may_have_run", None, [c_void_p]),
        ("source_text", None, [c_void_p, c_char_p, c_ulonglong, c_void_p]),
        ("build_folder", c_char_p, [c_void_p, c_ulonglong]),
        ("status_number", ctypes.c_long, [c_int, c_char_p]),
        ("program_has_no_process", None, [c_void_p]),
        ("forget_sources", None, [c_void_p]),
        ("bind_installed_profiles", None, [c_void_p, c_char_p]),
        ("bind_profile", c_bool, [c_void_p, c_char_p, c_char_p, c_size_t]),
        ("rebind_profiles", None, [c_void_p]),
    ):
        function = getattr(loaded, f"vmg_{name}")
        function.restype, function.argtypes = result, parameters
    return loaded


def own_thread_id(thread: int) -> Optional[int]:
    """A local thread's id in its own PID namespace."""
    found: int = bound().vmg_status_number(thread, b"NSpid:")
    return found if found > 0 else None


def core_pid(path: bytes) -> int:
    """0 if it does not say, and -1 if the file is no core."""
    return int(bound().vmg_core_pid(path))


class Program:
    """Each kind raises Error if the program cannot be opened."""

    def __init__(self, handle: int) -> None:
        self.library, self.handle = bound(), handle
        if error := self.library.vmg_program_error(handle):
            raise Error(printable(from_bytes(error)))

    def __del__(self) -> None:
        self.library.vmg_close_program(self.handle)

    def read(self, address: int, into: memoryview) -> bool:
        return bool(self.library.vmg_program_read(self.handle, address, pointer(into), len(into)))

    def ask(self, question: Question) -> tuple[bool, Answer]:
        """Whether it knows; even if not, the answer may say why."""
        answer = ctypes.create_string_buffer(ANSWER_SIZE)
        found = self.library.vmg_program_ask(self.handle, question.pack(), answer)
        return found, unpack_answer(answer.raw)

    def answer(self, question: Question) -> Optional[Answer]:
        found, answer = self.ask(question)
        return answer if found else None

    def build_folder(self, pc: int) -> str:
        """Where the code was compiled; empty if that is not known."""
        return from_bytes(self.library.vmg_build_folder(self.handle, pc) or b"")

    def source_file(self, name: str, pc: int) -> SourceFile:
        """`pc` is code that was compiled from it, or 0."""
        found = SourceText()
        self.library.vmg_source_text(self.handle, to_bytes(name), pc, ctypes.byref(found))
        data = ctypes.string_at(found.text, found.size) if found.text else b""
        return SourceFile(from_bytes(found.path), data, found.error, found.flags)

    def may_have_runtime(self) -> bool:
        return bool(self.library.vmg_program_may_have_runtime(self.handle))

    def offer_debug_file(self, path: bytes) -> None:
        self.library.vmg_program_offer_debug_file(self.handle, path)

    def begin_query(self) -> None:
        self.library.vmg_process_may_have_run(self.handle)
        self.library.vmg_forget_sources(self.handle)

    def bind_profile(self, path: bytes) -> str:
        """Returns the name of its runtime."""
        message = ctypes.create_string_buffer(1024)
        if not self.library.vmg_bind_profile(self.handle, path, message, len(message)):
            raise Error(f"Cannot use the profile {printable(from_bytes(message.raw))}.")
        return from_bytes(message.raw)

    def bind_installed_profiles(self) -> None:
        folder = os.path.join(os.path.dirname(library_path()), "profiles")
        self.library.vmg_bind_installed_profiles(self.handle, os.fsencode(folder))

    def rebind_profiles(self) -> None:
        self.library.vmg_rebind_profiles(self.handle)


def pointer(view: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(view))


class Core(Program):
    def __init__(
        self, path: bytes, executable: Optional[bytes], root: bytes, others: list[bytes]
    ) -> None:
        names = (c_char_p * (len(others) + 1))(*others)
        super().__init__(bound().vmg_open_core(path, executable, root, names))


class Process(Program):
    def __init__(self, pid: int, read_code: Reader) -> None:
        super().__init__(bound().vmg_open_process(pid))
        self.read_code = read_code

    def read(self, address: int, into: memoryview) -> bool:
        reply = self.library.vmg_process_read(self.handle, address, pointer(into), len(into))
        return self.read_code(address, into) if reply == ABORT else bool(reply == YES)


class Listed(Program):
    def __init__(self, sections: list[Section], read: Reader, has_process: bool = True) -> None:
        self.failure: Optional[BaseException] = None

        def on_read(address: int, buffer: int, size: int) -> int:
            try:
                return YES if read(address, buffer_at(buffer, size)) else NO
            except BaseException as failure:
                self.failure = failure
                return NO

        self.callback = READ(on_read)
        rows = (ListedSection * len(sections))(*(ListedSection(*each) for each in sections))
        super().__init__(bound().vmg_open_listed(rows, len(sections), self.callback))
        if not has_process:
            bound().vmg_program_has_no_process(self.handle)

    def read(self, address: int, into: memoryview) -> bool:
        self.failure = None
        found = super().read(address, into)
        if self.failure:
            raise self.failure
        return found
