"""Inside GDB: saves a request for every query, and every byte and answer that they get.

The file, named by $SNAPSHOT, is what snapshot.c reads.
"""

import os
import struct

from vmglass import Error
from vmglass.session import queries
from vmglass.session.inferior import Inferior
from vmglass.wire import library
from vmglass.wire.protocol import VALUE_TYPE, Answer, Flag

PLAIN = "info engines zones regs choices frame locals types check trace recorder allocs profile"
PAGE = 4096
PLAN = 1 << 20


class Recording(Inferior):
    pages = {}
    facts = {}

    def read(self, address, into):
        found = super().read(address, into)
        for offset in range(0, len(into) if found and len(into) % PAGE == 0 else 0, PAGE):
            self.pages[address + offset] = bytes(into[offset : offset + PAGE])
        return found

    def answer(self, question):
        self.facts[question] = super().answer(question)
        return self.facts[question]


def requests():
    """With arguments that mean something at this stop."""
    for query in PLAIN.split():
        yield queries.request(query, Flag.FULL | Flag.ALL)
    yield queries.request("choice-summary")
    yield queries.request("tasks")
    yield queries.request("task", Flag.HAS_WORD | Flag.JSON, name="0")
    yield queries.request("bt", Flag.MIXED)
    yield queries.request("bt", Flag.FULL | Flag.JSON | Flag.EVERY_ENGINE)
    # A choice point need not keep every register that its whole chain would need.
    yield queries.request("bt", Flag.FULL | Flag.NO_COUNTING, choice=0, limit=1)
    for name in queries.ask("info")["runtimes"][0]["stacks"]:
        yield queries.request("stack", name=name, limit=8)
    frames = queries.ask("bt", Flag.FULL)["frames"]
    frame = next((f for f in reversed(frames) if f["slots"] and f["procedure"]), frames[0])
    name, pc = frame["procedure"] or "", int(frame["pc"] or "0", 16)
    yield queries.request("label", name=name)
    yield queries.request("label", Flag.HAS_WORD, word=pc)
    yield queries.request("complete", name=name[:3])
    yield queries.request("unwind", Flag.JSON, word=pc, real=int(frame["anchor"] or "0", 16))
    for slot in frame["slots"][:1]:
        at = {"frame": frame["index"], "name": slot["name"]}
        yield queries.request("variable", **at)
        yield queries.request("assign", Flag.JSON | Flag.HAS_WORD, text="1", word=1, **at)
        yield queries.request("print", word=int(slot["word"] or "0", 16), type=VALUE_TYPE)
        yield queries.request("where", word=int(slot["address"] or "0", 16))
        yield queries.request("meaning", **at)
    yield queries.request("disassemble", frame=frame["index"])
    yield queries.request("names", Flag.JSON, frame=frame["index"])
    for name in queries.ask("names", frame=frame["index"])["names"][::16][:4]:
        yield queries.request("children", frame=frame["index"], name=name, limit=8)
    for kind in queries.ask("types")["types"]:
        word = frame["address"] if kind["has_slots"] else None
        yield queries.request("object", Flag.JSON, name=kind["name"], word=int(word or "0", 16))


def heap_requests():
    try:
        commonest = max(queries.ask("heap")["types"], key=lambda row: row["count"])["type"]
    except (Error, ValueError):
        return
    found = queries.ask("instances", name=commonest, limit=9)["objects"]
    subject = {"word": int(found[-1]["address"], 16), "limit": 9}
    yield from map(queries.request, ("heap", "check-heap", "retained"))
    yield queries.request("heap-snapshot", Flag.JSON)
    yield queries.request("instances", name=commonest, limit=9)
    for query in ("why", "referrers", "referents", "where"):
        yield queries.request(query, Flag.HAS_WORD, **subject)


def stop_requests():
    """The fuzzer follows and confirms each goal that it has set."""
    frame = next((f for f in queries.ask("bt")["frames"] if f["line"]), {"line": 1})
    names = (frame.get("procedure"), frame.get("file"), *[""] * 5)
    for kind, name in enumerate(names):
        goal = {"type": kind, "name": name or "", "limit": frame["line"], "elements": 4}
        yield queries.request("stop-set", Flag.JSON, word=PLAN, real=kind, **goal)
    yield queries.request("stop-follow", Flag.JSON, word=PLAN, elements=4, depth=0)
    yield queries.request("stop-confirm", Flag.JSON, word=PLAN, real=2)


def save(path):
    packed = []
    for request in [*requests(), *heap_requests(), *stop_requests()]:
        with Recording(may_switch=True) as target:
            request = request._replace(thread=target.threads.current)
            packed.append(request.pack())
            try:
                library.run(request, target, len)
            except Error:
                pass
    with open(path, "wb") as file:
        file.write(struct.pack("QQ", len(Recording.pages), len(Recording.facts)))
        for address in sorted(Recording.pages):
            file.write(struct.pack("Q", address) + Recording.pages[address])
        for question, answer in Recording.facts.items():
            file.write(question.pack() + (answer or Answer()).pack())
            file.write(struct.pack("Q", answer is not None))
        file.writelines(packed)


save(os.environ["SNAPSHOT"])
