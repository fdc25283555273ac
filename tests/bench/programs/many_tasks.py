"""many_tasks.py COUNT: that many tasks, each three coroutines deep, under one gather."""

import asyncio
import sys


async def fetch(event):
    await event.wait()


async def serve(event):
    await fetch(event)


async def main():
    event = asyncio.Event()
    tasks = [asyncio.create_task(serve(event)) for _ in range(int(sys.argv[1]))]
    await asyncio.sleep(0)
    asyncio.get_running_loop().call_soon(lambda: print("ready", flush=True))
    await asyncio.gather(*tasks)


asyncio.run(main())
