"""The module of subinterpreters, under either of its names."""

import sys

module = __import__("_interpreters" if sys.version_info >= (3, 13) else "_xxsubinterpreters")
create, run_string = module.create, module.run_string
NAME = module.__name__
