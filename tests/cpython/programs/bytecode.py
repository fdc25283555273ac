"""Code of every kind, with what `dis` says of it."""

import argparse
import dataclasses
import difflib
import dis
import gc
import opcode
import signal
import sys
import traceback
import types

import oracle


def listing(code):
    return [
        [each.offset, each.opname, each.arg, each.argrepr, each.positions.lineno or None]
        for each in dis.get_instructions(code)
    ]


def is_specialised(code):
    return code._co_code_adaptive != code.co_code


def library_code():
    """Every function's that is loaded, and two modules'."""
    argparse.ArgumentParser().format_help(), list(difflib.ndiff("abc" * 9, "abd" * 9))
    codes = {each.__code__ for each in gc.get_objects() if isinstance(each, types.FunctionType)}
    for module in (dataclasses, argparse):
        codes.add(module.__loader__.get_code(module.__name__))
    return sorted(codes, key=lambda code: (code.co_filename, code.co_firstlineno))


def every_opcode():
    """Never run. It has each specialised form, and each argument that `dis` explains."""
    counts = {"BINARY_OP": 26, "COMPARE_OP": 6, "FORMAT_VALUE": 8, "MAKE_FUNCTION": 16}
    units = []
    for name, number in dis._all_opmap.items():
        base = dis.deoptmap.get(name, name)
        caches = [0, 0] * opcode._inline_cache_entries[opcode.opmap[base]]
        for argument in range(counts.get(base, 2)) if number else ():
            units += [number, argument, *caches]
        units += [opcode.opmap["NOP"], 0]
    template = compile("lambda a, b: (c, d, 1)", "opcodes", "eval").co_consts[0]
    code = template.replace(co_code=bytes(units), co_linetable=b"\xf8" * (len(units) // 2))
    assert set(code._co_code_adaptive[::2]) == set(dis._all_opmap.values())
    return code


def wide():
    """More than 65,536 constants and units need two prefixes."""
    body = "".join(f"  v{i % 300} = g{i % 300} + {i}\n" for i in range(400))
    source = f"def f(x):\n while x:\n{body}  x = [{', '.join(f'x + {i}' for i in range(22000))}]"
    return compile(source, "wide", "exec").co_consts[0]


class Table:
    def __getitem__(self, is_last):
        return [7, innermost(is_last)]


def innermost(is_last):
    if is_last:
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe(0))]
        oracle.record({"stack": [[listing(each.f_code), each.f_lasti] for each in frames]})
        signal.raise_signal(signal.SIGTRAP)


def produce(is_last):
    yield "held", Table()[is_last]


def consume(is_last):
    for _ in produce(is_last):
        pass


def call(is_last):
    return 1.5, len("ab"), sorted([is_last], key=consume)


def outermost(is_last):
    return "first", abs(0) + len(call(is_last))


def paused():
    for _ in "ab":
        yield


if __name__ == "__main__":
    for i in range(200):
        outermost(i == 199)
    generator, method = paused(), Table().__getitem__
    next(generator)
    codes = [every_opcode(), wide(), *library_code()]
    oracle.stop(
        codes=[listing(code) for code in codes],
        specialised=sum(map(is_specialised, codes)),
        named={name: listing(eval(name)) for name in ("call", "method", "generator")},
        paused_at=generator.gi_frame.f_lasti,
    )
