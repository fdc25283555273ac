"""Recursion that plain CPython 3.11 runs without the C stack: deep.py DEPTH [stop]."""

import os
import signal
import sys
import threading


def descend(depth, bottom):
    return descend(depth - 1, bottom) + 1 if depth else bottom()


def block_signal():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    if "stop" in sys.argv:
        os.kill(os.getpid(), signal.SIGTRAP)
    return 0


def endless():
    global entered
    entered += 1
    endless()


depth = int(sys.argv[1])
sys.setrecursionlimit(depth + 100)
print(descend(depth, block_signal), signal.SIGUSR1 in signal.pthread_sigmask(signal.SIG_BLOCK, []))

threading.stack_size(1 << 16)
thread = threading.Thread(target=lambda: print(descend(depth, int)))
thread.start()
thread.join()

entered = 0
try:
    endless()
except RecursionError:
    print(entered)
