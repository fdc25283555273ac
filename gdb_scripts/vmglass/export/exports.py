"""Traces and profiles in other tools' formats, from the JSON of `vm trace` and `vm profile`."""

import json
from collections import Counter, defaultdict
from typing import Any, Callable, Iterable, Iterator

from .. import Error
from ..wire.recordings import LEAVING
from ..wire.text import printable
from .dot import digraph, quoted
from .inclusive import Stacks, inclusive_costs

Document = dict[str, Any]
COUNTS = ("calls", "exits", "fails", "redos", "choices", "frames")
UNKNOWN_CALLER = "<unknown caller>"
FROM_STACKS = "Calls follows the recorded stacks; the other events are shared in proportion"
ESTIMATED = "estimated, as if every call of a procedure cost the same"


def thread_slices(events: list[Document], timed: bool) -> Iterator[Document]:
    """Calls as nested slices; backtracking ends those that it abandons."""
    open_depths: list[int] = []
    common: Document = {}
    for event in events:
        kind, depth = event["event"], event["depth"]
        time = event["time"] / 1000 if timed else event["sequence"]
        common = {"ts": time, "pid": 1, "tid": event["recording"]}
        begins = kind in ("call", "tail-call")
        while open_depths and open_depths[-1] > depth - (begins or kind in LEAVING):
            open_depths.pop()
            yield {"ph": "E", **common}
        details = {key: event[key] for key in ("event", "call", "text") if event[key] is not None}
        if begins or (kind == "redo" and depth not in open_depths[-1:]):
            open_depths.append(depth)
            yield {"ph": "B", "name": event["procedure"] or "??", "args": details, **common}
        elif kind not in LEAVING:
            name = " ".join(filter(None, (kind, event["procedure"])))
            yield {"ph": "i", "s": "t", "name": name, "args": details, **common}
    for _ in open_depths:
        yield {"ph": "E", **common}


def chrome(trace: Document) -> str:
    """Without timestamps, each event takes a microsecond."""
    threads = defaultdict(list)
    for event in trace["events"]:
        if event["event"] != "torn":
            threads[event["recording"]].append(event)
    timed = all(event["time"] for events in threads.values() for event in events)
    slices = [found for events in threads.values() for found in thread_slices(events, timed)]
    return json.dumps({"traceEvents": slices, "displayTimeUnit": "ns"}) + "\n"


def callgrind(profile: Document, _one_procedure: bool = False) -> str:
    """The costs are counts of events: no time is recorded."""
    numbers: dict[tuple[str, str], int] = {}
    procedures = {row["id"]: row for row in profile["procedures"]}
    namesakes = Counter((row["procedure"], row["file"]) for row in procedures.values())

    # A name always follows its number, so one that looks like "(1)" is still a name.
    def named(space: str, name: str) -> str:
        return f"({numbers.setdefault((space, name), len(numbers) + 1)}) {printable(name)}"

    def position(prefix: str, row: Document) -> list[str]:
        shared = namesakes[row["procedure"], row["file"]] > 1
        name = f"{row['procedure']}:{row['line']}" if shared else row["procedure"]
        file_key = "cfi" if prefix else "fl"
        return [
            f"{file_key}={named('fl', row['file'] or '???')}",
            f"{prefix}fn={named('fn', name)}",
        ]

    def costs(line: int, counts: Iterable[int]) -> str:
        return " ".join(map(str, [line, *counts]))

    sites = [site for site in profile["sites"] if site["calls"] and site["id"] in procedures]
    recorded = Stacks(profile["stacks"])
    stacks = recorded if recorded.account_for(sites) else None
    inclusive = [inclusive_costs(name, profile["procedures"], sites, stacks) for name in COUNTS]
    lines = ["# callgrind format", "version: 1", "creator: vmglass"]
    lines += [f"desc: Inclusive costs: {FROM_STACKS if stacks else ESTIMATED}", "positions: line"]
    lines += ["events: " + " ".join(name.capitalize() for name in COUNTS)]
    lines += ["summary: " + " ".join(str(sum(r[n] for r in procedures.values())) for n in COUNTS)]
    for row in procedures.values():
        lines += ["", *position("", row), costs(row["line"] or 0, (row[name] for name in COUNTS))]
    for site, counts in zip(sites, zip(*inclusive)):
        unknown = {"procedure": site["caller"] or UNKNOWN_CALLER, "file": None, "line": None}
        caller, callee = procedures.get(site["caller_id"], unknown), procedures[site["id"]]
        lines += ["", *position("", caller), *position("c", callee)]
        lines += [f"calls={site['calls']} {callee['line'] or 0}"]
        lines += [costs(site["line"] or caller["line"] or 0, counts)]
    return "\n".join(lines) + "\n"


