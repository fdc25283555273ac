"""Each of the walker's limits in docs/format.md: whole at it, and named one past it."""

import pytest
from limits.walker import answer, document
from support.examples import messages
from vmglass.wire.protocol import Flag

MEGA = 1 << 20


def described(key):
    return lambda found: len(found["runtimes"][0][key])


def checked(key):
    return lambda found: found["checked"][key]


def value(found):
    return found["registers"][0]["value"]


# The scenario, its limit, the query, and how many things an answer shows to have been read.
LIMITS = [
    ("records", 256, "info", lambda found: len(found["runtimes"])),
    ("items", 512, "info", lambda found: 1 + described("printers")(found)),
    ("zones", 16, "info", described("zones")),
    ("registers", 48, "info", described("registers")),
    ("stacks", 8, "info", described("stacks")),
    ("kinds_of_frame", 48, "info", described("frames")),
    ("row_of_registers", 65536, "regs", lambda found: len(found["registers"])),
    ("segments", MEGA, "regs", lambda found: 1 + int(value(found).split()[2].rstrip(","))),
    ("engines", MEGA, "check", checked("engines")),
    ("threads", MEGA, "engines", lambda found: found["engines"][0]["thread"]),
    ("recording_threads", MEGA, "profile", lambda found: found["dropped"]),
    ("recording_threads_in_a_dump", 4096, "profile", lambda found: found["dropped"]),
    ("frames_without_address", MEGA, "check", checked("choices")),
    ("frames", 1 << 28, "check", checked("choices")),
    ("inlined_calls", 256, "check", lambda found: checked("frames")(found) - 1),
]


def at_and_past(scenario, limit, *request, named=None):
    whole, cut = (document(scenario, size, *request) for size in (limit, limit + 1))
    (problem,) = cut["problems"]
    assert (named or str(limit)) in problem["message"]
    return whole, cut


@pytest.mark.parametrize("scenario, limit, query, count", LIMITS, ids=[row[0] for row in LIMITS])
def test_a_count(scenario, limit, query, count):
    whole, _ = at_and_past(scenario, limit, query, Flag.ALL)
    assert (count(whole), whole["problems"]) == (limit, [])


@pytest.mark.parametrize(
    "scenario, limit, named",
    [("constants", 512, "the limit is 512"), ("searched_bytes", 1 << 30, "over 1 GB")],
)
def test_what_is_not_read_at_all_past_its_limit(scenario, limit, named):
    assert at_and_past(scenario, limit, "info", named=named)[0]["problems"] == []


def test_rows_of_a_table():
    whole, cut = at_and_past("rows", 1 << 24, "check")
    assert (whole["problems"], whole["checked"]["engines"], cut["checked"]["engines"]) == ([], 1, 0)


def test_an_endless_list_of_engines_is_refused_whole():
    checked = document("endless_engines", 0, "check")
    assert checked["checked"]["engines"] == 0
    assert "longer than the limit of 16777216" in checked["problems"][0]["message"]


def test_native_frames():
    whole, cut = at_and_past("native_frames", MEGA, "bt", Flag.MIXED, -1)
    assert (whole["problems"], whole["omitted"], cut["omitted"]) == ([], MEGA - 1, MEGA - 1)


def test_how_far_pinned_registers_are_looked_for():
    whole, cut = at_and_past("pinned_register", 1024, "regs")
    assert (value(whole), whole["problems"]) == ("area+7", [])
    assert value(cut) == "<not valid in any native frame>"


def test_the_last_of_a_row_of_slots_is_checked():
    whole, _ = at_and_past("row_of_slots", MEGA, "check", named="the limit of 2^20")
    assert messages(whole).startswith(f"slot s{MEGA} of the call at ")


@pytest.mark.parametrize("slots", [16, 17, 500])
def test_every_pointer_slot_of_a_wide_frame_is_checked(slots):
    assert messages(document("pointer_slots", slots, "check")) == (
        f"slot p{slots:03} of the call at area+0 is 0x1000, which is outside zone area"
    )


@pytest.mark.parametrize("key, limit", [("procedure", 255), ("file", 511)])
def test_names(key, limit):
    whole, cut = (document("names", size, "bt")["frames"][0][key] for size in (limit, limit + 1))
    assert (whole, cut) == ("x" * limit, "x" * (limit - 3) + "...")


@pytest.mark.parametrize(
    "scenario, limit, whole, cut",
    [
        ("nested_lists", 64, "[" * 64 + "7" + "]" * 64, "[" * 65 + "..." + "]" * 65),
        ("string", MEGA, f'"{"x" * MEGA}"', f'"{"x" * MEGA}"...'),
        ("long_value", 8 * MEGA - 1, "x" * (8 * MEGA - 1), "x" * (8 * MEGA - 4) + "..."),
    ],
    ids=["depth", "elements", "bytes"],
)
def test_values(scenario, limit, whole, cut):
    shown = [value(document(scenario, size, "regs")) for size in (limit, limit + 1)]
    assert [shown[0] == whole, shown[1] == cut] == [True, True], [text[-150:] for text in shown]


def test_notes():
    notes = [f"note {n}" for n in range(8)]
    assert document("findings", 8, "regs")["notes"] == notes
    assert document("findings", 9, "regs")["notes"] == [*notes, "more notes are not listed"]


def test_problems():
    listed = " | ".join(f"problem {n}" for n in range(32))
    assert messages(document("findings", 32, "regs")) == listed
    assert (
        messages(document("findings", 33, "regs")) == f"{listed} | 1 more problems are not listed"
    )


@pytest.mark.parametrize(
    "scenario, flags, limit", [("linked_frames", 0, 100000), ("native_frames", Flag.MIXED, 200)]
)
def test_the_count_after_the_first_frames(scenario, flags, limit):
    whole, cut = (answer(scenario, 5 + rest, "bt", flags, 5)[0] for rest in (limit, limit + 2))
    assert f"... {limit} frames left out" in whole
    assert f"... at least {limit + 1} frames left out" in cut


def test_json_counts_every_frame_but_not_every_c_frame():
    def rest(flags):
        found = document("linked_frames", 200005, "bt", flags, 5)
        return found["omitted"], found["omitted_is_exact"]

    assert (rest(0), rest(Flag.MIXED)) == ((200000, True), (201, False))
