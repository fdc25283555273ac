"""Finishing a call, or reaching a choice point, by breakpoints in the runtime's machine code."""

from typing import Optional

import gdb

from .. import Error, terminal
from ..protocol import Flag
from ..queries import Document
from . import recorder, running


def code_address(frame: Document) -> Optional[int]:
    """A breakpoint anywhere else, as in bytecode, would corrupt the program."""
    address = int(frame["pc"] or "0", 16)
    label = recorder.quietly("label", Flag.HAS_WORD, word=address)["labels"][0]
    return address if label["machine_code"] else None


def alternatives(choices: list[Document]) -> list[int]:
    distinct = {choice["pc"]: choice for choice in choices}
    return [address for address in map(code_address, distinct.values()) if address]


def existing_choices() -> list[Document]:
    try:
        return running.choices()
    except Error:
        return []


def exits_of(chain: list[Document], position: int) -> list[int]:
    """Where the machine can be on leaving a call: its return address, or an alternative."""
    caller = chain[position + 1] if position + 1 < len(chain) else None
    returns_to = code_address(caller) if caller else None
    if not returns_to:
        raise Error("That call does not return to machine code, and the runtime reports no calls.")
    return [returns_to, *alternatives(existing_choices())]


def finish(index: int) -> bool:
    chain = running.calls()
    position = running.position_of_index(chain, index)
    height = len(chain) - position
    exits = exits_of(chain, position)
    with running.traps(exits) as planted:
        while running.resume(planted):
            if len(running.calls()) < height:
                if gdb.newest_frame().pc() != exits[0]:
                    terminal.line("The call was left by backtracking.")
                return True
    return False


def redo(index: int) -> bool:
    choices = running.choices()
    choice = running.identify(choices, index)
    if not code_address(choices[index]):
        raise Error("That alternative is not machine code, and the runtime reports no calls.")
    with running.traps(alternatives(choices[index:])) as planted:
        while running.resume(planted):
            position = running.position_of(choice, running.choices())
            if position is None:
                terminal.line(f"Choice point {index} was cut away.")
            if not position:
                return True
    return False
