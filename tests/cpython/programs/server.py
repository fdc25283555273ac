"""A tree of tasks that is stuck for good, and says when it is."""

import asyncio


async def fetch(lock, queue):
    async with lock:
        return await queue.get()


async def rows():
    yield await asyncio.Event().wait()


async def consume():
    async for _ in rows():
        pass


async def supervise():
    async with asyncio.TaskGroup() as group:
        for _ in range(2):
            group.create_task(asyncio.sleep(3600))


async def guard(task):
    await asyncio.shield(task)


async def main():
    lock, queue = asyncio.Lock(), asyncio.Queue()
    tasks = [asyncio.create_task(fetch(lock, queue), name=f"req-{n}") for n in range(3)]
    others = consume(), supervise(), asyncio.wait_for(tasks[0], 3600), guard(tasks[1])
    asyncio.get_running_loop().call_later(0.05, lambda: print("ready", flush=True))
    await asyncio.gather(*tasks, *others)


asyncio.run(main())