def folded(profile: Document, _one_procedure: bool = False) -> str:
    """One line a stack, with the number of calls that ended in it."""
    rows = {row["id"]: row for row in profile["stacks"]}
    if not rows:
        raise Error(
            "The profile holds no stacks. Use `vm profile on -stacks`, or VMGLASS=profile,stacks."
        )
    totals: Counter[str] = Counter()
    for row in rows.values():
        names: list[str] = []
        link = row
        while link and len(names) <= len(rows):
            names.append(printable(link["procedure"]).replace(";", "\\x3b"))
            link = rows.get(link["caller_id"])
        totals[";".join(reversed(names))] += row["calls"]
    return "".join(f"{stack} {calls}\n" for stack, calls in sorted(totals.items()) if calls)


def flow_graph(graph: Document, prefix: str) -> Iterator[str]:
    title = graph["procedure"] + ("" if graph["balanced"] else " (not to be trusted)")
    yield f"{prefix}_in [shape=oval, label={quoted(title)}]"
    yield f'{prefix}_out [shape=oval, label="return"]'
    for index, block in enumerate(graph["blocks"]):
        lines = [block["label"] or f"block {index}", f"entered {block['entered']}"]
        lines += [f"{block[key]} {key}" for key in ("live", "abandoned") if block[key]]
        lines += [f"calls {block['callee']} {block['calls']} times"] if block["callee"] else []
        yield f"{prefix}_{index} [label={quoted(*lines)}]"
    for edge in graph["edges"]:
        tail = "in" if edge["from"] is None else edge["from"]
        head = "out" if edge["to"] is None else edge["to"]
        style = "solid" if edge["counted"] else "dashed"
        yield f'{prefix}_{tail} -> {prefix}_{head} [label=" {edge["count"]}", style={style}]'


def call_graph(profile: Document) -> Iterator[str]:
    nodes = {
        row["id"]: [row["procedure"], f"{row['calls']} calls"] for row in profile["procedures"]
    }
    edges: Counter[tuple[str, str]] = Counter()
    for site in profile["sites"]:
        caller = site["caller_id"] or "unknown"
        nodes.setdefault(caller, [site["caller"] or UNKNOWN_CALLER])
        nodes.setdefault(site["id"], [site["procedure"]])
        edges[caller, site["id"]] += site["calls"]
    numbers = {identity: f"n{index}" for index, identity in enumerate(nodes)}
    for identity, lines in nodes.items():
        yield f"{numbers[identity]} [label={quoted(*lines)}]"
    for (caller, callee), calls in edges.items():
        yield f'{numbers[caller]} -> {numbers[callee]} [label=" {calls}"]'


def dot(profile: Document, one_procedure: bool = False) -> str:
    """The call graph; or for one procedure that has one, its flow graph."""
    graphs = profile["graphs"] if one_procedure else []
    flows = [line for index, graph in enumerate(graphs) for line in flow_graph(graph, f"g{index}")]
    return digraph(flows or list(call_graph(profile)))


PROFILE_FORMATS: dict[str, Callable[[Document, bool], str]] = {
    "callgrind": callgrind,
    "folded": folded,
    "dot": dot,
}
