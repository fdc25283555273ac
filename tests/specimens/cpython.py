from support import flags

from . import Specimen

# A module of its own stands in for threading, which would triple the heap.
VALUES = """
import _collections, _thread, posix, sys, time

class Slotted:
    __slots__ = ("left", "right")

class Plain:
    def method(self):
        pass

class Metres(int):
    def __repr__(self):
        return "m"

def relay(inner):
    yield from inner

def blocked(gate):
    thread = threading._active[_thread.get_ident()] = Plain()
    thread._name = "wörker"
    gate.acquire()

def f(n, *rest):
    def inner(step):
        slotted, plain, metres = Slotted(), Plain(), Metres(9**30)
        slotted.left, plain.x, metres.unit = 1.5j, {1.5: "é", "日": None}, bytearray(b"x")
        ordered = _collections.OrderedDict(a={b"x"}, b=range(1, 9, 2))
        others = [KeyError(n), plain.method, [].append, sys, Plain, f.__code__, waiting, slice(1)]
        posix.abort()
    yield from f(n - 1, (2.5,)) if n else [inner(1)]

threading = sys.modules["threading"] = type(sys)("threading")
threading._active = {}
gate = _thread.allocate_lock()
gate.acquire()
_thread.start_new_thread(blocked, (gate,))
while not any(vars(each) for each in list(threading._active.values())):
    time.sleep(0.01)
waiting = relay(relay(each for each in "ab"))
next(waiting)
try:
    raise ValueError("handled")
except ValueError:
    list(f(1))
"""

# A finaliser, run by a collection, enters a subinterpreter.
NESTED = """
import _xxsubinterpreters as sub, gc

class Mortal:
    def __del__(self):
        sub.run_string(other, "import posix\\ndef f(n): posix.abort()\\nf(1)")

other, mortal = sub.create(), Mortal()
mortal.cycle = mortal
del mortal
gc.collect()
"""


def specimens(folder):
    preload = f"set exec-wrapper env LD_PRELOAD={flags('cpython')[0]}"
    for name, program in (("values", VALUES), ("nested", NESTED)):
        (folder / f"{name}.py").write_text(program)
        yield Specimen("/usr/bin/python3.11", [preload, f"run -S {folder}/{name}.py"])
