"""Blocked threads and suspended generators; a thread other than the main one stops."""

import sys
import threading
import time
import types

from oracle import describe, stop

gate = threading.Lock()


def blocked(depth):
    return blocked(depth - 1) if depth else gate.acquire()


def counter(limit):
    for number in range(limit):
        yield number


@types.coroutine
def pause():
    yield


async def waiter(levels):
    await (waiter(levels - 1) if levels else pause())


async def ticker():
    yield "tick"


def chain(generator):
    """Its frames and those of all that it awaits, innermost first."""
    if generator is None:
        return []
    prefix = next(each for each in ("gi", "cr", "ag") if hasattr(generator, f"{each}_frame"))
    inner = getattr(generator, "gi_yieldfrom" if prefix == "gi" else f"{prefix}_await")
    return chain(inner) + [describe(getattr(generator, f"{prefix}_frame"))]


def suspended():
    new, started, finished = counter(1), counter(5), counter(0)
    coroutine, ticking = waiter(70), ticker()
    next(started), next(started), list(finished), coroutine.send(None)
    list(ticking.asend(None))
    return finished, [new, started, coroutine, ticking]


def is_blocked(thread):
    frame = sys._current_frames()[thread.ident]
    return frame.f_code is blocked.__code__ and frame.f_locals["depth"] == 0


def stopper():
    while not all(map(is_blocked, others)):
        time.sleep(0.01)
    finished, generators = suspended()
    stop(finished=hex(id(finished)), contexts={hex(id(each)): chain(each) for each in generators})


gate.acquire()
others = [threading.Thread(target=blocked, args=(n,), name=f"wörker {n}") for n in (1, 2)]
for each in others:
    each.start()
others.append(threading.main_thread())
threading.Thread(target=stopper, name="stopper").start()
blocked(3)
