"""Builds, changes and drops containers for ever, with the collector running often."""

import collections
import gc
import os
import signal


class Node:
    def __del__(self):
        kept.pop("gone", None)


def numbers(count):
    yield from (str(i) * 2 for i in range(count))


def work(turn):
    node = Node()
    node.me, node.items = node, list(numbers(9))
    node.items.sort(reverse=True)
    del node.items[::2]
    vars(node)[f"a{turn % 40}"] = kept[turn % 50] = {*node.items}
    order[turn % 7] = queue.append(tuple(node.items))
    order.move_to_end(turn % 7)
    try:
        raise KeyError(node)
    except KeyError as error:
        kept["error"] = error
    if turn % 60 == 0:
        kept.clear()
    if turn % 3 == 0:
        gc.collect(0)


kept, order, queue = {}, collections.OrderedDict(), collections.deque(maxlen=70)
for turn in range(10**9):
    if turn == 200:
        os.kill(os.getpid(), signal.SIGTRAP)
    work(turn)
