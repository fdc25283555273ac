"""Tab completion: what is being typed, and which of the candidates GDB can be given."""

import re
from typing import Optional, Union

import gdb

from ..wire.text import printable
from . import candidates

WORD = re.compile(r'\s*("[^"]*"|[^\s"]\S*)\s+')
CONDITION = re.compile(r"(^|\s)if\s")
# The values of the other options are numbers.
VALUES = {
    "event": "event",
    "procedure": "label",
    "object": "path",
    "why": "path",
    **dict.fromkeys("profile save compare snapshot chrome callgrind folded dot".split(), "file"),
}
# These options and first words change what the argument is.
ARGUMENT_AFTER = {"-retained": "path", "-site": "label", "events": "event", "select": "label"}


def can_be_typed(candidate: str) -> bool:
    is_showable = candidate.isascii() or gdb.host_charset() == "UTF-8"
    return is_showable and printable(candidate) == candidate


def endings(offered: list[str], typed: str, word: Optional[str]) -> list[str]:
    """GDB replaces only the last of what it takes for words."""
    kept = len(typed) - len(word or "")
    fitting = (each for each in set(offered) if each.startswith(typed) and can_be_typed(each))
    found = sorted(candidate[kept:] for candidate in fitting)
    # Readline adds a space or a quote after a lone match, but nothing after two.
    is_in_key = word and typed[:kept].endswith('["')
    if len(found) == 1 and (is_in_key or found[0].endswith((":", "/"))):
        return [found[0], found[0] + " "]
    return found


def expanded(word: str, known: list[str]) -> str:
    """An option as the catalogue has it; empty if the word is none."""
    matches = [name for name in known if word.startswith("-") and name.startswith(word[1:])]
    exact = [name for name in matches if name.rstrip("=") == word[1:]]
    return (exact or matches)[0] if exact or len(matches) == 1 else ""


def subject(text: str, known: list[str], kinds: str) -> tuple[str, str, list[str]]:
    """What is being typed, what it completes as, and the options before it."""
    given: list[str] = []
    while (word := WORD.match(text)) and "--" not in given:
        option = "-" if word[1] == "--" else expanded(word[1], known)
        if not option and f"={word[1]}" not in kinds.split():
            break
        text = text[word.end() :]
        given.append(f"-{option}" if option else word[1])
        kinds = ARGUMENT_AFTER.get(given[-1], kinds if option else "")
        if option.endswith("="):
            if not (value := WORD.match(text)):
                return text, VALUES.get(option[:-1], ""), given
            text = text[value.end() :]
    *before, last = text.split(" ")
    if before and before[-1][1:] + "=" in known and "--" not in given:
        return last, VALUES.get(before[-1][1:], ""), given
    return text.lstrip(), kinds, given


def complete(text: str, word: Optional[str], options: str, kinds: str) -> Union[int, list[str]]:
    """GDB asks first with no word, to learn how to cut the text into words."""
    known = options.split()
    typed, kinds, given = subject(text, known, kinds)
    last = typed.rsplit(" ", 1)[-1]
    if last.startswith("-") and "[" not in typed and "--" not in given:
        return endings([f"-{name.rstrip('=')}" for name in known], last, word)
    if CONDITION.search(typed) and kinds != "file":
        return gdb.COMPLETE_EXPRESSION
    if kinds == "path":
        typed = typed.removeprefix("&")
        found = [] if "-c" in given else endings(candidates.path(typed), typed, word)
        return found or gdb.COMPLETE_EXPRESSION
    if word is None:
        return []
    typed = typed.rpartition(" from ")[2] if "-site" in given else typed
    typed = typed.removeprefix('"')
    offered = [each for kind in kinds.split(" or ") for each in candidates.of_kind(kind, typed)]
    found = endings(offered, typed, word)
    if not found and typed and "line" in kinds.split():
        return endings(candidates.file_with_line(typed), typed, word)
    return found
