"""Frames whose variables hold values of every supported type."""

import builtins
import collections
import random
import struct
import sys

from oracle import stop


class Point:
    def __init__(self, **attributes):
        for name, value in attributes.items():
            setattr(self, name, value)

    class Ïnner:
        def method(self):
            pass


class Slotted:
    __slots__ = ("left", "right")


class Opaque(int):
    def __repr__(self):
        return "opaque"


def hold(values):
    """Stops in a frame with one variable for each value."""
    names = ", ".join(f"v{number}" for number in range(len(values)))
    eval(f"lambda {names}: stop()", {"stop": stop})(*values)


def cyclic():
    items, table = [1], {}
    items.append(items)
    table["self"] = (table, items)
    pair = ([],)
    pair[0].append(pair)
    return [items, table, pair]


def with_holes():
    table, members = dict.fromkeys(range(20), 0), set(range(20))
    for key in range(0, 20, 3):
        del table[key]
        members.remove(key)
    return [table, members]


def split_dicts():
    first, second = Point(a=1, b=2, c=3), Point(c=4, a=5, b=6)
    del second.a
    return [vars(first), vars(second)]


def frozen_dicts():
    base = getattr(builtins, "frozendict", dict)
    return [kind(items) for kind in (base, type("Sub", (base,), {})) for items in ({}, {1: [2]})]


def callables():
    async def coroutine():
        yield

    cell = (lambda: coroutine).__closure__[0]
    generator = (item for item in ())
    return [hold, len, [].append, hold.__code__, cell, type(cell)(), generator, coroutine()]


def fixed():
    bases = (int, float, str, bytes, bytearray, tuple, list, dict, set, frozenset, ValueError)
    return [
        *frozen_dicts(),
        *(None, True, False, ..., NotImplemented, object(), Point(), Point.Ïnner().method),
        *(0, -1, 2**30 - 1, 2**30, -(2**63), 10**9, 10**18, 10**4300 - 1),
        *(0.0, -0.0, 1e16, 1e15, 1e-4, 1e-5, 5e-324, 1.7976931348623157e308, 0.1, 100.0, 1e23),
        *map(float, ("inf", "-inf", "nan", "-nan")),
        *(0j, 1 + 2j, complex(-0.0, -0.0), complex("nan+infj"), 1.5e300j),
        *("", "'", '"', "'\"", "\\\t\n\r\0\x7f\x80\xa0\xad", "é", "日本", "😀", "\ud800\u2028"),
        *(b"", b"'", b"'\"", bytes(range(256)), bytearray(b"a'\xff"), bytearray()),
        *((), (1,), [], {}, set(), frozenset(), frozenset({1}), {(1, "a"): [{2.5}]}),
        *(range(5), range(9, -(2**70), -2), slice(1, None), KeyError("k"), OSError(2, "no")),
        *(int, Point, Point.Ïnner, collections.OrderedDict, collections.abc.Sized),
        *(type("Sub", (base,), {})() for base in bases),
        *(type("Sub", (base,), {})("é") for base in (str, tuple, list, set, ValueError)),
        *cyclic(),
        *with_holes(),
        *split_dicts(),
        *callables(),
    ]


def random_text(rng):
    limit = rng.choice((0x80, 0x100, 0x3000, 0x110000))
    return "".join(chr(rng.randrange(limit)) for _ in range(rng.randrange(12)))


def random_key(rng):
    makers = (
        lambda: rng.choice((None, True, False)),
        lambda: rng.choice((1, -1)) * rng.getrandbits(rng.randrange(200)),
        lambda: struct.unpack("d", rng.randbytes(8))[0],
        lambda: round(rng.uniform(-10, 10), rng.randrange(8)) * 10 ** rng.randrange(-6, 18),
        lambda: random_text(rng),
        lambda: rng.randbytes(rng.randrange(8)),
    )
    return rng.choice(makers)()


def random_value(rng, depth=3):
    kind = rng.choice((None, None, list, tuple, dict, set, frozenset)) if depth else None
    count = range(rng.randrange(7))
    if kind in (list, tuple):
        return kind(random_value(rng, depth - 1) for _ in count)
    if kind is dict:
        return {random_key(rng): random_value(rng, depth - 1) for _ in count}
    return kind(random_key(rng) for _ in count) if kind else random_key(rng)


def printable_edges():
    """The characters on both sides of each change between printable and escaped."""
    shown = [chr(code).isprintable() for code in range(sys.maxunicode + 1)]
    edges = [code for code in range(1, len(shown)) if shown[code] != shown[code - 1]]
    text = "".join(chr(code - 1) + chr(code) for code in edges)
    return [text[start : start + 100] for start in range(0, len(text), 100)]


def instances():
    point = Point(x=1, größe=[2])
    materialised = Point(x="a")
    vars(materialised)["y"] = None
    slotted = Slotted()
    slotted.right = 2.5
    opaque = Opaque(-(2**40))
    opaque.unit = "m"
    knot = Point()
    knot.me = knot
    module, nested, long_list, long_text = sys, [[[[1]]]], list(range(50)), "ab" * 50
    abyss = []
    for _ in range(100):
        abyss = [abyss]
    held = (point, materialised, slotted, opaque, knot, module, nested, long_list, long_text, abyss)
    stop(addresses=[hex(id(each)) for each in held], huge=hex(id(HUGE)))


HUGE = -(2**20000)
generator = random.Random(20240229)
hold(fixed())
hold([random_value(generator) for _ in range(400)])
hold(printable_edges())
instances()
