"""Does the same work round after round; with `trace`, prints what sys.settrace sees of one."""

import os
import sys
import _thread

import shelf


class Cart:
    def __init__(self):
        self.items = []

    def add(self, count):
        self.items.append(shelf.price(count))  # adds
        return self

    def __getitem__(self, index):
        return self.items[index]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.items.clear()


def price(count):
    return count + 1


def factorial(n):
    if n < 2:
        return 1  # bottom
    return n * factorial(n - 1)  # recurs


def squares(limit):
    number = 0
    while number < limit:
        yield number * number
        number += 1


class Pause:
    def __await__(self):
        yield


async def wait():
    await Pause()
    await Pause()
    return 1


def drive(coroutine):
    try:
        while True:
            coroutine.send(None)
    except StopIteration as end:
        return end.value


def fail(depth):
    if not depth:
        raise shelf.Empty(depth)  # raises
    try:
        fail(depth - 1)
    finally:
        price(depth)


def weigh(word):
    return len(word)  # weighs


def outer():
    def inner(x):
        return x + 1

    total = 0
    for x in range(3):
        if x == 1:
            continue
        total += inner(x)
    return sorted(["ab", "c"], key=weigh), list(map(lambda x: -x, [total]))


def work():
    with Cart() as cart:  # begins
        cart.add(1).add(2)
        first = cart[0]
    factorial(3)
    for square in squares(2):
        first += square
    sum(squares(2))
    drive(wait())
    try:
        fail(1)
    except LookupError:  # handles
        price(0)
    outer()
    return first  # ends


def in_thread():
    done = _thread.allocate_lock()
    done.acquire()
    _thread.start_new_thread(lambda: (work(), done.release()), ())
    work()
    done.acquire()


def trace():
    events, started = [], []

    def see(frame, event, argument):
        depth, older = 0, frame
        while older := older.f_back:
            depth += 1
        code = frame.f_code
        if event == "call" and not any(frame is each for each in started):
            started.append(frame)
            events.append(["call", code.co_qualname, os.path.basename(code.co_filename), depth])
        elif event == "line":
            events.append(["line", frame.f_lineno, os.path.basename(code.co_filename), depth])
        return see

    sys.settrace(see)
    work()
    sys.settrace(None)
    print(events)


if sys.argv[1] == "trace":
    trace()
else:
    for _ in range(1000):
        os.getppid()
        in_thread() if sys.argv[1] == "threads" else work()
