"""Stepping in a runtime whose hooks report its calls. The target itself decides where to stop."""

from typing import Optional

import gdb

from ..session import terminal
from ..session.queries import Document
from ..wire import recordings
from . import recorder, running
from .recorder import Recorder


def run_until(hooks: Recorder, mode: int, depth: int = 0) -> Optional[Document]:
    """The event at which the step ended, or None if something else stopped the program."""
    process = gdb.selected_inferior().pid
    hooks.change(
        step_serial=hooks.get("step_serial") + 1,
        step_mode=mode,
        step_thread=recorder.thread_id(),
        step_argument=depth,
    )
    try:
        with running.traps([hooks.stop_function(recordings.STEP_STOP)]) as planted:
            return recorder.current_event() if running.resume(planted) else None
    finally:
        if gdb.selected_inferior().pid == process:
            hooks.change(step_mode=recordings.NOT_STEPPING)


def is_leaving() -> bool:
    """At such an event the newest frame is still listed, but its call is over."""
    event = recorder.current_event()
    return event is not None and event["event"] in recordings.LEAVING


def step(hooks: Recorder) -> bool:
    return run_until(hooks, recordings.STEP_ANY) is not None


def step_over(hooks: Recorder) -> bool:
    at_start_of_call = recorder.current_event() is not None and not is_leaving()
    return run_until(hooks, recordings.STEP_TO_DEPTH, 0 if at_start_of_call else 1) is not None


def finish(hooks: Recorder, index: int) -> bool:
    chain = running.calls()
    over = is_leaving()
    position = running.position_of_index(chain, max(index, over))
    frame = running.identify(chain, position)
    remaining: Optional[int] = position - over
    while remaining is not None:
        event = run_until(hooks, recordings.STEP_OUT, -remaining)
        if event is None or not event["lost_depth"]:
            return event is not None
        remaining = running.position_of(frame, running.calls())
    terminal.line("The call was left by backtracking.")
    return True


def redo(hooks: Recorder, index: int) -> bool:
    choice = running.identify(running.choices(), index)
    while event := run_until(hooks, recordings.STEP_TO_REDO):
        if event["event"] == "redo" and event["address"] == choice.address:
            return True
        if running.position_of(choice, running.choices()) is None:
            fate = "was cut away" if event["event"] == "cut" else "was dropped, with no redo"
            terminal.line(f"Choice point {index} {fate}.")
            return True
    return False
