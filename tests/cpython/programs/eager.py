"""From 3.12: a task that runs inside the one that makes it, and is on no loop's list yet."""

import asyncio
import signal


async def child():
    signal.raise_signal(signal.SIGTRAP)


async def main():
    asyncio.current_task().set_name("parent")
    asyncio.Task(child(), loop=asyncio.get_running_loop(), name="child", eager_start=True)


asyncio.run(main())
