"""Runs a frame that a frame object owns, as PyEval_EvalFrame does."""

import ctypes

from oracle import stop

api = ctypes.pythonapi
api.PyThreadState_Get.restype = ctypes.c_void_p
api.PyFrame_New.restype = api.PyEval_EvalFrame.restype = ctypes.py_object
api.PyFrame_New.argtypes = [ctypes.c_void_p] + [ctypes.py_object] * 3
api.PyEval_EvalFrame.argtypes = [ctypes.py_object]


def evaluate(source, names):
    code = compile(source, "<snippet>", "exec")
    api.PyEval_EvalFrame(api.PyFrame_New(api.PyThreadState_Get(), code, globals(), names))


if __name__ == "__main__":
    evaluate("width = 3; end()", {"end": stop})
