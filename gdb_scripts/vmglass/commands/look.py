"""The commands that only look."""

import os
from typing import Any

import gdb

from .. import Error
from ..session import expressions, loaded, queries, terminal
from ..session.state import state
from ..wire import library
from ..wire.protocol import VALUE_TYPE, Flag
from ..wire.text import printable
from .options import Arguments, unquoted, whole_number

FLAGS = {
    "json": Flag.JSON,
    "all": Flag.ALL,
    "full": Flag.FULL,
    "mixed": Flag.MIXED,
    "engines": Flag.EVERY_ENGINE,
}


def show(query: str, arguments: Arguments, flags: int = 0, **fields: Any) -> None:
    for name, flag in FLAGS.items():
        flags |= flag * (name in arguments)
    queries.show(queries.request(query, flags, **fields), arguments.from_tty)


def show_plain(query: str, arguments: Arguments) -> None:
    arguments.expect_nothing()
    show(query, arguments)


def count(text: str) -> int:
    number = whole_number(text, "The count", signed=True) if text else 0
    if text and not number:
        raise Error("The count must not be 0.")
    return number


def info(arguments: Arguments) -> None:
    show_plain("info", arguments)


def zones(arguments: Arguments) -> None:
    show_plain("zones", arguments)


def regs(arguments: Arguments) -> None:
    show_plain("regs", arguments)


def check(arguments: Arguments) -> None:
    show_plain("check", arguments)


def engines(arguments: Arguments) -> None:
    show_plain("engines", arguments)


def locals(arguments: Arguments) -> None:
    show_plain("locals", arguments)


def choices(arguments: Arguments) -> None:
    show("choices", arguments, limit=count(arguments.rest))


def bt(arguments: Arguments) -> None:
    if "choice" in arguments and ("mixed" in arguments or "engines" in arguments):
        raise Error("-choice cannot be combined with -mixed or -engines.")
    show("bt", arguments, choice=arguments.number("choice", -1), limit=count(arguments.rest))


def stack(arguments: Arguments) -> None:
    name, _, number = arguments.rest.partition(" ")
    show("stack", arguments, name=name, limit=count(number.strip()))


def select_frame(arguments: Arguments, choice: int, index: int) -> None:
    show("frame", arguments, choice=choice, frame=index)
    state.selection.choice, state.selection.frame = choice, index


def frame(arguments: Arguments) -> None:
    if arguments.rest or "choice" in arguments:
        index = whole_number(arguments.rest or "0", "vm frame")
        select_frame(arguments, arguments.number("choice", -1), index)
    else:
        show("frame", arguments)


def up(arguments: Arguments) -> None:
    selection = state.selection
    wanted = selection.frame + whole_number(arguments.rest or "1", "vm up")
    oldest = queries.ask("bt", limit=-1)["frames"]
    if not oldest or oldest[0]["index"] <= selection.frame < wanted:
        raise Error("The oldest readable frame is selected; you cannot go up.")
    select_frame(arguments, selection.choice, min(wanted, oldest[0]["index"]))


def down(arguments: Arguments) -> None:
    selection = state.selection
    steps = whole_number(arguments.rest or "1", "vm down")
    if steps and not selection.frame:
        raise Error("The newest frame is selected; you cannot go down.")
    select_frame(arguments, selection.choice, max(0, selection.frame - steps))


def engine(arguments: Arguments) -> None:
    selection = state.selection
    number = whole_number(arguments.rest, "vm engine") if arguments.rest else selection.engine
    show("engines", arguments, engine=number, limit=1)
    if arguments.rest:
        selection.reset()
        selection.engine = number


def use_profile(path: str) -> str:
    """Returns the name of its runtime."""
    absolute = os.fsencode(os.path.abspath(os.path.expanduser(path)))
    name = loaded.program().bind_profile(absolute)
    state.selection.profiles.insert(0, absolute)
    state.forget_facts(None)
    return name


def runtime(arguments: Arguments) -> None:
    if "profile" in arguments:
        arguments.expect_nothing()
        arguments.rest = use_profile(arguments.options["profile"])
    names = [found["name"] for found in queries.ask("info")["runtimes"]]
    selection = state.selection
    typed = arguments.rest or str(selection.runtime)
    index = names.index(typed) if typed in names else int(typed) if typed.isdecimal() else -1
    if not 0 <= index < len(names):
        raise Error(f'There is no runtime "{typed}". `vm info` lists them.')
    if arguments.rest:
        selection.reset()
        selection.runtime = index
    terminal.line(f"Runtime {index}: {printable(names[index] or '')}")


def c_word(typed: str, is_language: bool) -> int:
    try:
        return expressions.word(typed)
    except gdb.error as error:
        if not is_language:
            raise
        raise Error(f'No variable or path is named "{typed}". As C: {error}') from error


def print(arguments: Arguments) -> None:
    typed = arguments.expect("a variable, a path, a register or an expression")
    children = "children" in arguments
    if "c" not in arguments and queries.variable(typed, "register" in arguments):
        scope = Flag.REGISTER_ONLY * ("register" in arguments)
        show("children" if children else "variable", arguments, scope, name=typed)
        return
    could_be_language = "c" not in arguments and bool(queries.meaning(typed).get("has_globals"))
    word = c_word(typed, could_be_language)
    flags = Flag.CHILDREN * children | Flag.TAKEN_AS_C * could_be_language
    show("print", arguments, flags, word=word, type=VALUE_TYPE, text=typed * could_be_language)


def label(arguments: Arguments) -> None:
    typed = arguments.expect("a name or an address")
    try:
        show("label", arguments, name=typed)
    except Error:
        address = expressions.optional_word(typed)
        if address is None:
            raise
        show("label", arguments, Flag.HAS_WORD, word=address)


def where(arguments: Arguments) -> None:
    show("where", arguments, word=expressions.word(arguments.expect("an address")))


def decoder(arguments: Arguments) -> None:
    path = os.path.abspath(os.path.expanduser(unquoted(arguments.expect("a shared library"))))
    terminal.line(f"Loaded decoder {library.load_decoders(path)}.")
    state.forget_facts(None)
