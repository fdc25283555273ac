"""Holds N objects of one form. For each line that it reads, it times its own census."""

import gc
import random
import sys
import time
from collections import Counter


class Point:
    def __init__(self, x, y):
        self.x, self.y = x, y


FORMS = {
    "instances": lambda count: [Point(i & 127, None) for i in range(count)],
    "lists": lambda count: [[i & 127] for i in range(count)],
    "mixed": lambda count: [Point(i + 1000, [f"s{i}"]) for i in range(count // 4)],
    "scattered": lambda count: random.Random(1).sample(FORMS["instances"](count), count),
}
held = FORMS[sys.argv[1]](int(sys.argv[2]))
last = held[-1]
gc.collect()
print(id(last), flush=True)
del last
for _ in sys.stdin:
    start = time.process_time()
    Counter(map(type, gc.get_objects()))
    print(time.process_time() - start, flush=True)
