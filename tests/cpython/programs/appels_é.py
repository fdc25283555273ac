"""Every kind of frame in one stack, with several re-entries from C."""

import asyncio
import functools

from oracle import stop


def 最深(größe, *rest, flag=True, **options):
    unbound = 1
    del unbound
    stop()


def closure(shared):
    own = "é"

    def inner(step):
        最深(shared + step, own, key=b"\xff")

    inner(1)


class Shape:
    def __init__(self, sides):
        [closure(side) for side in (sides,)]


def producer(count):
    yield count
    yield Shape(count)


def delegate():
    yield from producer(4)


async def leaf():
    await asyncio.sleep(0)
    return list(delegate())


async def task():
    return await leaf()


def compare(item):
    return asyncio.run(task())


def warm(depth):
    if depth:
        return warm(
            depth - 1,
        )
    return functools.reduce(lambda a, b: sorted([a], key=compare), [1, 2])


greeting = "héllo"


class Body:
    width = 3
    warm(30)
