"""vm step, next, finish and redo."""

from typing import Callable, Optional

from .. import Error
from ..control import by_events, machine_code, plan, ports, recorder, running
from ..control.goals import Kind
from ..control.recorder import Recorder
from ..session import terminal
from ..session.state import state
from ..wire.text import printable
from .options import Arguments, whole_number


def repeat(arguments: Arguments, once: Callable[[], bool]) -> None:
    for _ in range(whole_number(arguments.rest or "1", "The count")):
        if not once():
            return
        running.announce()


def require_own_chain() -> None:
    recorder.require_live()
    if not running.is_own_chain_selected():
        raise Error("Only the current thread's own calls can be run. Use `thread` to select one.")


def hooks_for_calls() -> Optional[Recorder]:
    hooks = recorder.find()
    return hooks if hooks and hooks.reports_ends else None


def by_line(kind: Kind) -> bool:
    text = plan.run_until(kind, state.selection.frame)
    if text:
        terminal.line(printable(text))
    return text is not None


def goes_by_line(arguments: Arguments, goes_over: bool) -> bool:
    recorder.require_live()
    hooks = recorder.find()
    lacks_events = not hooks or (goes_over and hooks.may_sleep)
    wanted = "line" in arguments or (lacks_events and plan.serves(Kind.STEP))
    if wanted:
        require_own_chain()
    return wanted


def went_by_ports(arguments: Arguments, goes_over: bool) -> bool:
    recorder.require_live()
    is_default = "line" not in arguments and (goes_over or not recorder.find())
    if "ports" not in arguments and not (is_default and ports.are_known()):
        return False
    require_own_chain()
    for _ in range(whole_number(arguments.rest or "1", "The count")):
        if not ports.step(goes_over):
            break
    return True


def step(arguments: Arguments) -> None:
    if went_by_ports(arguments, goes_over=False):
        return
    if goes_by_line(arguments, goes_over=False):
        repeat(arguments, lambda: by_line(Kind.STEP))
        return
    hooks = recorder.require()
    repeat(arguments, lambda: by_events.step(hooks))


def next(arguments: Arguments) -> None:
    if went_by_ports(arguments, goes_over=True):
        return
    if goes_by_line(arguments, goes_over=True):
        repeat(arguments, lambda: by_line(Kind.NEXT))
        return
    hooks = recorder.require()
    if not hooks.reports_calls:
        raise Error("This runtime's hooks report no calls. Use `vm finish` or `vm step`.")
    repeat(arguments, lambda: by_events.step_over(hooks))


def finish(arguments: Arguments) -> None:
    arguments.expect_nothing()
    require_own_chain()
    hooks, index = hooks_for_calls(), state.selection.frame
    if hooks:
        has_ended = by_events.finish(hooks, index)
    else:
        has_ended = by_line(Kind.FINISH) if plan.serves(Kind.FINISH) else machine_code.finish(index)
    if has_ended:
        running.announce()


def redo(arguments: Arguments) -> None:
    index = whole_number(arguments.rest or "0", "vm redo")
    require_own_chain()
    if index >= len(running.choices()):
        raise Error(f"There is no choice point {index}.")
    hooks = hooks_for_calls()
    if by_events.redo(hooks, index) if hooks else machine_code.redo(index):
        running.announce()
