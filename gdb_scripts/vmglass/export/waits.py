"""Draws who waits for whom in DOT, from the JSON of `vm tasks`."""

from collections import Counter
from typing import Any

from .dot import digraph, quoted

Document = dict[str, Any]
Actor = tuple[str, int]
FILLS = {"task": "#dbe9f6", "engine": "#fde7c8", "thread": "#eeeeee"}
DEADLOCKED = ", color=red, fontcolor=red, penwidth=2"


def identity(actor: Document) -> Actor:
    return actor["kind"], actor["index"]


def title(actor: Document) -> str:
    return f"{actor['kind']} {actor['index']}" + (f' "{actor["name"]}"' if actor["name"] else "")


class WaitPicture:
    """Unless it has `everything`, a group of tasks is one box, and so are its objects of a kind."""

    def __init__(self, document: Document, everything: bool) -> None:
        self.nodes: dict[object, str] = {}
        self.statements: list[str] = []
        self.arrows: dict[tuple[str, str, str], bool] = {}  # whether it is part of a deadlock
        self.leaders: dict[Actor, Actor] = {}
        cycles = [wait for deadlock in document["deadlocks"] for wait in deadlock["cycle"]]
        self.deadlocked = {identity(wait["waiter"]): identity(wait["owner"]) for wait in cycles}
        for lock in document["runtime_locks"]:
            self.actor(lock["holder"], f"holds {lock['name']}")
        tasks: list[Document] = [{**task, "kind": "task"} for task in document["tasks"]]
        self.add_tasks(tasks, everything)
        waits = document["waits"] + [{**w, "waiter": t} for t in tasks for w in t["awaits"]]
        self.add_waits(waits)

    def node(self, key: object, attributes: str) -> str:
        if key not in self.nodes:
            self.nodes[key] = f"n{len(self.nodes)}"
            self.statements.append(f"{self.nodes[key]} [{attributes}]")
        return self.nodes[key]

    def leader(self, actor: Document) -> Actor:
        return self.leaders.get(identity(actor), identity(actor))

    def actor(self, actor: Document, *details: str) -> str:
        look = f'style=filled, fillcolor="{FILLS[actor["kind"]]}"'
        look += DEADLOCKED * (identity(actor) in self.deadlocked)
        return self.node(self.leader(actor), f"label={quoted(title(actor), *details)}, {look}")

    def add_tasks(self, tasks: list[Document], everything: bool) -> None:
        groups: dict[int, list[Document]] = {}
        for task in tasks:
            groups.setdefault(task["index" if everything else "group"], []).append(task)
        for first, *rest in groups.values():
            self.leaders.update((identity(task), identity(first)) for task in rest)
            details = [f"and {len(rest)} more like it"] * bool(rest)
            details += [f"in {frame['procedure'] or '??'}" for frame in first["frames"][:1]]
            self.actor(first, *details)

    def arrow(self, start: str, end: str, label: str, is_deadlocked: bool) -> None:
        self.arrows[start, end, label] = self.arrows.get((start, end, label)) or is_deadlocked

    def add_waits(self, waits: list[Document]) -> None:
        """An object that has an owner, or whose waiters are of several groups, is drawn alone."""
        uses = {(self.leader(wait["waiter"]), wait["kind"], wait["object"]) for wait in waits}
        sharers = Counter((kind, address) for _, kind, address in uses)
        own = Counter((leader, kind) for leader, kind, at in uses if sharers[kind, at] == 1)
        for wait in waits:
            waiter, owner, kind = wait["waiter"], wait["owner"], wait["kind"]
            remarks = ", any" * wait["any"] + ", timed" * wait["timed"]
            is_red = bool(owner) and self.deadlocked.get(identity(waiter)) == identity(owner)
            start = self.actor(waiter)
            if owner and not wait["lock"]:
                self.arrow(start, self.actor(owner), kind + remarks, is_red)
                continue
            is_alone = owner or (wait["object"] and sharers[kind, wait["object"]] > 1)
            count = 1 if is_alone else own[self.leader(waiter), kind]
            key = (kind, wait["object"]) if is_alone else (self.leader(waiter), kind)
            lines = [f"{kind} ({count} of them)" if count > 1 else f"{kind} {wait['object'] or ''}"]
            lines += ["owner unknown"] * (wait["lock"] and not owner)
            middle = self.node(key, f"label={quoted(*map(str.strip, lines))}, shape=ellipse")
            self.arrow(start, middle, "waits" + remarks, is_red)
            if owner:
                self.arrow(middle, self.actor(owner), "held by", is_red)

    def dot(self, problems: list[str]) -> str:
        arrows = [
            f"{start} -> {end} [label={quoted(' ' + label)}{DEADLOCKED * is_red}]"
            for (start, end, label), is_red in self.arrows.items()
        ]
        lines = ["Deadlock, in red"] * bool(self.deadlocked) + problems
        caption = [f"label={quoted(*lines)}; fontcolor=red"] if lines else []
        return digraph(["node [fontsize=11, margin=0.06]", *self.statements, *arrows, *caption])
