"""The walker's requests, questions and answers, as in c_helpers/target/protocol.h."""

import struct
from enum import IntEnum, IntFlag
from typing import NamedTuple

from .. import Error

WORD_MASK = (1 << 64) - 1
TEXT_SIZE = 512
VALUE_TYPE = 6
RANGE_IS_PROFILE = 2
SOURCE_IS_NEWER, SOURCE_IS_GUESS, SOURCE_HAS_LONE_RETURN = 1, 2, 4


class Flag(IntFlag):
    JSON = 1 << 0
    ALL = 1 << 1
    FULL = 1 << 2
    RAW_ADDRESSES = 1 << 3
    MIXED = 1 << 4
    EVERY_ENGINE = 1 << 5
    WITH_SOURCE = 1 << 6
    HAS_WORD = 1 << 7
    WORD_IS_NEGATIVE = 1 << 8
    HAS_REAL = 1 << 9
    RAW_WORD = 1 << 10
    NO_PROCESS = 1 << 11
    NO_COUNTING = 1 << 12
    NO_SLOTS = 1 << 13
    REGISTER_ONLY = 1 << 14
    SLOT_ONLY = 1 << 15
    OWN_THREAD = 1 << 16
    SINCE_MARK = 1 << 17
    BASENAMES = 1 << 18
    FROM_FRAME = 1 << 28
    OUTLINE = 1 << 29
    OWN_NUMBERS = 1 << 30
    CHILDREN = 1 << 20
    TAKEN_AS_C = 1 << 21
    ONLY_VARIABLES = 1 << 27


class Ask(IntEnum):
    REGISTRY = 1
    THREAD = 2
    NATIVE_FRAME = 3
    NATIVE_SITE = 4
    REGISTER = 5
    REGISTER_NAME = 6
    CODE_RANGE = 7
    SYMBOL_AT = 8
    SYMBOL_NAMED = 9
    SYMBOL_SEARCH = 10
    DEMANGLE = 11
    SOURCE = 12
    MARK = 13
    CAVEAT = 14
    SECTION = 15
    PROGRESS = 17
    LINE_ROW = 18
    SOURCE_TEXT = 19


class Status(IntEnum):
    OK = 0
    DAMAGED = 1
    REFUSED = 2
    ABORTED = 3


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.split(b"\0", 1)[0].decode("utf-8", "surrogateescape")


class Request(NamedTuple):
    query: str
    flags: int = 0
    runtime: int = 0
    engine: int = -1
    thread: int = -1
    choice: int = -1
    frame: int = 0
    limit: int = 0
    word: int = 0
    real: int = 0
    real32: int = 0
    type: int = 0
    elements: int = 0
    depth: int = 0
    width: int = 0
    name: str = ""
    text: str = ""
    styles: tuple[str, ...] = ("", "", "", "")

    def pack(self, order: str = "=") -> bytes:
        name, text = to_bytes(self.name), to_bytes(self.text)
        if max(len(name), len(text)) >= TEXT_SIZE:
            raise Error(f"An argument may have at most {TEXT_SIZE - 1} bytes.")
        numbers = [number & WORD_MASK for number in self[1:15]]
        styles = [style.encode()[:31] for style in self.styles]
        layout = order + "16s14Q512s512s32s32s32s32s"
        return struct.pack(layout, self.query.encode(), *numbers, name, text, *styles)


class Question(NamedTuple):
    kind: int
    thread: int = -1
    a: int = 0
    b: int = 0
    text: str = ""

    def pack(self, order: str = "=") -> bytes:
        return struct.pack(order + QUESTION, *self[:4], to_bytes(self.text))


class Answer(NamedTuple):
    first: int = 0
    second: int = 0
    third: int = 0
    text: str = ""

    def pack(self, order: str = "=") -> bytes:
        numbers = [number & WORD_MASK for number in self[:3]]
        return struct.pack(order + "3Q511sx", *numbers, to_bytes(self.text))


QUESTION = "QqQQ512s"
QUESTION_SIZE = struct.calcsize("=" + QUESTION)
ANSWER_SIZE = 3 * 8 + TEXT_SIZE


def unpack_question(data: bytes, order: str = "=") -> Question:
    kind, thread, a, b, text = struct.unpack(order + QUESTION, data)
    return Question(kind, thread, a, b, from_bytes(text))


def unpack_answer(data: bytes) -> Answer:
    first, second, third, text = struct.unpack("=3Q512s", data)
    return Answer(first, second, third, from_bytes(text))
