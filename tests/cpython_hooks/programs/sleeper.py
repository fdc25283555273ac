"""For each line of its input, works and then says whether anything is hooked into Python."""

import ctypes
import sys

api = ctypes.pythonapi
api.PyInterpreterState_Get.restype = ctypes.c_void_p
api._PyInterpreterState_GetEvalFrameFunc.restype = ctypes.c_void_p
api._PyInterpreterState_GetEvalFrameFunc.argtypes = [ctypes.c_void_p]
DEFAULT = ctypes.cast(api._PyEval_EvalFrameDefault, ctypes.c_void_p).value


class Table:
    def __getitem__(self, key):
        return key


class Place(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in "file base symbol address".split()]


def is_allocator_hooked():
    allocator, place = (ctypes.c_void_p * 5)(), Place()
    api.PyMem_GetAllocator(2, allocator)
    api.dladdr(ctypes.c_void_p(allocator[1]), ctypes.byref(place))
    return b"vmglass" in ctypes.string_at(place.file).rpartition(b"/")[2]


def are_calls_hooked():
    monitoring = getattr(sys, "monitoring", None)
    is_monitored = monitoring and monitoring.get_tool(4) and monitoring.get_events(4)
    evaluator = api._PyInterpreterState_GetEvalFrameFunc(api.PyInterpreterState_Get())
    return bool(is_monitored) or evaluator != DEFAULT


def leaf():
    return bytes(1000)


def main():
    table = Table()
    for line in sys.stdin:
        exec(line)
        for number in range(100):
            leaf(), table[number]
        print(are_calls_hooked(), is_allocator_hooked(), flush=True)


main()
