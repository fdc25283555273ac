"""Where GDB writes in the structs of c_helpers/include/vmglass_recordings.h."""

RECORDER = {
    "wanted": 0,
    "slow": 4,
    "generation": 8,
    "switches": 16,
    "traced_kinds": 24,
    "emitted_kinds": 32,
    "step_serial": 64,
    "step_mode": 72,
    "step_thread": 80,
    "step_argument": 88,
    "scope_serial": 96,
    "scope_thread": 104,
    "scope_depth": 112,
    "stop_functions": 120,
    "watches": 264,
    "breaks": 392,
    "selection": 4488,
    "bell": 5512,
    "bell_value": 5520,
}
THREAD = {
    "next_sequence": 0,
    "first_sequence": 32,
    "profile": 144,
    "stacks": 176,
    "unattributed": 208,
    "allocations": 216,
    "allocators": 17112,
}
THREAD_SIZE = 82648
ALLOCATOR_ROW_SIZE = 32
PROFILE_ROW_SIZE, PROFILE_COUNTS, PROFILE_OWN = 96, 32, 88
BREAKS, BREAK_SIZE = 16, 256
WATCHES, WATCH_SIZE = 4, 32
STEP_STOP, SCOPE_STOP = BREAKS, BREAKS + 1

ALL_EVENTS = (1 << 15) - 1
CALL_EVENTS = 0b11
MAY_SLEEP = 1 << 30
LEAVING = ("proceed", "succeed", "succeed-discard", "fail")
TRACE, ALLOCS, PROFILE, TIME, SNAPSHOTS, STACKS = (1 << bit for bit in range(16, 22))
NOT_STEPPING, STEP_ANY, STEP_TO_DEPTH, STEP_OUT, STEP_TO_REDO = range(5)
EVENT_NAMES = (
    "call",
    "tail-call",
    *LEAVING,
    *"redo cut choice push pop goto heap log watch".split(),
)
