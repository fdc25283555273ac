"""Lets GDB unwind through a runtime's machine code that has no unwind tables."""

from typing import Any, NamedTuple

import gdb

from .. import Error
from ..session import native, queries
from ..wire.protocol import Request

REAL_NAMES = {"pc": ("rip", "eip", "pc"), "sp": ("rsp", "esp", "sp", "r1")}
_unwinding: list[object] = []


class FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


def caller_of(pc: int, sp: int) -> queries.Document:
    for runtime in queries.runtimes():
        if runtime["unwinds"]:
            wanted = Request("unwind", runtime=runtime["index"], word=pc, real=sp)
            found = queries.document(wanted, on_host=True, may_switch=False)
            if "pc" in found:
                return found
    return {}


def describe_caller(pending: Any, caller: queries.Document) -> Any:
    architecture = pending.architecture()
    pc, sp = pending.read_register("pc"), pending.read_register("sp")

    def like(model: gdb.Value, word: str) -> gdb.Value:
        return gdb.Value(int(word, 16)).cast(model.type)

    # Such code has no prologue, so the frame is the same at every pc.
    info = pending.create_unwind_info(FrameId(like(sp, caller["sp"]), like(pc, caller["pc"])))
    for register in architecture.registers("general"):
        value = pending.read_register(register)
        if not value.is_optimized_out:
            value.fetch_lazy()
            info.add_saved_register(register, value)
    for number, word in caller["saved"]:
        name = native.register_name(architecture, number)
        if name:
            info.add_saved_register(name, like(pending.read_register(name), word))
    for generic, model in (("pc", pc), ("sp", sp)):
        real = next(name for name in REAL_NAMES[generic] if architecture.registers().find(name))
        info.add_saved_register(real, like(model, caller[generic]))
    return info


def unwind(pending: Any) -> Any:
    if _unwinding:
        return None
    _unwinding.append(pending)
    try:
        if not any(runtime["unwinds"] for runtime in queries.runtimes()):
            return None
        pc, sp = (native.unsigned(pending.read_register(name)) for name in ("pc", "sp"))
        caller = caller_of(pc, sp)
        return describe_caller(pending, caller) if caller else None
    except (Error, gdb.error):
        return None
    finally:
        _unwinding.pop()
