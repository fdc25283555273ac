"""Named threads, and suspended asyncio tasks, in the numbers given."""

import asyncio
import signal
import sys
import threading

threads, tasks = map(int, sys.argv[1:])
gate = threading.Event()


async def main():
    waiting = [asyncio.create_task(asyncio.sleep(600)) for _ in range(tasks)]
    await asyncio.sleep(0)
    signal.raise_signal(signal.SIGTRAP)
    return waiting


threading.stack_size(1 << 16)
for number in range(threads):
    threading.Thread(target=gate.wait, name=f"worker {number}", daemon=True).start()
asyncio.run(main())
