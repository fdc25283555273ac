"""crashing.py LIBRARY FUNCTION: calls it from a callback, in a second thread."""

import ctypes
import sys
import threading

library = ctypes.CDLL(sys.argv[1])


def callback():
    return getattr(library, sys.argv[2])(0x18)


def work():
    library.call_back(ctypes.CFUNCTYPE(ctypes.c_int)(callback))


threading.stack_size(256 << 10)
worker = threading.Thread(target=work, name="worker")
worker.start()
worker.join()
