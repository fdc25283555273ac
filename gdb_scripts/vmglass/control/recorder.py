"""Steers the recorders by writing to the target's memory. No target code is called."""

import struct
from typing import Any, Callable, Optional

import gdb

from .. import Error
from ..session import native, queries
from ..session.queries import Document
from ..wire.protocol import WORD_MASK, Flag
from ..wire.recordings import ALL_EVENTS, CALL_EVENTS, MAY_SLEEP, RECORDER

NO_HOOKS = (
    "This program was built without hooks. See `vmglass flags RUNTIME --hooks`, or vmglass_hooks.h."
)


def quietly(query: str, flags: int = 0, **fields: Any) -> Document:
    """Safe inside a breakpoint's or an event's handler."""
    return queries.document(queries.request(query, flags, **fields), True, may_switch=False)


def read(address: int) -> int:
    data = gdb.selected_inferior().read_memory(address, 8)
    return int(struct.unpack(native.byte_order() + "Q", data)[0])


def write(address: int, *values: int, text: bytes = b"") -> None:
    words = struct.pack(f"{native.byte_order()}{len(values)}Q", *(v & WORD_MASK for v in values))
    gdb.selected_inferior().write_memory(address, words + text)


def thread_id() -> int:
    return native.thread_id(gdb.selected_thread())


class Recorder:
    def __init__(self, address: int) -> None:
        self.address = address

    def at(self, field: str) -> int:
        return self.address + RECORDER[field]

    def get(self, field: str) -> int:
        return read(self.at(field))

    def change(self, **fields: int) -> None:
        """Writes settings, and makes the next hook look at them."""
        for field, value in {**fields, "generation": self.get("generation") + 1}.items():
            write(self.at(field), value)
        masks = struct.pack(
            native.byte_order() + "II", ALL_EVENTS | self.get("switches"), ALL_EVENTS
        )
        write(self.at("wanted"), text=masks)
        if self.may_sleep and self.get("bell"):
            self.wake()

    def wake(self) -> None:
        pointer = gdb.lookup_type("void").pointer()
        bell = gdb.Value(self.get("bell")).cast(pointer.pointer())
        if not int(bell.dereference()):
            form = native.byte_order() + ("Q" if pointer.sizeof == 8 else "I")
            write(int(bell), text=struct.pack(form, self.get("bell_value")))

    @property
    def may_sleep(self) -> bool:
        return bool(self.get("emitted_kinds") & MAY_SLEEP)

    @property
    def reports_ends(self) -> bool:
        """Hooks that have slept know nothing of the calls that began meanwhile."""
        return self.reports_calls and not self.may_sleep

    @property
    def reports_calls(self) -> bool:
        return bool(self.get("emitted_kinds") & CALL_EVENTS)

    def stop_function(self, index: int) -> int:
        return read(self.at("stop_functions") + 8 * index)


def find() -> Optional[Recorder]:
    if not native.has_process():
        return None
    address = quietly("recorder", Flag.NO_SLOTS)["address"]
    return Recorder(int(address, 16)) if address else None


def awaits_preload() -> bool:
    """A profile shows a runtime before it runs, but not the hooks that `run` will preload."""
    if native.has_process():
        return False
    launch = f"{gdb.parameter('exec-wrapper')}\n{gdb.execute('show environment', to_string=True)}"
    return "LD_PRELOAD=" in launch and all(each["profile"] for each in quietly("info")["runtimes"])


def emitted_kinds() -> int:
    """The events that the hooks report, or all if that cannot be known yet."""
    recorder = find()
    if recorder and recorder.get("emitted_kinds"):
        return recorder.get("emitted_kinds")
    try:
        with native.in_c():
            return (
                int(gdb.parse_and_eval("*(unsigned *) ((char **) &vmg_setup_ + 1)")) or ALL_EVENTS
            )
    except gdb.error:
        return ALL_EVENTS


def require_live() -> None:
    if native.is_core():
        raise Error("This is a core file: there is no process to run or change.")
    if not native.has_process():
        raise Error("The program is not running. Use `run`.")


def require() -> Recorder:
    require_live()
    recorder = find()
    if not recorder:
        raise Error(NO_HOOKS)
    return recorder


def threads() -> list[Document]:
    found: list[Document] = quietly("recorder").get("threads", [])
    return found


def own_record() -> Document:
    return next((record for record in threads() if record["thread_id"] == thread_id()), {})


def current_event() -> Optional[Document]:
    """The event at which the selected thread is stopped in a hook."""
    record = own_record()
    events = record.get("stopped_at")
    return {**events[0], "lost_depth": record["lost_depth"]} if events else None


def call_number() -> Optional[int]:
    recorder = find()
    if not recorder or not recorder.reports_calls:
        return None
    calls: Optional[int] = own_record().get("calls")
    try:
        return read(int(gdb.parse_and_eval("&vmg_calls_"))) if calls is None else calls
    except gdb.error:
        return None


class Wishes:
    """Settings that the user gave, which are written again into each new process."""

    def __init__(self) -> None:
        self.actions: dict[object, Callable[[Recorder], None]] = {}
        self.granted: set[tuple[int, int]] = set()
        gdb.events.new_objfile.connect(self.grant)
        gdb.events.cont.connect(self.grant)
        gdb.events.clear_objfiles.connect(lambda _: self.granted.discard(self.process()))

    @staticmethod
    def process() -> tuple[int, int]:
        return gdb.selected_inferior().num, gdb.selected_inferior().pid

    def make(self, key: object, action: Callable[[Recorder], None]) -> bool:
        """Returns whether it took effect now, and not when the program starts."""
        if native.is_core():
            require_live()
        recorder = find()
        info = quietly("info") if not recorder and not awaits_preload() else {}
        if info.get("runtimes") and not info["recorders"]:
            raise Error(NO_HOOKS)
        self.actions.pop(key, None)
        self.actions[key] = action
        if recorder and self.process() in self.granted:
            action(recorder)
        self.grant(None)
        return recorder is not None

    def grant(self, _event: object) -> None:
        if not self.actions or self.process() in self.granted or native.is_core():
            return
        try:
            recorder = find()
            if recorder:
                for action in self.actions.values():
                    action(recorder)
                self.granted.add(self.process())
        except (Error, gdb.error):
            pass  # The process is not ready; the next library or resumption tries again.


wishes = Wishes()
