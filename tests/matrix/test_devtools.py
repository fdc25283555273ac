"""`vm heap -snapshot`, as Chrome's DevTools reads it."""

import json
import os

from heap.helpers import PROGRAMS, by_type
from lua.harness import LUA, at_clock
from support import run
from support.conda import installed


def test_devtools_finds_the_same_counts_and_owners(tmp_path):
    prefix = installed("nodejs=22")
    path = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    package = ("--ignore-scripts", "--prefix", tmp_path, "chrome-devtools-mcp@1.13.0")
    run("npm", "install", *package, env=path, timeout=600)
    with at_clock(LUA, PROGRAMS / "holders.lua") as gdb:
        census = by_type(gdb.json("vm heap"))
        owners = gdb.json("vm heap -retained -all cache.by_name")["owners"]
        gdb(f"vm heap -snapshot {tmp_path}/lua.heapsnapshot")
    files = (tmp_path / "node_modules/chrome-devtools-mcp", tmp_path / "lua.heapsnapshot")
    classes = json.loads(run("node", PROGRAMS / "devtools.mjs", *files, env=path).stdout)
    assert len(census) > 5
    assert {name: classes[name][:2] for name in census} == {
        name: [row["count"], row["bytes"]] for name, row in census.items()
    }
    points = [each["retained_bytes"] for each in owners if each["type"] == "table Point"]
    assert len(points) == 300 and classes["table Point"][2] == sum(points)
