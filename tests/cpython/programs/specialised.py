"""A stack of every call that the interpreter specialises; then the same, while it is traced."""

import dis
import sys

from oracle import stop

INLINED = """BINARY_SUBSCR_GETITEM BINARY_OP_SUBSCR_GETITEM CALL_PY_EXACT_ARGS CALL_KW_PY SEND_GEN
    CALL_ALLOC_AND_ENTER_INIT FOR_ITER_GEN LOAD_ATTR_PROPERTY LOAD_ATTR_GETATTRIBUTE_OVERRIDDEN"""


class Made:
    def __init__(self, is_last):
        self.is_last = is_last
        self.computed

    @property
    def computed(self):
        return Table()[self.is_last]


class Table:
    def __getitem__(self, is_last):
        return keywords(is_last=is_last)


class Sly:
    def __getattribute__(self, name):
        return Made(name == "last")


def keywords(*, is_last):
    if is_last:
        stop(forms=sorted(forms), awaited=hex(id(paused.gi_yieldfrom)))


def inner(is_last):
    yield Sly().last if is_last else Sly().other


def relay(is_last):
    yield from inner(is_last)


def outer(is_last):
    for _ in relay(is_last):
        pass


def warm():
    for _ in range(200):
        outer(False)


def trace(frame, event, argument):
    frame.f_trace_opcodes = True
    return trace


warm()
functions = (warm, outer, relay, inner, Made.__init__, Made.computed.fget, Table.__getitem__)
forms = {
    each.opname
    for function in (*functions, Sly.__getattribute__)
    for each in dis.get_instructions(function, adaptive=True)
} & set(INLINED.split())
paused = relay(False)
next(paused)
outer(True)
sys.settrace(trace)
outer(True)
