"""Two tasks from birth to death, between a stop and a call of getpgrp. The loop is the least that
a task needs, so that few instructions are not asyncio's."""

import asyncio
import os
import signal


class Loop(list):
    __hash__ = object.__hash__
    get_debug = bool

    def call_soon(self, callback, *arguments, context):
        self.append((callback, arguments))


async def rows(future):
    yield await future


async def inner(future):
    async for _ in rows(future):
        pass


async def outer():
    future = asyncio.Future(loop=loop)
    task = asyncio.Task(inner(future), loop=loop)
    loop.call_soon(future.set_result, None, context=None)
    await task


def live():
    asyncio.Task(outer(), loop=loop)
    while loop:
        callback, arguments = loop.pop(0)
        callback(*arguments)


loop = Loop()
asyncio._set_running_loop(loop)
live()
signal.raise_signal(signal.SIGTRAP)
live()
os.getpgrp()
