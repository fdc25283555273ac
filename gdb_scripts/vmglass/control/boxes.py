"""The box model of a logic program: which goals are open, and what backtracking does to them."""

from dataclasses import dataclass
from typing import Iterator, NamedTuple, Optional


@dataclass(eq=False)
class Box:
    """One call of a goal."""

    parent: Optional["Box"]
    number: int
    depth: int
    goal: int
    place: str
    continuation: tuple[int, int]
    choice: int  # the newest when it was called
    as_called: str
    as_exited: str = ""


class Port(NamedTuple):
    name: str
    box: Optional[Box]
    text: str
    place: str


@dataclass
class Choices:
    """The choice points up to `newest` that one box has made, with no call between them."""

    newest: int
    alternative: int
    owner: Optional[Box]
    calls: int


def outward(box: Optional[Box]) -> Iterator[Box]:
    while box:
        yield box
        box = box.parent


class Boxes:
    def __init__(self) -> None:
        self.current: Optional[Box] = None
        self.calls = 0
        self.choices: list[Choices] = []
        self.is_raising = False

    def see_choice(self, address: int, alternative: int) -> None:
        """The newest choice point is the current box's, unless it was there at the last stop."""
        while len(self.choices) > 1 and self.choices[-2].newest >= address:
            self.choices.pop()
        if self.choices and self.choices[-1].newest >= address:
            self.choices[-1].newest, self.choices[-1].alternative = address, alternative
        else:
            self.choices.append(Choices(address, alternative, self.current, self.calls))

    def call(self, goal: int, text: str, place: str, continuation: tuple[int, int]) -> Port:
        self.calls += 1
        depth = self.current.depth + 1 if self.current else 1
        choice = self.choices[-1].newest
        self.current = Box(self.current, self.calls, depth, goal, place, continuation, choice, text)
        return Port("Call", self.current, text, place)

    def exits(self, continuation: tuple[int, int]) -> Iterator[Box]:
        """A last call exits together with the goal that made it."""
        while self.current and self.current.continuation == continuation:
            box, self.current = self.current, self.current.parent
            yield box

    def backtrack(self) -> list[Port]:
        """To the newest choice point. Calls are numbered on from there, as Prolog's tracers do."""
        to, leaving = self.choices[-1], "Exception" if self.is_raising else "Fail"
        left, resumed = self.current, to.owner
        ports: list[Port] = []
        redone: list[Port] = []
        while left is not resumed:
            if left and (not resumed or left.depth >= resumed.depth):
                ports.append(Port(leaving, left, left.as_called, left.place))
                left = left.parent
            elif resumed:
                redone.append(Port("Redo", resumed, resumed.as_exited, resumed.place))
                resumed = resumed.parent
        self.current, self.calls, self.is_raising = to.owner, to.calls, False
        return ports + redone[::-1]

    def skip(self, box: Box) -> None:
        """Forgets what is inside an open box, whose choice points all become its own."""
        self.current = box
        for each in self.choices:
            if each.newest > box.choice:
                each.owner = box

    def alternatives(self, is_skipping: bool) -> set[int]:
        """Where a failure inside the current box may lead."""
        found: set[int] = set()
        for each in reversed(self.choices):
            is_outside = not self.current or each.newest <= self.current.choice
            if is_outside or not is_skipping:
                found.add(each.alternative)
            if is_outside:
                break
        return found - {0}
