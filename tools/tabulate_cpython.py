"""Prints what the decoder must know of the Python that runs this, and that its headers lack.

That is its instructions, as `dis` explains them, and the characters that `repr` leaves unescaped.
`make cpython-profiles` runs it with each version.
"""

import dis
import json
import opcode
import re
import sys
import textwrap
from pathlib import Path
from typing import Any, Iterator

PRINTABLE = Path(__file__).parents[1] / "c_helpers/runtimes/cpython/decoder/printable.c"
NUMBERS: dict[str, int] = getattr(dis, "_all_opmap")
STAND_INS = {
    "INSTRUMENTED_LINE": "LINE_HOOK",
    "INSTRUMENTED_INSTRUCTION": "INSTRUCTION_HOOK",
    "ENTER_EXECUTOR": "EXECUTOR",
}


def caches(name: str) -> int:
    table: Any = getattr(opcode, "_inline_cache_entries")
    return int(table[NUMBERS[name]] if isinstance(table, list) else table.get(name, 0))


def probe(name: str, argument: int) -> dis.Instruction:
    """What `dis` makes of one instruction. Name n is `$n`, and variable n is `vn`."""
    units = bytes([NUMBERS[name], argument]) + bytes(2 * caches(name))
    code = (lambda: None).__code__.replace(
        co_code=units,
        co_names=tuple(f"${n}" for n in range(256)),
        co_varnames=tuple(f"v{n}" for n in range(256)),
        co_nlocals=256,
    )
    return next(iter(dis.get_instructions(code)))


def choices(name: str) -> tuple[int, list[str]]:
    """The explanations that an argument selects, once it is shifted right."""
    words: list[str] = []
    try:
        for argument in range(256):
            words.append(probe(name, argument).argrepr)
    except IndexError:
        pass
    count = len(words)
    shift = max(s for s in range(8) if words == [words[n >> s << s] for n in range(count)])
    words = words[:: 1 << shift]
    if count == 256:  # no argument is out of range, so the rest repeat these
        words = words[: len(set(words))]
    return shift, words


def meaning(name: str) -> tuple[str, int, list[str]]:
    number = NUMBERS[name]
    if name in STAND_INS:
        return STAND_INS[name], 0, []
    if number in dis.hasconst and probe(name, 0).argrepr:
        return "CONSTANT", 0, []
    if number in dis.hasjrel:
        is_backward = getattr(dis, "_is_backward_jump")(number)
        return "BACKWARD" if is_backward else "FORWARD", 0, probe(name, 0).argrepr.split()[:1]
    if number in dis.hasname:
        shift = next(s for s in range(8) if "$1" in probe(name, 1 << s).argrepr)
        return "NAME", shift, [probe(name, n).argrepr.replace("$0", "$") for n in range(1 << shift)]
    first = probe(name, 1).argrepr
    if first in ("v1", "v0, v1"):
        return "VARIABLE" if first == "v1" else "TWO_VARIABLES", 0, []
    return ("CHOICE", *choices(name)) if first else ("NUMBER", 0, [])


def compiled_name(name: str) -> str:
    plain = name.removeprefix("INSTRUMENTED_")
    return str(getattr(dis, "deoptmap").get(name, plain if plain in NUMBERS else name))


def rows() -> Iterator[str]:
    forms: dict[str, list[int]] = {}
    for name, number in sorted(NUMBERS.items(), key=lambda each: each[1]):
        if 0 < number < 256:
            forms.setdefault(compiled_name(name), []).append(number)
    for name in sorted(forms):
        kind, shift, words = meaning(name)
        has_argument = name in STAND_INS or probe(name, 0).arg is not None
        numbers = ", ".join(map(str, sorted(forms[name], key=lambda n: n != NUMBERS[name])))
        text = json.dumps(";".join(words))
        yield f"OP({name}, {has_argument:d}, {caches(name)}, {kind}, {shift}, {text}, {numbers}),"


def printable_changes() -> list[str]:
    """Those that printable.c lacks, and those that it has too many."""
    table = PRINTABLE.read_text().partition("changes[] = {")[2].partition("}")[0]
    oldest = {int(each, 16) for each in re.findall(r"0x\w+", table)}
    own = {c for c in range(1, 0x110000) if chr(c).isprintable() != chr(c - 1).isprintable()}
    return [f"{c:#x}," for c in sorted(own ^ oldest)] + ["0x110000"]


def main() -> None:
    minor = sys.version_info.minor
    print(f"/* CPython 3.{minor}. Made by tools/tabulate_cpython.py: change that, not this. */")
    print(f"static const cpy_opcode opcodes_{minor}[] = {{", *rows(), sep="\n    ")
    print(f"}};\nstatic const uint32_t printable_{minor}[] = {{")
    print(textwrap.indent(textwrap.fill(" ".join(printable_changes()), 96), "    "), "};", sep="\n")


if __name__ == "__main__":
    main()
