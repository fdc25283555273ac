"""Objects of a heap and their references, in Graphviz's language."""

from typing import Any

from .dot import digraph, quoted

Document = dict[str, Any]
LONGEST_VALUE = 48


def box(found: Document, is_subject: bool = False) -> str:
    value = found["value"] or ""
    value = value if len(value) <= LONGEST_VALUE else value[: LONGEST_VALUE - 3] + "..."
    label = quoted(f"{found['type']} at {found['address']}", value, f"{found['bytes']} bytes")
    return f"{quoted(found['address'])} [label={label}{', penwidth=3' * is_subject}]"


def arrow(start: str, end: str, label: str, is_strong: bool = True) -> str:
    style = "" if is_strong else ", style=dashed"
    return f"{quoted(start)} -> {quoted(end)} [label={quoted(label)}{style}]"


def remarks(*documents: Document) -> list[str]:
    lines = [f"Problem: {each['message']}" for found in documents for each in found["problems"]]
    lines += [f"Note: {note}" for found in documents for note in found["notes"]]
    lines += ["The census is incomplete"] * (not documents[0]["complete"])
    return [f"remarks [shape=note, label={quoted(*dict.fromkeys(lines))}]"] if lines else []


def path(why: Document) -> str:
    statements = [f"root [shape=oval, label={quoted(why['root'])}]"] if why["path"] else []
    holder = "root"
    for hop in why["path"]:
        label = (hop["step"] or "") + f", {hop['repeats']} times" * (hop["repeats"] > 1)
        label = f"{hop['skipped']} more steps, then " * (hop["skipped"] > 0) + label
        statements += [box(hop), arrow(holder, hop["address"], label, not why["guess"])]
        holder = hop["address"]
    return digraph([*statements, box(why["object"], True), *remarks(why)])


def neighbourhood(referrers: Document, referents: Document) -> str:
    subject = referrers["object"]["address"]
    statements = []
    for number, root in enumerate(referrers["roots"]):
        statements.append(f"root{number} [shape=oval, label={quoted(root['root'] or 'a root')}]")
        is_strong = root["strength"] == "strong"
        statements.append(arrow(f"root{number}", subject, root["step"] or "", is_strong))
    for name, found in (("referrers", referrers), ("references", referents)):
        ends = [(each["address"], each) for each in found["objects"]]
        statements += [box(each) for each in found["objects"]]
        if found["omitted"]:
            statements.append(f'{name} [shape=plaintext, label="{found["omitted"]} more {name}"]')
            ends.append((name, {"step": "", "strength": None}))
        for other, link in ends:
            start, end = (other, subject) if found is referrers else (subject, other)
            statements.append(arrow(start, end, link["step"] or "", link["strength"] == "strong"))
    statements.append(box(referrers["object"], True))
    return digraph([*dict.fromkeys(statements), *remarks(referrers, referents)])
