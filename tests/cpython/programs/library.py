"""Holds groups of the library's values, and writes down what each should be shown as."""

import collections
import dataclasses
import datetime
import decimal
import enum
import http
import io
import json
import os
import pathlib
import re
import reprlib
import signal
import struct
import sys
import time
import typing
import zoneinfo
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from pathlib import Path, PurePosixPath

from samples import derived, namesake, report, seeded, text

Pair = collections.namedtuple("Pair", "x größe")
# The least that zoneinfo reads: one zone, and no transitions.
ZONE = b"TZif" + bytes(16) + struct.pack(">6I", 0, 0, 0, 0, 1, 4) + bytes(6) + b"UTC\0"


class Typed(typing.NamedTuple):
    only: int


@dataclasses.dataclass
class Order:
    number: int
    größe: object = None
    secret: str = dataclasses.field(default="hidden", repr=False)
    shared: typing.ClassVar[int] = 1
    given: dataclasses.InitVar[int] = 2

    @dataclasses.dataclass(slots=True, frozen=True)
    class Line:
        price: object


@dataclasses.dataclass
class Rush(Order):
    by_default: int = dataclasses.field(default=7, init=False)


class Colour(enum.Enum):
    RED = 1
    GRÜN = "g"
    PAIR = (1, 2.5)
    NOTHING = None
    ALIAS = 1
    name = 9


class Access(enum.Flag):
    READ = 1
    WRITE = 2
    RUN = 4


def mixed(base, value):
    return enum.Enum("Mixed", {"A": value}, type=base).A


def scalar(rng):
    return rng.choice((rng.randrange(-99, 99), text(rng), rng.random(), None, (1, text(rng))))


def random_deque(rng):
    queue = deque(maxlen=rng.choice((None, None, 0, 1, 64, 100)))
    for number in range(rng.choice((0, 3, 32, 33, 64, 200))):
        rng.choice((queue.append, queue.append, queue.appendleft))(number)
    queue.rotate(rng.randrange(-70, 70))
    for _ in range(rng.randrange(len(queue) + 1)):
        queue.popleft()
    return queue


