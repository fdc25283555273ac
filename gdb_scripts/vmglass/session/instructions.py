"""A procedure's machine code: GDB's instructions, with the walker's labels."""

import os
import re
from typing import Iterable, Iterator, Optional

import gdb

from ..wire.protocol import TEXT_SIZE, Flag
from . import queries
from .queries import Document

BATCH = (TEXT_SIZE - 1) // len(f"{1 << 63:#x} ")
MOST_LISTED = 2000
PREFIXES = r"(?:(?:lock|rep[a-z]*|bnd|notrack|data16|[cdefgs]s)\s+)*"
PARTS = re.compile(rf"\s*({PREFIXES}\S*)\s*(.*?)\s*(?:(?:#|//) (.*))?", re.S)
ADDRESS = re.compile(r"(?<![-\w])(0x[0-9a-f]+)\b(?!\()( <.*>)?")


def labels_at(addresses: Iterable[int]) -> dict[int, Document]:
    wanted = sorted(set(addresses))
    found: dict[int, Document] = {}
    for start in range(0, len(wanted), BATCH):
        batch = wanted[start : start + BATCH]
        text = "".join(f"{address:#x} " for address in batch)
        found.update(zip(batch, queries.ask("label", text=text)["labels"]))
    return found


def decoded(address: int) -> Iterator[Document]:
    """GDB's instructions from there on, each with its label. Raises where memory ends."""
    architecture = gdb.selected_inferior().architecture()
    while True:
        try:
            batch: list[Document] = architecture.disassemble(address, count=BATCH)
        except gdb.error:
            batch = architecture.disassemble(address, count=1)
        labels = labels_at(each["addr"] for each in batch)
        yield from ({**each, "label": labels[each["addr"]]} for each in batch)
        address = batch[-1]["addr"] + batch[-1]["length"]


def line_of(address: int, label: Document) -> Optional[int]:
    """GDB's line counts only in the procedure's own file: it may be of generated C."""
    if label["line"] and not label["line_is_of_procedure"]:
        return int(label["line"])
    position = gdb.find_pc_line(address)
    file = os.path.basename(position.symtab.filename) if position.symtab else None
    return position.line if file == os.path.basename(label["file"] or "") else None


class Procedure:
    """Its code may be in several pieces, as when each label is a C function."""

    def __init__(self, located: Document, is_limited: bool) -> None:
        self.located, self.is_limited = located, is_limited
        self.pc = int(located["pc"] or "0", 16)
        self.entry = int(located["entry"] or "0", 16)
        self.found: dict[int, Document] = {}
        self.is_cut = False
        self.notes: list[str] = []
        self.problems: list[Document] = []

    def owns(self, label: Document) -> bool:
        if not label["machine_code"] or label["entry"] != self.located["entry"]:
            return False
        return bool(label["procedure"] == self.located["procedure"])

    def starts(self) -> list[int]:
        name = self.located["procedure"]
        named = queries.ask("complete", Flag.ALL, name=name)["labels"] if name else []
        inside = {int(label["address"], 16) for label in named if self.owns(label)}
        return sorted(inside | {self.entry} - {0})

    def read_piece(self, start: int, most: Optional[int]) -> None:
        end = start
        try:
            for count, each in enumerate(decoded(start) if start not in self.found else ()):
                if not self.owns(each["label"]) or each["addr"] in self.found:
                    return
                if most is not None and count >= most:
                    self.is_cut = True
                    return
                self.found[each["addr"]] = each
                end = each["addr"] + each["length"]
        except gdb.error as error:
            if self.owns(labels_at([end])[end]):
                message = f"the code cannot be read: {str(error).rstrip('.')}"
                self.problems.append({"message": message, "address": hex(end)})

    def read(self) -> None:
        for start in self.starts():
            self.read_piece(start, MOST_LISTED - len(self.found) if self.is_limited else None)
        is_apart = self.pc and self.pc not in self.found
        if not self.entry or (is_apart and not self.is_cut):
            self.notes.append("where this code starts is not known, so some may be missing")
        if is_apart:
            self.read_piece(self.pc, BATCH if self.is_limited or not self.entry else None)

    def names_for_operands(self) -> dict[int, str]:
        """A number that GDB took for no address is named only if it is surely a label."""
        matches = [match for each in self.found.values() for match in ADDRESS.findall(each["asm"])]
        symbolic = {int(number, 16) for number, symbol in matches if symbol} | self.found.keys()
        return {
            address: label["name"]
            for address, label in labels_at(int(number, 16) for number, _ in matches).items()
            if label["name"] and label["machine_code"] and not label["foreign"]
            if address in symbolic or label["symbol"] or label["kind"] == "entry"
        }

    def instructions(self) -> Iterator[Document]:
        names = self.names_for_operands()

        def renamed(match: re.Match[str]) -> str:
            name = names.get(int(match[1], 16))
            return f"{match[1]} <{name}>" if name else match[0]

        for address, each in sorted(self.found.items()):
            label, parts = each["label"], PARTS.fullmatch(each["asm"])
            mnemonic, operands, comment = parts.groups("") if parts else (each["asm"], "", "")
            yield {
                "offset": address - (self.entry or self.pc),
                "mnemonic": " ".join(mnemonic.split()),
                "operands": ADDRESS.sub(renamed, operands),
                "comment": ADDRESS.sub(renamed, comment) or None,
                "line": line_of(address, label),
                "current": address == self.pc,
                "address": hex(address),
                "label": label["name"] if label["symbol"] or label["kind"] == "entry" else None,
                "detail": label["detail"],
            }


def listing(located: Document, is_limited: bool) -> Document:
    """Completes the walker's answer to `disassemble`, which only says where machine code is."""
    procedure = Procedure(located, is_limited)
    procedure.read()
    return {
        **located,
        "instructions": list(procedure.instructions()),
        "stack": [],
        "omitted": int(procedure.is_cut),
        "omitted_is_exact": not procedure.is_cut,
        "notes": located["notes"] + procedure.notes,
        "problems": located["problems"] + procedure.problems,
    }
