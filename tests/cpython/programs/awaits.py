"""awaits.py [python]: tasks that wait in every way, and asyncio's own account of them.

A task's name says how it waits. With "python", tasks and futures are not those written in C.
"""

import sys

if sys.argv[1:] == ["python"]:
    sys.modules["_asyncio"] = None

import asyncio  # noqa: E402
import concurrent.futures  # noqa: E402
import gc  # noqa: E402
import json  # noqa: E402
import signal  # noqa: E402
import socket  # noqa: E402
import threading  # noqa: E402

tasks = {}
objects = {}
POOL, is_in_pool = concurrent.futures.ThreadPoolExecutor(1, "pool"), threading.Event()


def start(name, awaitable):
    tasks[name] = asyncio.create_task(awaitable, name=name)
    return tasks[name]


async def wait(awaitable):
    await awaitable


async def fetch(lock, queue, key):
    async with lock:
        return await queue.get()


async def rows():
    yield 1
    await objects["event"].wait()


async def relayed():
    async for row in rows():
        yield row


async def consume():
    async for _ in relayed():
        pass


async def stubborn():
    try:
        yield
    finally:
        await objects["event"].wait()


async def close():
    generator = stubborn()
    await anext(generator, None)
    await generator.aclose()


async def with_default():
    generator = rows()
    await anext(generator)
    await anext(generator, None)


class Delegate:
    def __await__(self):
        return wait(objects["future"]).__await__()


async def supervise():
    async with asyncio.TaskGroup() as group:
        group.create_task(asyncio.sleep(0))
        for name in ("member-1", "member-2"):
            group.create_task(asyncio.sleep(3600), name=name)


async def notified(condition):
    async with condition:
        await condition.wait()


async def await_task(name, wrap=lambda task: task):
    await wrap(tasks[name])


async def limited(name, seconds):
    async with asyncio.timeout(seconds):
        await await_task(name)


def first_of(task):
    return asyncio.wait([task, tasks["sleep"]], return_when=asyncio.FIRST_COMPLETED)


def frames_of(awaitable):
    """Newest first. The wrappers that an async generator makes show it only to the collector."""
    for kind, link in (("cr", "cr_await"), ("ag", "ag_await"), ("gi", "gi_yieldfrom")):
        if frame := getattr(awaitable, f"{kind}_frame", None):
            own = [frame.f_code.co_name, frame.f_lineno]
            return [*frames_of(getattr(awaitable, link)), own]
    is_wrapper = type(awaitable).__name__.startswith(("async_gen", "anext", "coroutine_wrapper"))
    return frames_of(gc.get_referents(awaitable)[0]) if is_wrapper else []


def serve_elsewhere(started):
    async def elsewhere():
        asyncio.current_task().set_name("elsewhere")
        objects["other loop"] = asyncio.get_running_loop()
        asyncio.get_running_loop().call_soon(started.set)
        await asyncio.sleep(3600)

    asyncio.run(elsewhere())


def hold_the_pool():
    is_in_pool.set()
    threading.Event().wait()


def abandon_a_loop():
    objects["old loop"] = loop = asyncio.new_event_loop()
    tasks["abandoned"] = loop.create_task(asyncio.sleep(3600), name="abandoned")
    loop.run_until_complete(asyncio.sleep(0))


def report():
    loops = [asyncio.get_running_loop(), objects["other loop"], objects["old loop"]]
    every = [task for loop in loops for task in asyncio.all_tasks(loop)]
    stacks = {hex(id(task)): frames_of(task.get_coro()) for task in every}
    addresses = {name: hex(id(each)) for name, each in objects.items()}
    with open("oracle.json", "w") as file:
        json.dump({"stacks": stacks, "objects": addresses, "loops": list(map(repr, loops))}, file)
    signal.raise_signal(signal.SIGTRAP)


async def main():
    lock, queue = objects["lock"], objects["queue"] = asyncio.Lock(), asyncio.Queue()
    objects.update(event=asyncio.Event(), condition=asyncio.Condition())
    objects.update(semaphore=asyncio.Semaphore(0), future=asyncio.Future())
    requests = [start(f"req-{n}", fetch(lock, queue, f"key{n}")) for n in range(200)]
    sleep, done = start("sleep", asyncio.sleep(3600)), start("done", asyncio.sleep(0))
    start("generators", consume())
    start("aclose", close())
    start("anext", with_default())
    start("delegate", wait(Delegate()))
    start("condition", notified(objects["condition"]))
    start("semaphore", objects["semaphore"].acquire())
    start("await", wait(sleep))
    start("gather", wait(asyncio.gather(done, asyncio.gather(*requests[:2]), objects["future"])))
    start("wait_for", asyncio.wait_for(sleep, 3600))
    start("wait", asyncio.wait([done, sleep, requests[0]], timeout=3600))
    start("shield", wait(asyncio.shield(sleep)))
    near, objects["far end"] = socket.socketpair()
    objects["reader"], writer = await asyncio.open_connection(sock=near)
    objects["protocol"] = writer.transport.get_protocol()
    writer.write(bytes(1 << 21))
    start("read", objects["reader"].read(1))
    start("drain", writer.drain())
    start("group", supervise())
    start("ring-1", await_task("ring-2"))
    start("ring-2", await_task("ring-3", lambda task: asyncio.gather(task, sleep)))
    start("ring-3", limited("ring-1", None))
    start("behind the ring", await_task("ring-1"))
    for name, escape in {
        "timed": limited("timed's mate", 3600),
        "timed by wait_for": await_task(
            "timed by wait_for's mate", lambda t: asyncio.wait_for(t, 99)
        ),
        "either": await_task("either's mate", first_of),
    }.items():
        start(name, escape)
        start(f"{name}'s mate", await_task(name))
    pool = asyncio.get_running_loop().run_in_executor(POOL, hold_the_pool)
    start("pool", wait(pool))
    start("queued", wait(asyncio.get_running_loop().run_in_executor(POOL, int)))
    is_in_pool.wait()
    woken = asyncio.Future()
    start("woken", wait(woken))
    for _ in range(5):
        await asyncio.sleep(0)
    woken.set_result(None)
    start("new\x1b[2J é", wait(sleep))
    report()


ready = threading.Event()
threading.Thread(target=serve_elsewhere, args=(ready,), daemon=True).start()
ready.wait()
old = threading.Thread(target=abandon_a_loop)
old.start()
old.join()
asyncio.run(main())
