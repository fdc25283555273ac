"""service.py FORM: gets into that state, says "ready", and echoes its input."""

import asyncio
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time

never = threading.Lock()
never.acquire()
received = []


def serve(secret="marmalade"):
    print("ready", flush=True)
    for line in sys.stdin:
        print(line.strip(), len(received), flush=True)


def start(count, function):
    for _ in range(count):
        threading.Thread(target=function, daemon=True).start()


def common():
    never.acquire()


def odd():
    never.acquire()


def threads():
    start(20, common)
    start(1, odd)
    time.sleep(0.3)
    serve()


def climb(depth):
    mirror = [depth]
    return descend(depth - 1) + len(mirror) if depth else 0


def descend(depth):
    return sum(map(climb, [depth])) if depth else 0


def spin():
    for turn in range(10**12):
        climb(turn % 200 * 2)


def busy():
    start(3, spin)
    start(1, lambda: [start(1, lambda: climb(20)) or time.sleep(0.001) for _ in range(10**6)])
    serve()


def tasks():
    async def wait(event):
        await event.wait()

    async def main():
        event = asyncio.Event()
        waiting = [asyncio.create_task(wait(event)) for _ in range(300)]
        await asyncio.sleep(0)
        serve(waiting)

    asyncio.run(main())


def family():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    child = subprocess.Popen(["sh", "-c", f"{sys.executable} {__file__} serve; true"], **pipes)
    child.stdout.readline()
    serve()


def orphaned():
    threading.Thread(target=lambda: time.sleep(0.3) or serve()).start()
    ctypes.CDLL(None).syscall(60, 0)  # exit, of this thread alone


def counting():
    signal.signal(signal.SIGUSR1, lambda *_: received.append(os.write(1, b"got\n")))
    serve()


globals()[sys.argv[1]]()
