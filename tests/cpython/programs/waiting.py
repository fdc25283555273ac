"""Writes down its stack, and waits on its input to be looked at."""

import os

from oracle import record


def wait():
    record({}), os.write(1, b"ready\n"), os.read(0, 1)


wait()
