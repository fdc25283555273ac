import os
import sys


def marked():
    return 1


marked()
if len(sys.argv) == 1:
    if not os.fork():
        os._exit(marked() - 1)
    assert os.wait()[1] == 0
    try:
        os.execv("/absent", ["absent"])
    except OSError:
        marked()
    os.execv(sys.executable, [sys.executable, "-BS", __file__, "again"])
