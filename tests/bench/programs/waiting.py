"""waiting.py SHAPE COUNT [TICKER]: waits in that shape, and answers a line with its last pause."""

import sys

shape, count = sys.argv[1], int(sys.argv[2])
ticker = None
if sys.argv[3:]:
    import ctypes

    ticker = ctypes.CDLL(sys.argv[3])
    ticker.take_longest_gap.restype = ctypes.c_long
    ticker.start_ticker()


def serve():
    print("ready", flush=True)
    for _ in sys.stdin:
        print(ticker.take_longest_gap(), flush=True)


def left(depth, route, arrived, never):
    if depth <= 1:
        arrived.release()
        return never.acquire()
    return (right if route & 1 else left)(depth - 1, route >> 1, arrived, never)


def right(depth, route, arrived, never):
    return left(depth - 1, route, arrived, never)


def start_threads(depth, are_alike):
    import threading

    threading.stack_size(256 << 10)
    arrived, never = threading.Semaphore(0), threading.Lock()
    never.acquire()
    for number in range(count):
        arguments = (depth, 0 if are_alike else number, arrived, never)
        threading.Thread(target=left, args=arguments, daemon=True).start()
        arrived.acquire()


async def among_tasks():
    never = asyncio.Event()

    async def wait():
        await never.wait()

    tasks = [asyncio.create_task(wait()) for _ in range(count)]
    await asyncio.sleep(0)
    serve()
    never.set()
    await asyncio.gather(*tasks)


if shape == "tasks":
    import asyncio

    asyncio.run(among_tasks())
else:
    if shape != "idle":
        start_threads(1 if shape == "shallow" else 97, shape != "varied")
    serve()
