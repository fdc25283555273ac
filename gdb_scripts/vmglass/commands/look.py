"""The commands that only look."""

import json
import os
from typing import Any, Optional

from .. import Error
from ..session import expressions, loaded, names, queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire import library
from ..wire.protocol import VALUE_TYPE, Flag
from ..wire.text import printable
from .options import Arguments, unquoted, whole_number

FLAGS = {
    "json": Flag.JSON,
    "all": Flag.ALL,
    "full": Flag.FULL,
    "mixed": Flag.MIXED | Flag.OWN_NUMBERS,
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
    show_plain("check-heap" if "heap" in arguments else "check", arguments)


def engines(arguments: Arguments) -> None:
    show_plain("engines", arguments)


def locals(arguments: Arguments) -> None:
    show_plain("locals", arguments)


def choices(arguments: Arguments) -> None:
    limit = count(arguments.rest)
    if "summary" in arguments and ("full" in arguments or limit < 0):
        raise Error("-summary cannot be combined with -full or a negative count.")
    show("choice-summary" if "summary" in arguments else "choices", arguments, limit=limit)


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
    known = [found["name"] for found in queries.ask("info")["runtimes"]]
    selection = state.selection
    typed = arguments.rest or str(selection.runtime)
    index = known.index(typed) if typed in known else int(typed) if typed.isdecimal() else -1
    if not 0 <= index < len(known):
        raise Error(f'There is no runtime "{typed}". `vm info` lists them.')
    if arguments.rest:
        selection.reset()
        selection.runtime = index
    terminal.line(f"Runtime {index}: {printable(known[index] or '')}")


def print(arguments: Arguments) -> None:
    typed = arguments.expect("a variable, a path, a register or an expression")
    children = "children" in arguments
    if "c" not in arguments and names.variable(typed, "register" in arguments):
        scope = Flag.REGISTER_ONLY * ("register" in arguments)
        show("children" if children else "variable", arguments, scope, name=typed)
        return
    word = expressions.word(typed) if "c" in arguments else names.c_word(typed)
    is_doubtful = "c" not in arguments and names.may_be_mistaken(typed)
    flags = Flag.CHILDREN * children | Flag.TAKEN_AS_C * is_doubtful
    show("print", arguments, flags, word=word, type=VALUE_TYPE, text=typed * is_doubtful)


def label(arguments: Arguments) -> None:
    typed = arguments.expect("a name or an address")
    try:
        show("label", arguments, name=typed)
    except Error:
        address = expressions.optional_word(typed)
        if address is None:
            raise
        show("label", arguments, Flag.HAS_WORD, word=address)


def variable_rather_than_c(name: str, expression: str) -> Optional[Document]:
    """Only the program's own variables hide C's here; a register or a link does not."""
    root = names.ROOT_NAME.match(name)
    is_own = root and names.programs_variable(root[0])
    return names.variable(name) if is_own or not is_c_expression(expression) else None


def is_c_expression(typed: str) -> bool:
    """Only a path is tried, since evaluating anything else twice could call a function twice."""
    return not names.PATH.fullmatch(typed.lstrip("& ")) or (
        expressions.optional_word(typed) is not None
    )


def address_in(found: Document, wants_place: bool) -> int:
    address = found["address" if wants_place else "word"]
    if address is None:
        fault = "is not in memory" if wants_place else f"is {found['value']}"
        raise Error(printable(f"{found['name']} {fault}."))
    return int(address, 16)


def where(arguments: Arguments) -> None:
    typed = arguments.expect("an address")
    if "c" in arguments:
        show("where", arguments, word=expressions.word(typed))
        return
    name, wants_place = typed.removeprefix("&").strip(), typed.startswith("&")
    found = variable_rather_than_c(name, typed)
    address = address_in(found, wants_place) if found else names.c_word(typed)
    notes = [names.c_note(typed)] if not found and names.may_be_mistaken(typed) else []
    if notes and "json" in arguments:
        document = queries.ask("where", word=address)
        terminal.line(json.dumps({**document, "notes": document["notes"] + notes}))
        return
    show("where", arguments, word=address)
    for note in notes:
        terminal.line(printable(f"Note: {note}."))


def decoder(arguments: Arguments) -> None:
    path = os.path.abspath(os.path.expanduser(unquoted(arguments.expect("a shared library"))))
    terminal.line(f"Loaded decoder {library.load_decoders(path)}.")
    state.forget_facts(None)
