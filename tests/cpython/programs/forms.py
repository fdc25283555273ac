"""Objects in less usual forms: first those that print as repr, then those with their own."""

import collections
import ctypes
import os
import sys
import warnings

from oracle import stop

sys.path.insert(0, os.getcwd())
subtypes = __import__("subtypes")
api = ctypes.pythonapi
warnings.simplefilter("ignore")

TEXTS = ("plain", "thé", "日本", "😀'")
CONTENTS = [
    *((int, number) for number in (0, -(2**70))),
    *((float, 2.5), (complex, 1j), (bytes, b"a\xff"), (bytearray, b"b"), (ValueError, "bad")),
    *((str, text) for text in TEXTS),
    *((kind, (1, "é")) for kind in (tuple, list, set, frozenset)),
    (dict, {"a": 1, 2: ()}),
]


def hold(values, expected):
    """Stops with a variable for each value, in a frame that the oracle does not touch."""
    names = ", ".join(f"v{number}" for number in range(len(values)))
    stop(expected=expected)
    eval(f"lambda {names}: os.kill(os.getpid(), 5)")(*values)


def unready(text):
    """Only 3.11 has such strings."""
    if sys.version_info >= (3, 12):
        return text
    api.PyUnicode_FromUnicode.restype = ctypes.py_object
    api.PyUnicode_FromUnicode.argtypes = [ctypes.c_void_p, ctypes.c_ssize_t]
    api.PyUnicode_AsUnicode.restype = ctypes.c_void_p
    api.PyUnicode_AsUnicode.argtypes = [ctypes.py_object]
    made = api.PyUnicode_FromUnicode(None, len(text))
    ctypes.memmove(api.PyUnicode_AsUnicode(made), text.encode("utf-32-le"), 4 * len(text))
    return made


def derived(base, levels=1):
    for _ in range(levels):
        base = type("Sub", (base,), {})
    return base


def like_repr():
    values = [unready(text) for text in TEXTS] + list(subtypes.half_filled(1))
    for base, contents in CONTENTS:
        kinds = [subtypes.derive_statically(base), subtypes.derive_on_heap(base), base]
        values += [kind(contents) for kind in kinds + [derived(kind) for kind in kinds]]
    values += [*kinds, derived(int, 300)(7), derived(KeyError, 300)(), derived(object, 300)()]
    values.append(type("Long" * 200 + ".Error", (Exception,), {})(1))
    expected = [repr(value) for value in values]  # which makes each str ready
    hold(values + [unready(text) for text in TEXTS], expected + [repr(text) for text in TEXTS])


def with_own_repr():
    ordered = collections.OrderedDict((key, -key) for key in range(0, 300 << 20, 1 << 20))
    ordered.move_to_end(0)
    del ordered[5 << 20]
    small = type("Sub", (collections.OrderedDict,), {"__repr__": lambda _: ""})(a=1, b=2)
    small.move_to_end("a")
    hold([ordered, small], [repr(ordered), object.__repr__(small) + " {'b': 2, 'a': 1}"])


like_repr()
with_own_repr()
