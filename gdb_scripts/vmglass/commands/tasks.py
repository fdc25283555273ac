"""vm tasks and vm task."""

from ..session import queries
from ..session.state import state
from ..wire.protocol import Flag
from .look import show
from .options import Arguments, unquoted, whole_number


def tasks(arguments: Arguments) -> None:
    limit = whole_number(arguments.rest or "0", "The count")
    show("tasks", arguments, limit=limit)


def task(arguments: Arguments) -> None:
    typed = arguments.expect("a task's number or name")
    is_number = typed.isascii() and typed.isdecimal()
    flags = Flag.HAS_WORD * is_number
    name, word = unquoted(typed), whole_number(typed, "vm task") if is_number else 0
    engine = queries.ask("task", flags, name=name, word=word, limit=1)["engine"]
    show("task", arguments, flags, name=name, word=word)
    state.selection.reset()
    state.selection.engine = engine
