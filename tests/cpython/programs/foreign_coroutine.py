"""Tasks whose coroutines are of another class, as Cython's are."""

import asyncio
import collections.abc
import signal


class Foreign(collections.abc.Coroutine):
    __await__ = throw = None

    def send(self, _):
        self.future = asyncio.Future()
        return next(iter(self.future))


async def main():
    tasks = [asyncio.create_task(Foreign(), name="old")]
    await asyncio.sleep(0)
    tasks.append(asyncio.create_task(Foreign(), name="new"))
    signal.raise_signal(signal.SIGTRAP)


asyncio.run(main())
