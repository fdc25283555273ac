"""Parses a command's arguments the way GDB's own commands do."""

import re
from typing import Optional

from .. import Error

WORD = re.compile(r"""\s*("[^"]*"|\S+)\s*""")
CONDITION = re.compile(r"(?:^|\s)if(?:\s+(.+))?$")
OPTION = re.compile(r"-[a-z][a-z-]*")


class Arguments:
    """Options, which may be abbreviated, and the rest as it was typed.

    In `known`, an option that ends in = takes a value. `--` ends the options. They may also
    follow the rest, where they must be spelt in full, since `x -a` is an expression too.
    """

    def __init__(self, text: str, known: str, from_tty: bool = False) -> None:
        self.takes_value = {name.rstrip("="): name.endswith("=") for name in known.split()}
        self.options: dict[str, str] = {}
        self.from_tty = from_tty
        self.rest = text.strip()
        if self._take_leading():
            self._take_trailing()

    def _pop_word(self) -> Optional[str]:
        match = WORD.match(self.rest)
        self.rest = self.rest[match.end() :] if match else ""
        return match[1] if match else None

    def _expand(self, typed: str) -> str:
        matches = [name for name in self.takes_value if name.startswith(typed[1:])]
        if typed[1:] in matches:
            return typed[1:]
        if len(matches) == 1:
            return matches[0]
        offered = ", ".join(f"-{name}" for name in matches or self.takes_value) or "none"
        fault = "Ambiguous" if matches else "Unknown"
        raise Error(f"{fault} option {typed}. The options are: {offered}.")

    def _take_leading(self) -> bool:
        while match := WORD.match(self.rest):
            if match[1] == "--":
                self._pop_word()
                return False
            if not OPTION.fullmatch(match[1]):
                break
            name = self._expand(match[1])
            self._pop_word()
            value = self._pop_word() if self.takes_value[name] else ""
            if value is None:
                raise Error(f"Option -{name} needs a value.")
            self.options[name] = unquoted(value)
        return True

    def _take_trailing(self) -> None:
        for name, takes_value in self.takes_value.items():
            value = r"""\s+("[^"]*"|\S+)""" if takes_value else "()"
            match = re.search(rf"\s-{name}{value}$", self.rest)
            if match:
                self.options[name] = unquoted(match[1])
                self.rest = self.rest[: match.start()].rstrip()
                self._take_trailing()
                return

    def __contains__(self, name: str) -> bool:
        return name in self.options

    def number(self, name: str, default: int) -> int:
        return whole_number(self.options[name], f"-{name}") if name in self else default

    def expect_nothing(self) -> None:
        if self.rest:
            raise Error(f'Unexpected argument "{self.rest}".')

    def expect(self, what: str) -> str:
        if not self.rest:
            raise Error(f"Argument required: {what}.")
        return self.rest


def split_condition(text: str) -> tuple[str, str]:
    """What comes before `if`, and what after."""
    match = CONDITION.search(text)
    if match and not match[1]:
        raise Error("A condition must follow `if`.")
    return (text[: match.start()].strip(), match[1]) if match else (text, "")


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word


def whole_number(text: str, what: str, signed: bool = False) -> int:
    """Always decimal, like the numbers in the listings, whatever GDB's radix."""
    if not re.fullmatch(r"-?[0-9]{1,18}" if signed else r"#?[0-9]{1,18}", text):
        raise Error(f'{what} needs a whole number, not "{text}".')
    return int(text.lstrip("#"))
