"""Threads that are blocked in every way. It prints its objects' addresses.

After the input "exit" or "flush" it exits. After "hang" it holds the GIL and takes a C mutex, whose
owner needs the GIL.
"""

import asyncio
import concurrent.futures
import ctypes
import importlib.machinery
import io
import json
import multiprocessing
import queue
import sys
import threading

first, second, third, fourth = (threading.RLock() for _ in range(4))
plain, event, items = threading.Lock(), threading.Event(), queue.Queue()
meeting, barrier, simple = threading.Barrier(4), threading.Barrier(2), queue.SimpleQueue()
mutex, gate = ctypes.create_string_buffer(64), ctypes.create_string_buffer(64)
threads = {}


def start(name, function, *arguments, daemon=True):
    threads[name] = threading.Thread(target=function, args=arguments, name=name, daemon=daemon)
    threads[name].start()


def cross(own, other):
    with own:
        meeting.wait()
        with other:
            pass


def join_with_lock():
    with third:
        meeting.wait()
        threads["joined"].join()


def call_acquire(lock, *arguments):
    lock.acquire(*arguments)


def meet_and_acquire():
    meeting.wait()
    call_acquire(third)


async def block_the_loop():
    asyncio.current_task().set_name("blocker")
    call_acquire(first)


class Loader:
    """Of a module that starts a thread which imports it, and then waits for that thread."""

    def find_spec(self, name, *_):
        return importlib.machinery.ModuleSpec(name, self) if name == "slow" else None

    def create_module(self, _):
        return None

    def exec_module(self, _):
        start("second importer", __import__, "slow")
        threads["second importer"].join()


def take_the_result():
    with fourth:
        pool = concurrent.futures.ThreadPoolExecutor(1, "pool")
        future = pool.submit(call_acquire, fourth)
        concurrent.futures.thread._threads_queues.clear()  # or the exit would wait for it first
        future.result()


def serve_a_thread():
    async def serve():
        asyncio.current_task().set_name("server")
        await asyncio.Event().wait()

    async def follow(index):
        await ring[index]

    loop = asyncio.new_event_loop()
    ring = [loop.create_task(follow(1 - index), name=f"ring-{index}") for index in range(2)]
    future = asyncio.run_coroutine_threadsafe(serve(), loop)
    loop.run_until_complete(asyncio.sleep(0))
    future.result()


class Sink(io.RawIOBase):
    def writable(self):
        return True

    def write(self, _):
        start("second printer", lambda: print("more", flush=True))
        call_acquire(plain)


def own_the_mutex():
    libc.pthread_mutex_lock(mutex)
    has_mutex.set()
    libc.pthread_mutex_lock(gate)


libc, has_mutex = ctypes.CDLL(None), threading.Event()
plain.acquire()
libc.pthread_mutex_lock(gate)
start("ab", cross, first, second)
start("ba", cross, second, first)
start("joined", meet_and_acquire)
start("joiner", join_with_lock)
start("in C", own_the_mutex)
has_mutex.wait()
while any(lock.acquire(blocking=False) and not lock.release() for lock in (first, second)):
    pass
start("timed", call_acquire, first, True, 3600)
start("plain", call_acquire, plain)
start("event", lambda: event.wait(), daemon=False)
start("queue", lambda: items.get())
start("loop", lambda: asyncio.run(block_the_loop()))
sys.stdout = text = io.TextIOWrapper(output := io.BufferedWriter(Sink()))
start("printer", lambda: output.write(bytes(1 << 20)))
shared = multiprocessing.get_context("fork").Semaphore(0)
start("shared", lambda: shared.acquire())
start("simple", lambda: simple.get())
start("barrier", lambda: barrier.wait())
sys.meta_path.insert(0, Loader())
start("importer", __import__, "slow")
start("submitter", take_the_result)
start("client", serve_a_thread)
names = "first second third fourth plain event items simple barrier output".split()
addresses = {hex(id(globals()[name])): name for name in names}
addresses.update({hex(ctypes.addressof(mutex)): "mutex", hex(ctypes.addressof(gate)): "gate"})
print(json.dumps(addresses), file=sys.__stdout__, flush=True)
command = sys.stdin.readline().strip()
if command == "exit":
    sys.stdout = sys.__stdout__  # or it would first wait to flush that
elif command == "hang":
    holding = ctypes.PyDLL(None)
    sys.setswitchinterval(0.5)  # so that it is not asked for the GIL between the two
    holding.pthread_mutex_unlock(gate)
    holding.pthread_mutex_lock(mutex)
