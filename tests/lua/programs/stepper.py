"""Inside GDB: looks after each STRIDE machine instructions, up to the next breakpoint."""

import json
import os

import gdb
from vmglass.session import queries
from vmglass.wire.protocol import Flag

STRIDE = os.environ.get("STRIDE", 11)
steps, alarms, procedures = 0, [], set()
while not gdb.breakpoints()[-1].hit_count:
    gdb.execute(f"with suppress-cli-notifications -- stepi {STRIDE}", to_string=True)
    steps += 1
    calls = queries.ask("bt", Flag.ALL)
    problems = calls["problems"] + queries.ask("check")["problems"]
    names = [frame["procedure"] for frame in calls["frames"]]
    procedures.update(filter(None, names))
    if problems or "main chunk" not in names:
        alarms.append([steps, names, problems])
print(json.dumps({"steps": steps, "alarms": alarms[:10], "procedures": list(procedures)}))
