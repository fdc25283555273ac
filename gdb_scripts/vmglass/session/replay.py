"""What cannot be trusted while GDB replays a recording."""

import gdb

from .state import output_of, state, untyped_gdb

# GDB's log of an instruction such as `mov %rax,%r14` has the wrong register.
UNRESTORED = {f"r{number}" for number in range(8, 16)}
REGISTERS_ARE_STALE = (
    "GDB does not restore r8 to r15 when it replays `record full`, so those, and whatever a "
    "runtime pins there, are taken as unknown until the end of the recording"
)


def may_be_replaying() -> bool:
    """Python cannot ask where in a full recording GDB is. In doubt, it is not at the end."""
    recording = untyped_gdb.current_recording()
    if recording is None or recording.method != "full":
        return False
    return not state.may_execute() or b"\nRecord mode:" not in output_of("info record")


def stale_registers() -> set[str]:
    is_x86_64 = gdb.selected_inferior().architecture().name().startswith("i386:x86-64")
    return UNRESTORED if is_x86_64 and may_be_replaying() else set()
