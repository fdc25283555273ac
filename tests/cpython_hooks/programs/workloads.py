"""Call-heavy programs for the benchmark: workloads.py WORKLOAD [PEER].

Two calls of getppid mark the part to measure, which leaves out start-up, warm-up and the report.
"""

import cProfile
import ctypes
import os
import sys

TEMPLATE, made = compile("x = 1", "<cell>", "exec"), 0


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def recursion(size):
    for _ in range(size):
        fibonacci(15)


class Node:
    def __init__(self, key):
        self.key = key
        self.children = [None, None]

    def insert(self, key):
        side = key > self.key
        if self.children[side]:
            self.children[side].insert(key)
        else:
            self.children[side] = Node(key)

    def keys(self):
        yield self.key
        for child in self.children:
            if child:
                yield from child.keys()


def objects(size):
    for _ in range(size):
        root = Node(50)
        for number in range(100):
            root.insert(number * 37 % 101)
        sorted(root.keys(), key=lambda key: -key)


def library(size):
    from fractions import Fraction
    from pprint import pformat

    for _ in range(size):
        pformat({n: [Fraction(n, 7) + Fraction(1, n)] for n in range(1, 40)})


def fresh_code(size):
    """Each code object has the same name and its own file. FRESH is how many are made before."""
    global made
    for _ in range(int(os.environ["FRESH"]) if size < 10 else 1000):
        made += 1
        exec(TEMPLATE.replace(co_filename=f"<cell {made}>"), {})


def main(workload, peer=None):
    profile = cProfile.Profile()
    if peer == "cProfile":
        profile.enable(builtins=False)
    elif peer:
        ctypes.PyDLL(peer).set_empty_profile_function()
    globals()[workload](2)
    profile.clear()
    os.getppid()
    globals()[workload](10)
    os.getppid()
    profile.disable()
    print(sum(entry.callcount for entry in profile.getstats()))


main(*sys.argv[1:])
