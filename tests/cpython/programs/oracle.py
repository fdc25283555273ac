"""Stops the program under GDB, after writing down Python's own view of it in oracle.json."""

import json
import signal
import sys
import threading
import traceback


def describe(frame):
    code = frame.f_code
    names = code.co_varnames + code.co_cellvars + code.co_freevars
    variables = {name: repr(frame.f_locals[name]) for name in names if name in frame.f_locals}
    return {"site": [code.co_name, code.co_filename, frame.f_lineno], "variables": variables}


def stack(frame):
    return [describe(each) for each, _ in traceback.walk_stack(frame)]


def record(extra):
    frames = {**sys._current_frames(), threading.get_ident(): sys._getframe(1)}
    threads = {
        thread.native_id: {"name": thread.name, "frames": stack(frames[thread.ident])}
        for thread in threading.enumerate()
        if thread.ident in frames
    }
    with open("oracle.json", "w") as file:
        json.dump({"frames": stack(sys._getframe(1)), "threads": threads, **extra}, file)
    return signal.SIGTRAP


def stop(**extra):
    signal.raise_signal(record(extra))
