"""What a released version stored must stay readable. Add files here; never change one.

format-N.xz is `twostack -c 1 queens 4` at its first stop, with every recorder on, as saved by
save_snapshot.py. report-N.json is the report that the same program saved at its exit.
"""

import json
import lzma
import struct
from pathlib import Path

import pytest
from support import BUILD, LAUNCHER, run
from vmglass.wire import library
from vmglass.wire.protocol import (
    ANSWER_SIZE,
    QUESTION_SIZE,
    Answer,
    Flag,
    Request,
    from_bytes,
    unpack_question,
)

HERE = Path(__file__).parent
PAGE = 4096


class Stored:
    def __init__(self, path):
        data = lzma.decompress(path.read_bytes())
        page_count = struct.unpack_from("<Q", data)[0]
        facts_start = 16 + page_count * (8 + PAGE)
        self.pages = dict(struct.iter_unpack(f"<Q{PAGE}s", data[16:facts_start]))
        facts = struct.iter_unpack(f"<{QUESTION_SIZE}s3Q{ANSWER_SIZE - 24}sQ", data[facts_start:])
        self.facts = {
            unpack_question(question): Answer(*numbers, from_bytes(text))
            for question, *numbers, text, is_true in facts
            if is_true
        }

    def read(self, address, into):
        size = len(into)
        first = address - address % PAGE
        pages = [self.pages.get(start) for start in range(first, address + size, PAGE)]
        if None not in pages:
            into[:] = b"".join(pages)[address - first :][:size]
        return None not in pages

    def answer(self, question):
        return self.facts.get(question)

    def ask(self, query):
        pieces = []
        library.run(Request(query, Flag.JSON | Flag.ALL, thread=0), self, pieces.append)
        document = json.loads("".join(pieces))
        assert document["problems"] == []
        return document


@pytest.mark.parametrize("version", [1])
def test_descriptors_and_recordings(version, monkeypatch):
    monkeypatch.setenv("VMGLASS_LIBRARY", str(BUILD / "lib/vmglass/libvmglass-gdb.so"))
    stored = Stored(HERE / f"format-{version}.xz")
    assert [f["procedure"] for f in stored.ask("bt")["frames"]] == ["place/4"] * 5 + ["queens/2"]
    assert stored.ask("choices")["choices"][0]["slots"][2]["value"] == "[3,1,4,2]"
    assert stored.ask("check")["checked"]["engines"] == 2
    assert [event["event"] for event in stored.ask("trace")["events"][-3:]] == [
        "heap",
        "call",
        "choice",
    ]
    cells = stored.ask("allocs")["kinds"][0]
    assert (cells["count"], cells["bytes"]) == (13, 13 * 16)
    profile = stored.ask("profile")
    assert {row["procedure"]: row["calls"] for row in profile["procedures"]}["place/4"] == 9 + 6
    assert len(profile["graphs"]) == 10 and all(graph["balanced"] for graph in profile["graphs"])


@pytest.mark.parametrize("version", [1])
def test_saved_reports(version):
    report = HERE / f"report-{version}.json"
    assert "queens/2;place/4;between/3 1\n" in run(LAUNCHER, "export", "folded", report).stdout
    for form in ("callgrind", "dot"):
        assert "safe/4" in run(LAUNCHER, "export", form, report).stdout
