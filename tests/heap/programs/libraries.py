"""Uses many C modules and stops. Then it writes what the collector found to be garbage."""

import argparse
import asyncio
import collections
import contextlib
import gc
import importlib
import json
import os
import signal

gc.disable()
MODULES = """array bz2 csv ctypes datetime decimal email.message hashlib http.client inspect io
itertools logging lzma mmap multiprocessing numpy pickle pydoc queue random re select socket sqlite3
ssl struct typing unittest xml.etree.ElementTree zlib zoneinfo""".split()
for name in MODULES:
    with contextlib.suppress(ImportError):
        globals()[name.split(".")[0]] = importlib.import_module(name)
kept = eval(
    """[sqlite3.connect(":memory:").execute("select 1"), xml.fromstring("<a><b c='d'/>text</a>"),
    re.match("(a)(b)?", "a"), ctypes.pointer(ctypes.c_int(1)), decimal.Decimal(1), io.StringIO("a"),
    itertools.tee(itertools.chain([1], "ab")), pickle.Pickler(io.BytesIO()), queue.SimpleQueue(),
    memoryview(b"ab"), iter({1: 2}.items()), datetime.datetime.now(datetime.timezone.utc),
    "numpy" in globals() and [numpy.zeros(10**6)[1:], numpy.array([[], 1], object)]]"""
)
argparse.ArgumentParser().format_help()


async def main():
    tasks = [asyncio.create_task(asyncio.sleep(99, [i])) for i in range(9)]
    await asyncio.sleep(0)
    os.kill(os.getpid(), signal.SIGTRAP)
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    names = (f"{type(each).__module__}.{type(each).__name__}" for each in gc.garbage)
    with open("oracle.json", "w") as file:
        json.dump(collections.Counter(name.removeprefix("builtins.") for name in names), file)
    os.kill(os.getpid(), signal.SIGTRAP)
    return tasks


asyncio.run(main())
