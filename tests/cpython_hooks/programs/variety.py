"""Every way into and out of a frame: variety.py [events | counts | stop].

`events` prints what sys.setprofile sees, and `counts` what cProfile does. Nothing here yields
None, so a frame that is left with None, and not by a return, was left by an exception.
"""

import _thread
import gc
import os
import sys

RETURNS = ("RETURN_VALUE", "RETURN_CONST")


def leaf(value=1):
    return value


def recurse(depth):
    return recurse(depth - 1) + 1 if depth else leaf()


def raises(depth):
    try:
        return raises(depth - 1) if depth else 1 // 0
    finally:
        leaf()


def exceptions():
    try:
        raises(3)
    except ZeroDivisionError:
        leaf()
    try:
        leaf(1, 2)
    except TypeError:
        return 1


def numbers(count):
    for number in range(count):
        try:
            yield number
        except KeyError:
            yield -1
    return 1


def delegates():
    return (yield from numbers(3))


def generators():
    sum(delegates())
    thrown = delegates()
    next(thrown)
    thrown.throw(KeyError)
    try:
        thrown.throw(ValueError)
    except ValueError:
        pass
    abandoned = numbers(5)
    next(abandoned)
    del abandoned
    numbers(1).close()
    return sum(leaf(n) for n in range(2))


class Pause:
    def __await__(self):
        yield 1
        return 1


async def ticks():
    yield await Pause()
    raise KeyError


async def consumer():
    async for _ in ticks():
        leaf()


def coroutines():
    task = consumer()
    try:
        while True:
            task.send(None)
    except KeyError:
        return 1


class Table:
    def __getitem__(self, key):
        return key

    def __add__(self, other):
        return other

    def __getattr__(self, name):
        return 1

    def __del__(self):
        return 1

    @property
    def size(self):
        return 1

    def method(self):
        return 1


def specialised():
    """Hot enough for the interpreter to find its short cuts."""
    table = Table()
    for number in range(60):
        table[number]
    return operators(table)


def operators(table):
    for number in range(60):
        table + number, table.size, table.absent, table.method(), sorted([1], key=leaf)
    return 1


def short_lived():
    """Each code object is freed before the next is made, so their addresses repeat."""
    for number in range(20):
        code = leaf.__code__.replace(co_qualname=f"brief_{number}_é€𝄞", co_name=f"b{number}")
        type(leaf)(code, {})(1)
        del code
    return 1


def everything():
    return recurse(5) + exceptions() + generators() + coroutines() + specialised() + short_lived()


def setprofile_events():
    from opcode import opname

    def note(frame, event, value):
        if event in ("call", "return"):
            raised = value is None and opname[frame.f_code.co_code[frame.f_lasti]] not in RETURNS
            kind = "call" if event == "call" else "fail" if raised else "proceed"
            events.append([kind, frame.f_code.co_qualname])

    events = []
    sys.setprofile(note)
    everything()
    sys.setprofile(None)
    return events


def cprofile_counts():
    import cProfile

    profile = cProfile.Profile()
    profile.enable(builtins=False)
    everything()
    profile.disable()
    counts = {"calls": {}, "edges": {}}
    for entry in profile.getstats():
        counts["calls"][entry.code.co_qualname] = entry.callcount
        for callee in entry.calls or ():
            counts["edges"][
                f"{entry.code.co_qualname} {callee.code.co_qualname}"
            ] = callee.callcount
    return counts


def worker(done):
    everything()
    done.release()


def run_in_threads(count):
    locks = [_thread.allocate_lock() for _ in range(count)]
    sys.setswitchinterval(1e-5)
    for lock in locks:
        lock.acquire()
        _thread.start_new_thread(worker, (lock,))
    for lock in locks:
        lock.acquire()


gc.disable()
if "events" in sys.argv or "counts" in sys.argv:
    import json

    print(json.dumps(setprofile_events() if "events" in sys.argv else cprofile_counts()))
elif "threads" in sys.argv:
    run_in_threads(3)
else:
    everything()
if "stop" in sys.argv:
    os.kill(os.getpid(), 5)
