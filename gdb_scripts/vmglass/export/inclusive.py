"""What the calls at each site cost, with all that they lead to.

A recursive call adds nothing to the activation that it is within, so the sites that call a
procedure sum to its inclusive cost. The profile has only each site's own counts: stacks say who
caused them, and without stacks every call of a procedure is taken to cost the same.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, Iterator, Optional

Row = dict[str, Any]
Identity = Optional[str]
Pair = tuple[Identity, Identity]


@dataclass
class Call:
    caller: Identity
    callee: Identity
    times: int
    cost: int


def shares(total: int, weights: list[int]) -> list[int]:
    """Whole numbers in proportion to the weights, which sum to the total."""
    parts, reached, given, whole = [], 0, 0, sum(weights) or 1
    for weight in weights:
        reached += weight
        parts.append(total * reached // whole - given)
        given += parts[-1]
    return parts


def spread(total: int, calls: list[Call]) -> None:
    for call, share in zip(calls, shares(total, [call.times for call in calls])):
        call.cost += share


def cost_of(calls: list[Call]) -> int:
    return sum(call.cost for call in calls)


def depth_first(
    roots: list[Identity], following: dict[Identity, list[Identity]], seen: set[Identity]
) -> Iterator[tuple[Identity, bool]]:
    """Each new node as it is entered (True) and left. Stacks can be deeper than Python's."""
    pending = [(root, True) for root in roots]
    while pending:
        node, entering = pending.pop()
        if not entering:
            yield node, False
        elif node not in seen:
            seen.add(node)
            yield node, True
            pending += [(node, False), *((each, True) for each in following[node])]


def cycles_from_the_leaves(calls: list[Call]) -> Iterator[set[Identity]]:
    """The sets of procedures that call one another, each after those that it calls."""
    callers, callees = defaultdict(list), defaultdict(list)
    for call in calls:
        callers[call.callee].append(call.caller)
        callees[call.caller].append(call.callee)
    order = [node for node, entering in depth_first(list(callers), callers, set()) if not entering]
    seen: set[Identity] = set()
    for root in reversed(order):
        yield {node for node, _ in depth_first([root], callees, seen)}


def share_evenly(calls: list[Call]) -> None:
    """As gprof does. Inside a cycle, a procedure has at least its own cost and its way out."""
    into, out_of = defaultdict(list), defaultdict(list)
    for call in calls:
        into[call.callee].append(call)
        out_of[call.caller].append(call)
    for cycle in cycles_from_the_leaves(calls):
        least = {
            member: cost_of(into[member] + [c for c in out_of[member] if c.callee not in cycle])
            for member in cycle
        }
        entering = [c for m in sorted(cycle, key=str) for c in into[m] if c.caller not in cycle]
        spread(sum(least.values()) - cost_of(entering), entering)
        for member in cycle:
            inner = [call for call in into[member] if call.caller in cycle]
            for call in inner:
                call.cost = 0
            from_others = [call for call in inner if call.caller != member]
            spread(max(0, least[member] - cost_of(into[member])), from_others or inner)


class Stacks:
    """The tree of recorded stacks."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = {row["id"]: row for row in rows}
        children: dict[Identity, list[Identity]] = defaultdict(list)
        for row in rows:
            children[row["caller_id"]].append(row["id"])
        self.tour = list(depth_first(children[None], children, set()))
        self.by_pair: dict[Pair, list[Identity]] = defaultdict(list)
        for node, entering in self.tour:
            if entering and self.rows[node]["calls"]:
                self.by_pair[self.pair(node)].append(node)

    def pair(self, node: Identity) -> Pair:
        row = self.rows[node]
        return self.rows.get(row["caller_id"], {}).get("procedure_id"), row.get("procedure_id")

    def calls(self, pair: Pair) -> list[int]:
        return [self.rows[node]["calls"] for node in self.by_pair[pair]]

    def account_for(self, sites: list[Row]) -> bool:
        """They do not if they were off or full for a while, or if a tail call left its caller."""
        counted: Counter[Pair] = Counter()
        for site in sites:
            counted[site["caller_id"], site["id"]] += site["calls"]
        return counted == Counter({pair: sum(self.calls(pair)) for pair in self.by_pair})

    def share(self, calls: list[Call]) -> None:
        between: dict[Pair, list[Call]] = defaultdict(list)
        for call in calls:
            between[call.caller, call.callee].append(call)
        below: Counter[Identity] = Counter()
        for pair, nodes in self.by_pair.items():
            below.update(dict(zip(nodes, shares(cost_of(between[pair]), self.calls(pair)))))
        active: Counter[Identity] = Counter()
        outermost: Counter[Pair] = Counter()
        for node, entering in self.tour:
            row, pair = self.rows[node], self.pair(node)
            active[pair[1]] += bool(row["calls"]) * (1 if entering else -1)
            if not entering:
                below[row["caller_id"]] += below[node]
                outermost[pair] += 0 if active[pair[1]] else below[node]
        for pair, sites in between.items():
            if outermost[pair] < cost_of(sites):
                for site in sites:
                    site.cost = 0
            spread(outermost[pair] - cost_of(sites), sites)


def inclusive_costs(
    count: str, procedures: list[Row], sites: list[Row], stacks: Optional[Stacks]
) -> list[int]:
    """One count, for each of the sites. The stacks must account for them."""
    calls = [Call(site["caller_id"], site["id"], site["calls"], site[count]) for site in sites]
    into = defaultdict(list)
    for call in calls:
        into[call.callee].append(call)
    # A redo, for one, may be counted for a procedure and for none of its sites.
    for row in procedures:
        spread(max(0, row[count] - cost_of(into[row["id"]])), into[row["id"]])
    (stacks.share if stacks else share_evenly)(calls)
    return [call.cost for call in calls]
