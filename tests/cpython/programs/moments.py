"""Work to step through, from getppid to getpgrp. The argument names it. The heap is kept small."""

import _thread
import gc
import sys
from posix import getpgrp, getppid


class Plain:
    pass


class Mortal:
    def __del__(self):
        pass


def counter():
    try:
        yield 1
        yield 2
    except KeyError:
        yield 3


def relay(inner):
    yield from inner


def fail():
    raise KeyError(1)


def tracking():
    getppid()
    made = [], {1: []}
    getpgrp()
    return made


def growing():
    items, table, members = [1.5] * 4, dict.fromkeys("abcde"), {1, 2, 3, 4}
    getppid()
    items.append(items)
    table["f"] = 1
    members.add(5)
    getpgrp()


def shrinking():
    items, table, members, data = [[], [], []], {"a": [], "b": []}, {1.5, 2.5}, bytearray(b"ab")
    getppid()
    del items[0], table["a"]
    items += (1, 2, 3, 4, 5)
    members.pop()
    data += b"c" * 40
    table.clear(), items.clear(), members.clear()
    getpgrp()


def attributes():
    plain = Plain()
    getppid()
    plain.first = plain.second = []
    del plain.first
    vars(plain)[1] = 2
    getpgrp()


def appending(rounds=40):
    text = "é"
    for number in range(rounds):
        number == rounds - 1 and getppid()
        text += "0123456789abcdefg"
    getpgrp()


def namespace():
    code = compile("start(); d = e = f = 1; del a; end()", "<names>", "exec")
    exec(code, {"start": getppid, "end": getpgrp}, {"a": [], "b": 2, "c": 3})


def exceptions():
    getppid()
    try:
        fail()
    except KeyError as error:
        kept = error
    getpgrp()
    return kept


def generators():
    getppid()
    for _ in relay(counter()):
        pass
    getpgrp()


class Made:
    def __init__(self):
        pass


def maker():
    while True:
        yield Made()


def switching(rounds=60):
    """The pushes that are specialised from 3.12."""
    for number, _ in zip(range(rounds), relay(maker())):
        for _ in relay(maker()):
            break
        number == rounds - 5 and getppid()
    getpgrp()


def throwing():
    outer = relay(relay(counter()))
    next(outer)
    getppid()
    outer.throw(KeyError)
    del outer
    getpgrp()


def chunks():
    def large():
        yield

    large.__code__ = large.__code__.replace(co_stacksize=3000)
    getppid()
    made = large()
    getpgrp()
    return made


def collection():
    gc.freeze()
    kept, mortal = [counter()], Mortal()
    mortal.cycle = [mortal, counter()]
    del mortal
    getppid()
    gc.collect(0)
    gc.unfreeze()
    getpgrp()
    return kept


def threads():
    done = _thread.allocate_lock()
    done.acquire()
    getppid()
    _thread.start_new_thread(done.release, ())
    getpgrp()
    done.acquire()


gc.disable()
for name in sys.argv[1:]:
    globals()[name]()
