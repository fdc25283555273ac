"""Threads that call, allocate, collect, raise and start threads, under a timer that stops GDB."""

import _signal
import _thread
import gc

shared = {}


class Node:
    def __init__(self, number):
        self.number, self.cycle = number, [self]

    def __del__(self):
        shared.pop(self.number % 50, None)


def numbers(count):
    for number in range(count):
        yield Node(number)


def relay(count):
    yield from numbers(count)


def descend(depth):
    if not depth:
        raise KeyError(sorted(relay(5), key=lambda node: -node.number))
    return next(descend(depth - 1) for _ in "x") if depth % 16 == 0 else descend(depth - 1)


def work():
    items, table, members, text = [], {}, set(), ""
    for node in relay(120):
        items.append(node)
        table[node.number] = shared[node.number % 50] = str(node.number)
        members.add(node.number * 0.5)
        text += "ab"
    try:
        descend(170)
    except KeyError:
        pass


def briefly(done):
    work()
    done.release()


def forever():
    while True:
        done = _thread.allocate_lock()
        done.acquire()
        _thread.start_new_thread(briefly, (done,))
        work()
        done.acquire()


gc.set_threshold(100, 3, 3)
_signal.signal(_signal.SIGPROF, lambda *_: None)
_signal.setitimer(_signal.ITIMER_PROF, 0.003, 0.003)
_thread.start_new_thread(forever, ())
forever()
