"""vm disassemble. The walker lists bytecode, and machine code is shown here in the same columns."""

import json
import os
import re
from typing import Iterator

import gdb

from ..session import instructions, queries, settings, terminal
from ..session.queries import Document
from ..wire.text import printable
from . import look
from .options import Arguments

NAMED_ADDRESS = re.compile(r"0x[0-9a-f]+ (?=<)")


def row(each: Document, last_line: object) -> str:
    line = "" if each["line"] == last_line else each["line"] or "?"
    text = f"{each['mnemonic']:<7} {each['operands']}"
    text = f"{text:<36} ; {each['comment']}" if each["comment"] else text.rstrip()
    raw = settings.raw_addresses.value
    text = f"{each['address']}  {text}" if raw else NAMED_ADDRESS.sub("", text)
    return f"{'=>' if each['current'] else '':<3}{line:>5} {each['offset']:>6}  {text}"


def lines(code: Document) -> Iterator[str]:
    file = code["file"] or ""
    file = os.path.basename(file) if gdb.parameter("filename-display") == "basename" else file
    yield f"Machine code of {code['procedure'] or '??'}{', ' * bool(file)}{file}:"
    last: Document = {"line": None, "detail": None}
    for each in code["instructions"]:
        label = each["label"] if each["address"] != code["entry"] else None
        detail = each["detail"] if each["detail"] != last["detail"] else None
        if label or detail:
            yield "  ".join(filter(None, (label, detail))) + ":"
        yield row(each, last["line"])
        last = each
    if code["omitted"]:
        yield "... instructions are left out (-all lists them)"
    yield from (f"Note: {note}." for note in code["notes"])
    for problem in code["problems"]:
        place = f" (at {problem['address']})" if problem["address"] else ""
        yield f"Problem: {problem['message']}{place}."


def disassemble(arguments: Arguments) -> None:
    located = queries.ask("disassemble", name=arguments.rest)
    if not located.get("machine_code"):
        look.show("disassemble", arguments, name=arguments.rest)
        return
    code = instructions.listing(located, is_limited="all" not in arguments)
    for line in [json.dumps(code)] if "json" in arguments else map(printable, lines(code)):
        terminal.line(line)
