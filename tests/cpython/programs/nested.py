"""Two threads enter subinterpreters from within subinterpreters, in opposite orders of age."""

import os
import threading

import interpreters

arrived, arrival = os.pipe()
WAIT = f"import os, time; os.write({arrival}, b'.'); time.sleep(600)"
STOP = f"import os, signal; os.read({arrived}, 1); signal.raise_signal(signal.SIGTRAP)"


def entering(number, source):
    named = f"def in_{number}():\n    exec({source!r})\nin_{number}()"
    return f"import {interpreters.NAME} as sub; sub.run_string({number}, {named!r})"


def in_0(source):
    exec(source)


kept = [interpreters.create() for _ in range(4)]
threading.Thread(target=in_0, args=(entering(3, entering(4, WAIT)),), daemon=True).start()
in_0(entering(2, entering(1, STOP)))
