import json
import os
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"


def by_type(census):
    assert census["problems"] == []
    return {row["type"]: row for row in census["types"]}


def address_of(gdb, path):
    return int(gdb.json(f"vm why {path}")["object"]["address"], 16)


def found_after(gdb, *changes):
    """What `vm check -heap` says while each (C type, address, value) is in place."""
    for number, (kind, address, value) in enumerate(changes):
        place = f"*({kind} *)({address})"
        assert gdb(f"set $kept{number} = {place}", f"set {place} = {value}") == ""
    found = gdb.json("vm check -heap")
    for number, (kind, address, _) in enumerate(changes):
        gdb(f"set *({kind} *)({address}) = $kept{number}")
    return " | ".join(problem["message"] for problem in found["problems"])


def checked_while_stepping(gdb, stops, longest_stride):
    """HEAP_STOPS multiplies the number of stops."""
    stops *= int(os.environ.get("HEAP_STOPS", 1))
    gdb(f"python STOPS, LONGEST_STRIDE = {stops}, {longest_stride}")
    return json.loads(gdb(f"source {PROGRAMS}/stepper.py", timeout=3600).splitlines()[-1])
