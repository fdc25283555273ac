"""forks.py [wait]: three children call `work`, then the parent does."""

import os
import sys


def work():
    return bytes(70000)


for _ in range(3):
    if os.fork() == 0:
        for _ in range(1000):
            work()
        os._exit(0)
for _ in range(3):
    os.wait()
for _ in range(7):
    work()
if "wait" in sys.argv:
    os.write(1, b"ready\n")
    os.read(0, 1)
