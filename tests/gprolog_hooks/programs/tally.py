"""Counts by breakpoints the calls that a program without hooks makes to the engine."""

import collections
import json
import re

import gdb

counts = collections.Counter()


def predicate_at(address):
    """By the symbol table. A local label lies just after the predicate that it belongs to."""
    while True:
        name, offset = re.match(
            r"(\S+)(?: \+ (\d+))?", gdb.execute(f"info symbol {address}", to_string=True)
        ).groups()
        if not name.startswith("Lpred"):
            return name
        address -= int(offset or 0) + 1


class Counter(gdb.Breakpoint):
    def __init__(self, function, what, words="0"):
        super().__init__(f"*{function}", internal=True)
        self.what, self.words = what, words

    def stop(self):
        owner = predicate_at(int(gdb.parse_and_eval("*(long *) $sp")))
        counts[f"{owner} {self.what}"] += 1
        counts[f"{owner} {self.what} bytes"] += 8 * int(gdb.parse_and_eval(self.words))
        return False


Counter("Pl_Allocate", "frames", "3 + $edi")
for suffix in ("", *"01234"):
    Counter(f"Pl_Create_Choice_Point{suffix}", "choices", f"8 + {suffix or '$esi'}")
    Counter(f"Pl_Update_Choice_Point{suffix}", "redos")
    Counter(f"Pl_Delete_Choice_Point{suffix}", "redos")
gdb.execute("continue")
print("tally", json.dumps(+counts))
