"""Inside GDB: checks the machine after each of 3,000 machine instructions."""

import json

import gdb
from vmglass.session import queries

alarms, depths = [], set()
for _ in range(3000):
    gdb.execute("with suppress-cli-notifications -- stepi", to_string=True)
    checked = queries.ask("check")
    alarms += checked["problems"]
    depths.add(checked["checked"]["frames"])
print(json.dumps({"alarms": alarms[:5], "depths": len(depths)}))
