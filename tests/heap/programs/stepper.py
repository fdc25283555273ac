"""Inside GDB: checks the heap STOPS times, a seeded random way past a breakpoint."""

import json
import random

import gdb

strides = random.Random(13)
alarms, notes, stops = [], set(), 0
while stops < STOPS and len(alarms) < 5:  # noqa: F821
    for _ in range(strides.randrange(6)):
        gdb.execute("continue", to_string=True)
    gdb.execute(f"stepi {strides.randint(1, LONGEST_STRIDE)}", to_string=True)  # noqa: F821
    found = json.loads(gdb.execute("vm check -heap -json", to_string=True))
    if found["problems"]:
        alarms.append([gdb.execute("bt 4", to_string=True), found["problems"][:2]])
    notes.update(note[:40] for note in found["notes"])
    stops += 1
print(json.dumps({"alarms": alarms, "notes": sorted(notes), "stops": stops}))
