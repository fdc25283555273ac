"""A thread borrows a subinterpreter that the main thread made, and stops inside it."""

import os
import threading

import interpreters

SOURCE = f"""
import sys
sys.path.insert(0, {os.path.dirname(__file__)!r})
from oracle import stop
def inside(word):
    stop()
inside("sub")
"""


def borrow():
    interpreters.run_string(borrowed, SOURCE)


borrowed, unused = interpreters.create(), interpreters.create()
thread = threading.Thread(target=borrow)
thread.start()
thread.join()
