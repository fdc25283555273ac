"""Holds objects in each way that Python has, writes its own view of them, and stops."""

import array
import collections
import contextvars
import functools
import gc
import json
import os
import signal
import sys
import threading
import time
import weakref


class Session:
    def __init__(self, number):
        self.number = number + 1000
        self.text = "é" * number + "x" * 40


class Slotted:
    __slots__ = ("left", "right")


class Mark:
    pass


class Ring:
    pass


def counter():
    hidden = Mark()
    return lambda: hidden


def parked():
    mine = Mark()
    yield id(mine)


@functools.lru_cache(maxsize=8)
def remembered(_):
    return Mark()


def failed():
    def fail(kept):
        raise KeyError(1)

    try:
        fail(Mark())
    except KeyError as error:
        return error


def waits(ready):
    in_thread = Mark()
    ready.append(id(in_thread))
    time.sleep(1000)


gc.disable()
gc.collect()
cache = {"by name": {f"k{i}": Session(i) for i in range(300)}, 2.5: [Mark()]}
pair = Slotted()
pair.left = Mark()
queue = collections.deque([*range(100), Mark()])
ordered = collections.OrderedDict(first=Mark())
members = {Mark()}
tick, sleeper, error = counter(), parked(), failed()
Mark.shared = Mark()
variable = contextvars.ContextVar("variable")
variable.set(Mark())
variable.get()
remembered(1)
plain = Mark()
plain.__dict__["made"] = Mark()
odd = Mark()
setattr(odd, "a.b", Mark())
numbers = array.array("d", range(999))
shared = Mark()
holders = [[shared], (1, shared), {"key": shared}, {shared: 1}, {shared}]
twice = [[[Mark()] for _ in range(99)]]
twice.append(list(reversed(twice[0])))
again = twice.pop()
watcher = weakref.ref(shared)
chain = None
for _ in range(5000):
    chain = [chain]
in_thread = []
threading.Thread(target=waits, args=(in_thread,), daemon=True).start()
while not in_thread:
    time.sleep(0.01)
samples = [
    *(
        "ascii" * 9,
        "é" * len(queue),
        "€" * len(queue),
        "\U0001f600" * len(queue),
        b"b" * len(queue),
    ),
    *(bytearray(99), 1 << len(queue), -(10**5) - len(queue), len(queue) / 3, complex(len(queue))),
    *([1] * 7, tuple(queue), set(range(99)), {1}, frozenset(queue), {}, dict.fromkeys(queue)),
    *(queue, ordered, collections.defaultdict(list, a=1), cache["by name"]["k1"], pair, tick),
    *(tick.__code__, sleeper, error, error.__traceback__, error.__traceback__.tb_frame, Slotted),
    *(Session, watcher, range(999), vars(plain), time.localtime(), collections.Counter("ab")),
    *(numbers, array.array("h", [1] * 9), array.array("b")),
]
expected = {
    'cache["by name"]["k7"].text': id(cache["by name"]["k7"].text),
    "cache[2.5][0]": id(cache[2.5][0]),
    "pair.left": id(pair.left),
    "queue[100]": id(queue[100]),
    'ordered["first"]': id(ordered["first"]),
    "members<member 0>": id(next(iter(members))),
    "tick.__closure__[0].cell_contents": id(tick()),
    "sleeper<mine in parked>": next(sleeper),
    "error.__traceback__.tb_next.tb_frame<kept in failed.<locals>.fail>": id(
        error.__traceback__.tb_next.tb_frame.f_locals["kept"]
    ),
    "Mark.shared": id(Mark.shared),
    "plain.made": id(plain.made),
    'odd.__dict__["a.b"]': id(getattr(odd, "a.b")),
}


def stop(argument):
    for _ in range(10):
        one, other = Ring(), Ring()
        one.next, other.next = other, one
    del one, other
    tracked = collections.Counter(map(type, gc.get_objects()))
    oracle = {
        "counts": {kind.__name__: tracked[kind] for kind in (Session, Mark, Ring, Slotted)},
        "functions": tracked[type(stop)],
        "sizes": [[id(each), type(each).__name__, sys.getsizeof(each)] for each in samples],
        "paths": expected,
        "referrers": sorted(map(id, gc.get_referrers(shared))),
        "numbers": numbers.buffer_info()[0],
        "twice": list(map(id, again)),
        "argument": id(argument),
        "in_thread": in_thread[0],
        "cached": id(remembered(1)),
        "in_context": id(variable.get()),
    }
    with open("oracle.json", "w") as file:
        file.write(json.dumps(oracle))
    os.kill(os.getpid(), signal.SIGTRAP)


stop(Mark())
cache["leak"] = [Session(1) for _ in range(50)]
os.kill(os.getpid(), signal.SIGTRAP)
