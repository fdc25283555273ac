"""The flight recorder."""

import json

import pytest
from support import run
from support.debugger import Gdb
from support.examples import messages, our_view, stopped, twostack

TRACING = {"VMGLASS": "trace", "VMGLASS_RING": "65536"}
THREAD = "((vmg_thread_record *) ((vmg_store *) vmg_recorder_.store)->threads)"


def events(gdb, options=""):
    return gdb.json(f"vm trace {options}")["events"]


def streamed(tmp_path, *arguments, **environment):
    file = tmp_path / "stream"
    result = run(twostack(), *arguments, env={"VMGLASS_STREAM": str(file), **environment})
    return file.read_text(), result


def calls_in(text):
    return [int(line.split()[1]) for line in text.splitlines() if line.split()[2].endswith("call")]


def test_the_machine_emits_every_kind():
    with stopped(twostack(), "queens 4", at="printf", env=TRACING) as gdb:
        kinds = {event["event"] for event in events(gdb)}
        assert events(gdb, "-event log")[0]["text"] == "queens/2 found 2"
        assert events(gdb, "-event heap")[0]["text"] == "at heap+0, 2 words: 1, []"
        assert {event["procedure"] for event in events(gdb, "-procedure safe")} == {"safe/4"}
    named = (
        "call tail-call proceed succeed succeed-discard fail redo cut choice push pop goto heap log"
    )
    assert kinds == set(named.split())


def test_replaying_events_gives_the_stacks():
    with stopped(twostack(), "-s 1000 queens 5", env=TRACING) as gdb:
        for _ in range(5):
            choices = []
            for event in events(gdb):
                if event["event"] == "choice":
                    choices.append(event["address"])
                elif event["event"] in ("redo", "cut"):
                    del choices[choices.index(event["address"]) + 1 :]
            view = our_view(gdb)
            assert choices[::-1] == [address for _, address in view["choices"]]
            assert event["depth"] == len(view["calls"])
            gdb("continue")


def test_a_core_holds_the_trace(tmp_path):
    with stopped(twostack(), "-t 2 queens 4", "vm trace on -time -registers") as gdb:
        live = gdb("vm trace -all -full")
        core = gdb.core(tmp_path / "core")
        assert {event["recording"] for event in events(gdb, "-engine 1")} != {
            event["recording"] for event in events(gdb, "-engine 2")
        }
        last = events(gdb, "-engine 0 -event call -1")[0]
        assert {r["name"]: r["value"] for r in last["registers"]}["pc"] == "place/4" and last[
            "time"
        ]
    with Gdb(twostack(), core) as gdb:
        assert gdb("vm trace -all -full") == live and live.count("Recording ") == 3
        assert "core file" in gdb("vm trace clear")


def test_overwritten_and_torn_records():
    with stopped(twostack(), "queens 4", env={**TRACING, "VMGLASS_RING": "16"}) as gdb:
        before = gdb.json("vm trace")
        assert (
            len(before["events"]) == 16
            and before["overwritten"] == before["events"][0]["sequence"] > 0
        )
        gdb(f"watch -l {THREAD}->next_sequence", "continue")
        assert events(gdb)[-1]["event"] == "torn" and "<torn" in gdb("vm trace")
        gdb(f"set var {THREAD}->ring_mask = 12345")
        assert "impossible bounds" in messages(gdb.json("vm trace"))
        gdb(f"set var {THREAD}->ring_mask = 15", f"set var {THREAD}->ring = 64")
        assert "cannot read" in messages(gdb.json("vm trace"))


def test_switching_from_gdb_keeps_call_numbers():
    with stopped(twostack(), "sum 4") as gdb:
        assert "Tracing is off" in gdb("vm trace")
        gdb("vm trace on", "vm trace events call", "continue")
        assert [(event["event"], event["call"]) for event in events(gdb)] == [("call", 4)]
        gdb("vm trace off", "continue")
        assert len(events(gdb)) == 1
        gdb("vm trace clear", "vm trace on", "vm trace select 6-", "continue")
        assert [event["call"] for event in events(gdb)] == [6]
        assert 'part 2, "9-3", ends before it begins' in gdb("vm trace select 1,9-3")


def test_the_stream_is_the_trace_and_is_the_same_in_every_run(tmp_path):
    first, _ = streamed(tmp_path, "-s", "1000", "queens", "4")
    assert first == streamed(tmp_path, "-s", "1000", "queens", "4")[0]
    with stopped(twostack(), "-s 1000 queens 4", at="printf", env=TRACING) as gdb:
        assert gdb("vm trace -all") == first
    stacks, _ = streamed(tmp_path, "sum", "2", VMGLASS="choices")
    assert stacks.count("#0 ") == stacks.count(" choice ") == 5 and "#4 " in stacks


@pytest.mark.parametrize(
    "selection, calls",
    [
        ("3-5,9,13-", [3, 4, 5, 9, 13, 14]),
        ("deep:1", [2, 3, 4, 5, 6]),
        ("'apply'/2:2, 14", [1, 2, 3, 14]),
        ("@apply/2+256:1", [2, 3, 6, 7]),
    ],
)
def test_selection(tmp_path, selection, calls):
    text, result = streamed(tmp_path, "apply", "3", VMGLASS_SELECT=selection)
    assert result.stderr == "" and calls_in(text) == [call for call in calls if call <= 10]


@pytest.mark.parametrize(
    "name, value, complaint",
    [
        ("VMGLASS_SELECT", "5-2", "ends before it begins"),
        ("VMGLASS_SELECT", "1,,2", 'part 2, "", is empty'),
        ("VMGLASS_SELECT", "deep", "needs :COUNT"),
        ("VMGLASS_SELECT", "deep:x", "needs a count"),
        ("VMGLASS_SELECT", "9" * 30, "needs call numbers"),
        ("VMGLASS", "trcae", '"trcae" is not one of trace'),
        ("VMGLASS_EVENTS", "cal", '"cal" is not one of call'),
        ("VMGLASS_RING", "-1", "is not a number"),
        ("VMGLASS_STREAM", "/no/such/folder", "No such file"),
        ("VMGLASS_STREAM", "/dev/full", "No space left"),
    ],
)
def test_a_bad_setting_is_named_and_the_program_runs(name, value, complaint):
    result = run(twostack(), "deep", "3", env={name: value})
    assert result.stdout == "deep/2(3) = 6\n"
    assert complaint in result.stderr and result.stderr.count("\n") == 1


def test_chrome_export_nests_and_balances(tmp_path):
    with stopped(twostack(), "queens 4", env=TRACING) as gdb:
        gdb(f"vm trace -chrome {tmp_path / 'trace.json'}")
        calls = len(events(gdb, "-event call,tail-call"))
        assert "Cannot write" in gdb("vm trace -chrome /no/such/folder/file")
    slices = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    depth = 0
    for piece in slices:
        depth += {"B": 1, "E": -1}.get(piece["ph"], 0)
        assert depth >= 0
    begun = [p for p in slices if p["ph"] == "B" and p["args"]["event"] != "redo"]
    assert depth == 0 and len(begun) == calls
