"""Tasks and threads that come and go as fast as they can, and contend without ever deadlocking."""

import asyncio
import random
import threading
import time

locks = [threading.RLock() for _ in range(3)]


def contend():
    while True:
        for outer, inner in zip(locks, locks[1:]):
            with outer, inner:
                time.sleep(0.0001)
        child = threading.Thread(target=time.sleep, args=(0.001,))
        child.start()
        child.join()


async def rows():
    for row in range(2):
        yield await asyncio.sleep(random.choice((0, 0, 0.001)), row)


async def grow(depth):
    shape = random.randrange(5) if depth else None
    if shape == 0:
        await asyncio.gather(*(grow(depth - 1) for _ in range(4)))
    elif shape == 1:
        async with asyncio.TaskGroup() as group:
            for _ in range(4):
                group.create_task(grow(depth - 1))
    elif shape == 2:
        await asyncio.wait([asyncio.create_task(grow(depth - 1)) for _ in range(4)])
    elif shape == 3:
        await asyncio.wait_for(asyncio.shield(grow(depth - 1)), 100)
    elif shape == 4:
        await asyncio.to_thread(time.sleep, 0.0005)
    else:
        async for _ in rows():
            pass


async def main():
    print("ready", flush=True)
    while True:
        await asyncio.gather(*(grow(4) for _ in range(8)))


for _ in range(3):
    threading.Thread(target=contend, daemon=True).start()
asyncio.run(main())
