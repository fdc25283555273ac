"""Parses what the driver writes: the runtime's own dumps of one context."""

import re
import struct

WORD = struct.calcsize("P")
SHAPES = {"segment sentinel": "sentinel", "temp": "temp", "ordinary": "ordinary"}
SENTINEL_SLOTS = {"orig maxfr": "prevfr", "orig curfr": "succfr"}


def parse_call(line):
    address, procedure, file, number, path = re.fullmatch(
        r"(\S+) (?:pred|func) (\S+) \(\w+\) (\S*):(\d+) <(.*)>", line
    ).groups()
    return {
        "address": int(address, 16),
        "procedure": procedure,
        "file": file or None,
        "line": int(number) or None,
        "path": path,
    }


def parse_table(lines):
    return {name: int(word, 16) for name, word in map(str.split, lines)}


class Report:
    def __init__(self, path):
        parts = [part.splitlines() for part in path.read_text().split("== ")[1:]]
        sections = {title: lines for title, *lines in parts}
        self.registers = parse_table(sections["registers"])
        self.labels = parse_table(sections["labels"])
        self.origins = {
            stack: [int(line, 16) for line in reversed(sections[f"{stack} segments"])]
            for stack in ("det", "non")
        }
        self.nondet = self.parse_nondet_stack(sections["nondet"])
        self.calls = [parse_call(line) for line in sections.get("calls", [])]
        self.call_site = "\n".join(sections.get("call site", []))

    def parse_word(self, text):
        """An address, or the name of one of the runtime's labels if it prints only that."""
        text = text.strip()
        if place := re.match(r"(det|non) +(\d+)(?:, segment (\d+))?", text):
            return self.origins[place[1]][int(place[3] or 0)] + int(place[2]) * WORD
        word = text.split()[-1]
        if word.startswith("0x"):
            return int(word, 16)
        return self.labels.get(word.removeprefix("mercury__"), word)

    def parse_nondet_stack(self, lines):
        frames = []
        for line in lines:
            head, text = line.split(": ", 1)
            if line.startswith(" "):
                name = head.strip()
                frames[-1]["slots"][SENTINEL_SLOTS.get(name, name)] = self.parse_word(text)
                if name == "detfr" and frames[-1]["shape"] == "temp":
                    frames[-1]["shape"] = "det-temp"
                continue
            shape = SHAPES[text.split(",")[0]]
            frame = {"address": self.parse_word(head), "shape": shape, "slots": {}}
            if size := re.search(r"(\d+) words", text):
                frame["size"] = int(size[1])
            if place := re.match(r"non +(\d+)(?:, segment (\d+))?", head):
                frame["place"] = (int(place[2] or 0), int(place[1]))
            frames.append(frame)
        return frames
