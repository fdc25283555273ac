"""Draws frames, choice points and their links in DOT, from the listings' JSON."""

from collections import defaultdict
from typing import Any, Iterator, NamedTuple

from .dot import digraph, quoted

Document = dict[str, Any]
MOST_SLOTS, LONGEST_VALUE = 4, 28
FILLS = {"choice": "#fde7c8", "frame": "#dbe9f6", "kept": "#eeeeee"}


class Record(NamedTuple):
    """One frame or choice point, however many listings it is in."""

    node: str
    frame: Document
    titles: list[str]
    slots: dict[str, Document]
    fill: str


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + "..."


class Picture:
    def __init__(self) -> None:
        self.records: dict[object, Record] = {}
        self.chains: list[str] = []

    def add(self, frame: Document, role: str) -> Record:
        own = frame["address"] and frame["kind"] != "inlined"
        key = frame["address"] if own else len(self.records)
        fresh = Record(f"n{len(self.records)}", frame, [], {}, FILLS[role])
        record = self.records.setdefault(key, fresh)
        if role != "kept":
            record.titles.append(f"{role} #{frame['index']}")
        for slot in frame.get("slots", []) + frame.get("saved", []):
            record.slots.setdefault(slot["name"], slot)
        return record

    def add_chain(self, frames: list[Document], role: str) -> None:
        """Where no slot links one frame to the next, or frames are left out, a line says so."""
        records = [self.add(frame, role) for frame in frames]
        for index in range(1, len(frames)):
            newer, older = records[index - 1], records[index]
            gap = frames[index]["index"] - frames[index - 1]["index"] - 1
            linked = any(slot["word"] == older.frame["address"] for slot in newer.slots.values())
            if gap or not linked:
                label = quoted(f" {gap} more {role}s" if gap else "")
                self.chains.append(f"{newer.node} -> {older.node} [style=dotted, label={label}]")

    def node(self, record: Record) -> str:
        frame = record.frame
        name = frame["procedure"] or frame["layout"] or "??"
        where = "" if frame["offset"] is None else f"offset {frame['offset']}"
        lines = [name + (" (guess)" if frame["guess"] else "")]
        lines.append(", ".join(filter(None, [*record.titles, where])))
        variables = [s for s in record.slots.values() if s["role"] in ("variable", "argument")]
        lines += [
            shortened(f"{s.get('variable') or s['name']} = {s['value']}")
            for s in variables[:MOST_SLOTS]
        ]
        lines += ["..."] if len(variables) > MOST_SLOTS else []
        return f'{record.node} [label={quoted(*lines)}, style=filled, fillcolor="{record.fill}"]'

    def clusters(self) -> Iterator[str]:
        segments = defaultdict(list)
        for record in self.records.values():
            segments[record.frame["zone"], record.frame["segment"]].append(record)
        for index, ((zone, number), records) in enumerate(segments.items()):
            if zone is None:
                yield from map(self.node, records)
                continue
            several = any(other == zone and n != number for other, n in segments) or number
            title = quoted(f"{zone} segment {number}" if several else zone)
            yield f'subgraph cluster_{index} {{ label={title}; labeljust=l; color="#999999"'
            yield from (f"  {self.node(record)}" for record in records)
            yield "}"

    def links(self) -> Iterator[str]:
        for record in self.records.values():
            for slot in record.slots.values():
                target = self.records.get(slot["word"]) if slot["type"] == "pointer" else None
                if target and target is not record:
                    style = "solid" if slot["role"] == "link" else "dashed"
                    label = quoted(f" {slot['name']}")
                    yield f"{record.node} -> {target.node} [label={label}, style={style}]"

    def dot(self, problems: list[str]) -> str:
        caption = [f"label={quoted(*problems)}; fontcolor=red"] if problems else []
        sizes = "node [fontsize=11, margin=0.06]; ranksep=0.25; newrank=true"
        return digraph([sizes, *self.clusters(), *self.links(), *self.chains, *caption])
