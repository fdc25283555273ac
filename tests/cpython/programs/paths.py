"""Values of every shape. After the first stop it evaluates the paths that GDB has written down."""

import argparse
import ast
import collections
import dataclasses
import enum
import functools
import json
import logging
import os
import threading
import types

import oracle

timezone = "Europe/Paris"
sorted = "hides a builtin"
shadowed = "global"


class Base:
    inherited = [1]
    overridden = "base"
    hidden_by_instance = "class"

    def method(self):
        pass


class Mixin:
    mixed = 2.5
    overridden = "mixin"


class Plain(Mixin, Base):
    def __init__(self):
        self.b = [{"k": "deep"}]
        self.größe = 3
        self.hidden_by_instance = "instance"

    @staticmethod
    def static():
        pass

    @classmethod
    def bound(cls):
        pass


class Slotted:
    __slots__ = ("left", "right", "unset", "__private")

    def __init__(self):
        self.left, self.right, self.__private = [1], "r", 7


class Reslotted(Slotted):
    __slots__ = ("left", "__dict__")
    right = "hides the slot"
    alias = Slotted.left


class Thief:
    __slots__ = ("own",)
    stolen = Slotted.left


class Getter:
    def __get__(self, *_):
        return "got"


class Setter:
    def __set__(self, *_):
        pass


class Data(Getter, Setter):
    pass


class Guarded:
    data, non_data, unshadowed, set_only = Data(), Getter(), Getter(), Setter()

    @property
    def area(self):
        return "computed"

    def __getattr__(self, name):
        return "fallback"


class Liar:
    def __getattribute__(self, name):
        return "lie"


class Meta(type):
    from_meta = "meta"

    @property
    def secret(cls):
        return "meta's"


class Governed(metaclass=Meta):
    secret = "own"


class Shifted(list):
    def __getitem__(self, index):
        return "shifted"


class Key(str):
    __hash__ = object.__hash__


class Colour(enum.Enum):
    RED = 1


@dataclasses.dataclass(slots=True)
class Record:
    number: int


def subclassed(base, *arguments):
    instance = type("Sub", (base,), {})(*arguments)
    instance.tag = [base.__name__]
    return instance


def relay(inner):
    yield from inner


async def wait(awaited):
    await awaited


def enclose(captured):
    def enclosed(a=[1], *, b=2):
        return captured

    enclosed.mark = "marked"
    return enclosed


def shapes():
    a, materialised, slotted, reslotted = Plain(), Plain(), Slotted(), Reslotted()
    vars(materialised)[1] = "no attribute"
    Slotted.left.__set__(reslotted, "base's slot")
    vars(reslotted)["left"] = "hidden by the slot"
    thief, guarded, liar, governed, shifted = Thief(), Guarded(), Liar(), Governed, Shifted([1])
    thief.own = liar.x = "stored"
    vars(guarded).update(area="stored", data="stored", non_data="stored", set_only="stored")
    keys = {"k": 1, 1: "one", -1: "minus", 2.5: "f", None: "n", (1, "]"): "t", b"k": "b", "é": 2}
    keys |= {"a\0b": "nul", "\udcc3\udca9": "escaped", 'q"\\\n': "quoted", Key("sub"): "sub"}
    holes = dict.fromkeys("abc", 0)
    del holes["a"]
    ordered = collections.OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    default = collections.defaultdict(list, a=[1])
    members, frozen = {1, 2, 3}, frozenset([(4, 5)])
    members.remove(2)
    pair = collections.namedtuple("Pair", "x y")(1, [2])
    status, span, record = os.stat("/"), range(1, 900, 2), Record(4)
    subs = [subclassed(list, [1]), subclassed(tuple, [2]), subclassed(dict, {"k": 3})]
    subs += [subclassed(int, 2**70), subclassed(str, "s"), subclassed(set, [4])]
    function, method, empty = enclose([9]), a.method, types.CellType()
    error = FileNotFoundError(2, "gone", "name")
    error.__cause__ = KeyError("why")
    error.extra = 1
    generator = relay(relay(each for each in "ab"))
    next(generator)
    coroutine = wait(types.coroutine(relay)([1]))
    coroutine.send(None)
    local, space = threading.local(), types.SimpleNamespace(x=[1])
    local.x = 1
    partial = functools.partial(print, 1, end="")
    library = [argparse.ArgumentParser(), logging.getLogger("x"), threading.current_thread()]
    queue, lazy = collections.deque([1]), types.ModuleType("lazy")
    lazy.__getattr__ = str
    shadowed = "local"
    return locals()


def indexable(value):
    """The members of a set are numbered in the order of iteration."""
    return [*value] if isinstance(value, (set, frozenset)) else value


def follow(path, names):
    tree = ast.parse(path, mode="eval")
    for node in [each for each in ast.walk(tree) if isinstance(each, ast.Subscript)]:
        node.value = ast.Call(ast.Name("indexable", ast.Load()), [node.value], [])
    return eval(compile(ast.fix_missing_locations(tree), path, "eval"), globals(), names)


def evaluate(path, names):
    try:
        value, owner = follow(path, names), follow(path.removesuffix(".__dict__"), names)
        kept.append(value)
        # Some objects change when they are printed.
        text = repr(value) if type(value) in (int, types.MethodType) else repr(type(value))
        return {"id": id(value), "owner": id(owner), "repr": text}
    except Exception as error:
        return {"error": repr(error)}


def stop_among(names):
    """Stops in a frame that has these variables and no others."""
    exec(f"def holder({', '.join(names)}): oracle.signal.raise_signal(5)", globals())
    globals().pop("holder")(**names)


if __name__ == "__main__":
    kept, names = [], shapes()
    stop_among(names)
    with open("asked.json") as file:
        oracle.stop(answers={path: evaluate(path, names) for path in json.load(file)})
