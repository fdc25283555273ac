"""The inferior's threads, C frames and machine registers."""

import struct
from contextlib import nullcontext
from typing import ContextManager, Optional

import gdb

from ..wire import program
from .state import connection_type, state, untyped_gdb

X86_64 = "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip".split()
REGISTER_NAMES = {
    "i386:x86-64": X86_64 + [f"xmm{n}" for n in range(16)],
    "i386": "eax ecx edx ebx esp ebp esi edi eip".split(),
    "aarch64": [f"x{n}" for n in range(31)] + ["sp"] + [""] * 32 + [f"d{n}" for n in range(32)],
    "powerpc": [f"{bank}{n}" for bank in "rf" for n in range(32)],
}
REAL_NAMES = {"pc": ("rip", "eip", "pc"), "sp": ("rsp", "esp", "sp", "r1")}
IN_A_REAL_FRAME = (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME)


def register_name(architecture: gdb.Architecture, number: int) -> Optional[str]:
    """GDB's name for a DWARF register number."""
    for prefix, names in REGISTER_NAMES.items():
        if architecture.name().startswith(prefix):
            return names[number] or None if number < len(names) else None
    return None


def byte_order() -> str:
    """As `struct` writes it."""
    short = gdb.selected_inferior().architecture().integer_type(16, False)
    return "<" if int(untyped_gdb.Value(b"\1\0", short)) == 1 else ">"


def in_c() -> ContextManager[object]:
    """For parsing our own expressions. Changing a setting runs a command, so it is avoided."""
    if untyped_gdb.current_language() in ("c", "c++", "asm", "minimal") or not state.may_execute():
        return nullcontext()
    return gdb.with_parameter("language", "c")


def word_size() -> int:
    """Without looking up a type, which would depend on the current language."""
    name = gdb.selected_inferior().architecture().name()
    return 8 if "64" in name else 4


def unsigned(value: gdb.Value) -> int:
    """The bits of a scalar, or the low half of a vector register."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_UNION:
        lanes = [field.name for field in kind.fields()]
        lane = next(field for field in ("v2_int64", "u") if field in lanes)
        return unsigned(value[lane][0] if lane == "v2_int64" else value[lane])
    if kind.code == gdb.TYPE_CODE_FLT:
        return int(struct.unpack("Q", struct.pack("d", float(value)))[0])
    return int(value) & ((1 << 8 * kind.sizeof) - 1)


def has_process() -> bool:
    return bool(gdb.selected_inferior().pid) or is_core()


def is_core() -> bool:
    return connection_type() == "core"


def thread_id(thread: gdb.InferiorThread) -> int:
    """As the program knows it, which in a PID namespace is not as GDB does."""
    pid, lightweight, other = thread.ptid

    def is_in_namespace() -> bool:
        return connection_type() == "native" and program.own_thread_id(pid) not in (None, pid)

    own = state.loaded("is in a namespace", is_in_namespace) and program.own_thread_id(lightweight)
    return int(own or lightweight or other)


def is_halted(thread: gdb.InferiorThread) -> bool:
    """While GDB tests a breakpoint's condition, the thread has frames but counts as running."""
    if thread.is_stopped() or thread != gdb.selected_thread():
        return thread.is_stopped()
    try:
        return gdb.newest_frame().is_valid()
    except gdb.error:
        return False


class Threads:
    """Visits threads, and afterwards puts GDB's selection back.

    Switching threads discards GDB's frames, which it cannot survive while printing one. So
    printers and filters are given the current thread only.
    """

    def __init__(self, may_switch: bool) -> None:
        self.all = sorted(gdb.selected_inferior().threads(), key=lambda thread: thread.num)
        self.original = gdb.selected_thread()
        self.current = self.all.index(self.original) if self.original in self.all else -1
        self.may_switch = may_switch
        self.level: Optional[int] = None
        self.frames: list[gdb.Frame] = []
        self.next_frame: Optional[gdb.Frame] = None

    def enter(self, index: int) -> bool:
        if not 0 <= index < len(self.all) or not is_halted(self.all[index]):
            return False
        if self.all[index] != gdb.selected_thread():
            if not self.may_switch:
                return False
            self.remember_frame()
            self.all[index].switch()
            self.frames = []
        return True

    def remember_frame(self) -> None:
        if self.level is None:
            self.level = gdb.selected_frame().level() if self.original.is_stopped() else 0

    def restore(self) -> None:
        if self.level is None or not self.original.is_valid():
            return
        self.original.switch()
        self.frames = []
        if self.original.is_stopped():
            frame = gdb.newest_frame()
            for _ in range(self.level):
                frame = frame.older() or frame
            frame.select()
        self.level = None

    def frame(self, index: int, level: int) -> Optional[gdb.Frame]:
        """A real frame: inlined calls and tail calls are not counted."""
        if not self.enter(index):
            return None
        while len(self.frames) <= level:
            frame = self.frames[-1].older() if self.frames else gdb.newest_frame()
            while frame is not None and frame.type() in IN_A_REAL_FRAME:
                frame = frame.older()
            if frame is None:
                return None
            self.frames.append(frame)
        return self.frames[level]

    def handle(self, index: int) -> int:
        """The thread's pthread_t, or 0."""
        try:
            order = "little" if byte_order() == "<" else "big"
            return int.from_bytes(self.all[index].handle(), order)  # type: ignore[arg-type]
        except (gdb.error, RuntimeError):
            pass
        # Without libthread_db, as for many cores, glibc's is the thread pointer on x86-64.
        try:
            frame = self.frame(index, 0)
            return unsigned(frame.read_register("fs_base")) if frame else 0
        except (gdb.error, ValueError):
            return 0
