"""Lets GDB unwind through a runtime's machine code that has no unwind tables."""

from typing import Any, NamedTuple

import gdb

from .. import Error
from ..session import native, queries
from ..session.state import state
from ..wire.protocol import Request

_unwinding: list[object] = []


class FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


class Declined:
    """The pcs that every runtime leaves to GDB, whatever the stack holds, at this stop."""

    def __init__(self) -> None:
        self.stop = state.stops
        self.pcs: set[int] = set()
        self.is_all = all(
            each["readable"] and not each["unwinds"] for each in queries.all_runtimes()
        )
        registers = gdb.selected_inferior().architecture().registers()
        self.register = next(filter(None, map(registers.find, native.REAL_NAMES["pc"])), "pc")


def declined() -> Declined:
    known = state.loaded("declined", lambda: [Declined()])
    if known[0].stop != state.stops:
        known[0] = Declined()
    return known[0]


def caller_of(pc: int, sp: int, known: Declined) -> queries.Document:
    at_any_sp = True
    for runtime in queries.runtimes():
        if runtime["unwinds"]:
            wanted = Request("unwind", runtime=runtime["index"], word=pc, real=sp)
            found = queries.document(wanted, on_host=True, may_switch=False)
            if "pc" in found:
                return found
            at_any_sp &= found.get("at_any_sp", False)
    if at_any_sp:
        known.pcs.add(pc)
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
        real = next(
            name for name in native.REAL_NAMES[generic] if architecture.registers().find(name)
        )
        info.add_saved_register(real, like(model, caller[generic]))
    return info


def unwind(pending: Any) -> Any:
    if _unwinding:
        return None
    _unwinding.append(pending)
    try:
        known = declined()
        if known.is_all or (pc := int(pending.read_register(known.register))) in known.pcs:
            return None
        caller = caller_of(pc, native.unsigned(pending.read_register("sp")), known)
        return describe_caller(pending, caller) if caller else None
    except (Error, gdb.error):
        return None
    finally:
        _unwinding.pop()
