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


COUNTS = {"BINARY_OP": 27, "COMPARE_OP": 192, "FORMAT_VALUE": 8, "MAKE_FUNCTION": 16}
COUNTS |= dict.fromkeys(("LOAD_SUPER_ATTR", "IMPORT_NAME", "CONVERT_VALUE", "LOAD_SPECIAL"), 8)
COUNTS |= dict.fromkeys(("CALL_INTRINSIC_1", "CALL_INTRINSIC_2", "LOAD_COMMON_CONSTANT"), 16)


def meaning(each):
    """From 3.13 `dis` gives a jump's target a label, where vmglass gives its offset."""
    is_jump = each.opcode in dis.hasjrel
    return f"{each.argrepr.split()[0]} {each.argval}" if is_jump else each.argrepr


def listing(code):
    return [
        [each.offset, each.opname, each.arg, meaning(each), each.positions.lineno or None]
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
    template = compile("lambda a, b: (c, d, 1.5, e, f)", "opcodes", "eval").co_consts[0]
    sizes = opcode._inline_cache_entries

    def made(units):
        units = bytes(units)
        return template.replace(co_code=units, co_linetable=b"\xf8" * (len(units) // 2))

    def is_explained(units):
        try:
            return bool(list(dis.get_instructions(made(units))))
        except IndexError:
            return False

    units = []
    for name, number in dis._all_opmap.items():
        if not 0 < number < 256 or name.startswith(("INSTRUMENTED", "ENTER_EXECUTOR")):
            continue
        base = dis.deoptmap.get(name, name)
        size = sizes[opcode.opmap[base]] if isinstance(sizes, list) else sizes.get(base, 0)
        for argument in range(COUNTS.get(base, 2)):
            instruction = [number, argument] + [0, 0] * size
            units += instruction if is_explained(instruction) else []
        units += [opcode.opmap["NOP"], 0]
    return made(units)


def monitored():
    """Code in which tools, or a compiler, have taken the place of instructions."""
    source = "def f():\n total = 0\n for i in range(20000):\n  total += i\n return total"
    functions = [types.FunctionType(compile(source, "f", "exec").co_consts[0], {}) for _ in "1234"]
    if sys.version_info >= (3, 12):
        events = sys.monitoring.events
        sys.monitoring.use_tool_id(1, "test")
        wanted = (events.LINE | events.CALL | events.PY_RETURN, events.INSTRUCTION)
        for function, each in zip(functions, (*wanted, sum(wanted))):
            sys.monitoring.set_local_events(1, function.__code__, each)
    return [function() and function.__code__ for function in functions]


def wide():
    """More than 65,536 constants and units need two prefixes."""
    body = "".join(f"  v{i % 300} = g{i % 300} + {i}\n" for i in range(400))
    sums = ", ".join(f"x + {i}" for i in range(22000 if sys.version_info < (3, 12) else 13000))
    source = f"def f(x):\n while x:\n{body}  x = [{sums}]"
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
    # tests/matrix has several versions to run.
    library = library_code()[:: 1 if sys.version_info < (3, 12) else 12]
    codes = [every_opcode(), wide(), *monitored(), *library]
    oracle.stop(
        codes=[listing(code) for code in codes],
        specialised=sum(map(is_specialised, codes)),
        named={name: listing(eval(name)) for name in ("call", "method", "generator")},
        replaced=[
            dis._all_opname[each] for code in codes[2:6] for each in code._co_code_adaptive[::2]
        ],
        numbers={**opcode.opmap, "unused": max(set(range(256)) - set(dis._all_opmap.values()))},
        paused_at=generator.gi_frame.f_lasti,
    )