def random_mapping(rng):
    entries = {scalar(rng): scalar(rng) for _ in range(rng.randrange(6))}
    ordered = OrderedDict(entries)
    for key in rng.sample(list(entries), len(entries) // 2):
        ordered.move_to_end(key, rng.random() < 0.5)
    return rng.choice((ordered, defaultdict(rng.choice((list, None, int)), entries)))


def random_counter(rng):
    counts = (0, 1, 2, -1, True, 2.0, -0.0, 1.5, 2**53 - 1, -(2**40), float("inf"))
    return Counter({scalar(rng): rng.choice(counts) for _ in range(rng.choice((0, 1, 2, 9, 70)))})


def collections_(rng):
    queue, ordered, default = deque([1], 5), OrderedDict(a=1), defaultdict(list)
    queue.append(queue)
    ordered["self"], default[1] = ordered, default
    return [
        *(queue, ordered, default, Counter(one="text")),
        *(derived(base)("abb") for base in (deque, Counter)),
        *(derived(OrderedDict)(a=1), derived(defaultdict)(set)),
        *(make(rng) for make in (random_deque, random_mapping, random_counter) for _ in range(60)),
    ]


def records(rng):
    knot, pair = Order(1), Pair([], 2)
    knot.größe = [knot]
    pair.x.append(pair)
    wide = dataclasses.make_dataclass("Wide", [f"f{n}" for n in range(40)] + ["join", "f"])
    return [
        *(knot, pair.x, Rush(2), derived(Order)(3), wide(*range(42)), Typed(1)),
        *(dataclasses.make_dataclass("Empty", [])(), collections.namedtuple("Empty", "")()),
        *(derived(Pair)(1, 2), collections.namedtuple("Renamed", "a def", rename=True)(1, 2)),
        *(time.gmtime(0), os.stat(sys.executable)[:2], sys.version_info, sys.float_info),
        os.stat_result(range(10)),
        *(Order(scalar(rng), Order.Line(Pair(scalar(rng), scalar(rng)))) for _ in range(30)),
    ]


def enums(rng):
    bits = enum.IntFlag("Bits", "A B C")
    by_fields = enum.Enum("Priced", {"CHEAP": 1.5}, type=dataclasses.make_dataclass("Tag", ["at"]))
    return [
        *(*Colour, Colour, Access, bits, http.HTTPStatus.NOT_FOUND, signal.SIGINT, by_fields.CHEAP),
        *(enum.IntEnum("Level", "LOW").LOW, enum.StrEnum("Word", "HELLO").HELLO, ~Access.READ),
        *(mixed(float, 1.5), mixed(bytes, b"a"), mixed(datetime.date, (2020, 1, 2))),
        *(Access(number) for number in range(8)),
        *(bits(rng.randrange(40)) for _ in range(20)),
    ]


def random_zone(rng):
    offset = datetime.timedelta(seconds=rng.choice((0, 3600, rng.randrange(-86399, 86400))))
    named = datetime.timezone(offset, text(rng))
    return rng.choice((None, None, datetime.timezone(offset), named))


def random_dates(rng):
    def sometimes(limit):
        return rng.choice((0, rng.randrange(limit)))

    date = datetime.date.fromordinal(rng.randrange(1, datetime.date.max.toordinal()))
    clock = datetime.time(
        *map(sometimes, (24, 60, 60, 10**6)), random_zone(rng), fold=sometimes(2)
    )
    span = datetime.timedelta(*map(sometimes, (10**9 - 1, 86400, 10**6))) * rng.choice((1, -1))
    return date, clock, datetime.datetime.combine(date, clock), span


def dates(rng):
    kinds = (datetime.date, datetime.time, datetime.datetime, datetime.timedelta)
    keyed = zoneinfo.ZoneInfo.from_file(io.BytesIO(ZONE), key="Europe/Zürich")
    nameless = derived(io.BytesIO, __repr__=lambda _: "<a file>")(ZONE)
    return [
        *(limit for kind in kinds for limit in (kind.min, kind.max, derived(kind)(1, 2, 3))),
        *(datetime.datetime(2024, 2, 29, tzinfo=keyed), zoneinfo.ZoneInfo.from_file(nameless)),
        *(each for _ in range(80) for each in random_dates(rng)),
    ]


def decimals(rng):
    fixed = "0 -0 0.00 0E+3 0E-7 1E-6 1E-7 Inf -Inf NaN -NaN sNaN NaN123 -sNaN" + "9" * 30
    return [
        *map(Decimal, fixed.split()),
        *(
            derived(Decimal)("1.10"),
            Decimal(1) / 3,
            Decimal(0.1),
            Decimal(10**19),
            Decimal("1") / 1,
        ),
        *(Decimal(f"1E{limit}") for limit in (decimal.MAX_EMAX, decimal.MIN_ETINY)),
        *(
            Decimal(f"{rng.choice('+-')}{rng.getrandbits(rng.randrange(400))}E{exponent}")
            for exponent in rng.choices(range(-130, 9), k=200)
        ),
    ]


def paths(rng):
    def random_path():
        segments = [text(rng, "///..ab'\"é\udcff") for _ in range(rng.randrange(4))]
        path = rng.choice((Path, PurePosixPath))(*segments)
        path = rng.choice((path, path / text(rng, "/.a"), Path(*segments).parent))
        return (rng.choice((str, id))(path), path)[1]

    return [derived(PurePosixPath)("a", "b"), *(random_path() for _ in range(300))]


def exceptions(rng):
    changed = [KeyError(1)]
    group = ExceptionGroup("changed", changed)
    changed.append(KeyError(2))
    return [
        *(group, ExceptionGroup("many", (OSError(2, "no", "file"), group)), StopIteration(1)),
        *(BaseExceptionGroup("queued", deque([SystemExit()])), derived(ImportError)("a", name="b")),
        *(ImportError(), ImportError(path="p"), ModuleNotFoundError("m", name="n", path=None)),
        *(json.JSONDecodeError("bad", "{", 0), UnicodeDecodeError("utf-8", b"\xff", 0, 1, "no")),
        *(ValueError(*(scalar(rng) for _ in range(count))) for count in range(4)),
    ]


def impostors():
    """Each has a `repr` that only running it could tell."""

    def own(base, method="__repr__", **more):
        return derived(base, **{method: lambda *_: "mine"}, **more)

    @dataclasses.dataclass
    class Guarded:
        number: int

        @reprlib.recursive_repr()
        def __repr__(self):
            return "mine"

    class Loud(enum.Enum):
        A = 1

        def __repr__(self):
            return "mine"

    class Hex(int):
        __repr__ = hex

    named = (deque, datetime.datetime, Decimal, enum.Enum, pathlib.PurePath)
    hexadecimal = mixed(Hex, 1)
    hexadecimal._value_ = 1
    return [
        *(*map(namesake, named), namesake(Counter, dict), namesake(OrderedDict, dict)),
        *(own(deque)([1]), own(OrderedDict)(a=1), own(defaultdict)(int), own(Counter)("a")),
        *(own(Pair)(1, 2), own(Order)(1), own(datetime.date)(1, 2, 3), own(Decimal)(1)),
        *(own(PurePosixPath)("a"), own(ImportError)(), Guarded(1), Loud.A),
        *(own(deque, "__iter__")([1]), own(OrderedDict, "items")(a=1), re.IGNORECASE, hexadecimal),
        *(own(Counter, "most_common")("a"), own(PurePosixPath, "__str__")("a")),
        *(own(Order, "__getattribute__")(1), pathlib.PureWindowsPath("c:/a")),
        *(Counter(a=Decimal(1), b=Decimal(2)), Counter(a=2**53, b=2**53 + 1)),
        *(Counter(a=float("nan"), b=1), object.__new__(PurePosixPath)),
    ]


GROUPS = (collections_, records, enums, dates, decimals, paths, exceptions)
held, others = seeded(GROUPS), impostors()

queue, counted = deque(range(200), 300), Counter({number: number % 7 for number in range(50_000)})
moment = datetime.datetime(2024, 2, 29, 23, 59, 58, 7, datetime.timezone.utc)
span, price = datetime.timedelta(3, 4), Decimal("12.50")
home, colour = Path("/home", "a"), Colour.RED
order, unmade = Order(1, Pair(2, [3])), object.__new__(Order.Line)
lazy = derived(Order, number=property(lambda _: 1, lambda *_: None))(1)
PATHS = """
    queue[0] queue[70] queue[-1] queue.maxlen counted[13] moment.year moment.day moment.hour
    moment.microsecond moment.fold moment.tzinfo span.days colour.name colour.value order.größe.x
    order.größe[1][0] held["collections_"][0][1][0] held["dates"][3].tzinfo
""".split()
report(GROUPS, repr, others, {path: repr(eval(path)) for path in PATHS})
signal.raise_signal(signal.SIGTRAP)
