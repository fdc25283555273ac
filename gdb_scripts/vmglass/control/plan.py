"""Keeps a process's traps in step with the goals, by asking its runtime's adapter."""

import itertools
from typing import Any, Optional

import gdb

from .. import Error
from ..session import errors, native, queries, terminal
from ..session.queries import Document
from ..session.state import state
from ..wire import library
from ..wire.recordings import CALL_EVENTS
from ..wire.text import printable
from . import hits, recorder, running, traps
from .goals import Goal, Kind
from .traps import Spot, Trap, Traps

# A runtime's description may be complete only once its constructors have run.
STARTS = ("__libc_start_main", "main")
_reached: list[Goal] = []


def execs() -> list[Spot]:
    return state.loaded("execs", lambda: traps.entries_of("execve", "fexecve"))


class Plan:
    """One runtime's, in one process. The adapter's own state is kept in C, under `id`."""

    ids = itertools.count(1)

    def __init__(self, runtime: int) -> None:
        self.id, self.runtime = next(Plan.ids), runtime
        self.inferior = gdb.selected_inferior().num
        self.known: dict[int, Goal] = {}
        self.places: dict[int, set[int]] = {}
        self.refused: set[int] = set()
        self.told_notes: set[str] = set()
        self.retries: list[Spot] = []
        self.tags: dict[Spot, int] = {}
        self.traps = Traps(self.on_hit)
        self.free_registers = traps.free_debug_registers()
        self.follows = self.is_following = False
        self.confirms = 0  # a bit for each kind of goal

    def ask(self, query: str, **fields: Any) -> Document:
        own: Document = {"runtime": self.runtime, "engine": -1, "choice": -1, "word": self.id}
        wanted = queries.request(query, **own, frame=self.free_registers, **fields)
        found = queries.document(wanted, on_host=True, may_switch=state.in_command)
        self.follows, self.confirms = found["follows"], found["confirms"]
        for each in found["goals"]:
            goal = self.known[each["id"]]
            self.places[goal.id] = {int(place, 16) for place in each["places"]}
            goal.become(each["pending"], each["description"] or "")
            is_scattered = len(each["places"]) > 1 and not self.confirms >> goal.kind & 1
            goal.text = each["text"] or (goal.as_typed if is_scattered else "")
        for address, size, value in found["writes"]:
            data = value.to_bytes(size, "little" if native.byte_order() == "<" else "big")
            gdb.selected_inferior().write_memory(address, data)
        return found

    def set(self, goal: Goal) -> Document:
        """Raises the adapter's refusal."""
        self.known[goal.id] = goal
        try:
            return self.ask(
                "stop-set", real=goal.id, type=goal.kind, name=goal.name, limit=goal.number
            )
        except Error:
            self.drop(goal)
            raise

    def drop(self, goal: Goal) -> None:
        library.library().vmg_forget_goal(self.id, goal.id)
        self.known.pop(goal.id, None)
        self.places.pop(goal.id, None)

    def follow(self, hit: Optional[Spot] = None) -> list[Goal]:
        """Returns the goals that the hit has reached."""
        trap = {"type": hit.kind, "limit": hit.address, "real32": self.tags[hit]} if hit else {}
        found = self.ask("stop-follow", **trap)
        self.is_following = True
        self.tags = {Spot(kind, address, size): tag for kind, address, size, tag in found["traps"]}
        for each in found["goals"]:
            self.known[each["id"]].tell()
        for note in set(found["notes"]) - self.told_notes:
            self.told_notes.add(note)
            terminal.line(printable(f"Note: {note}."))
        return [self.known[each["id"]] for each in found["goals"] if each["reached"]]

    def plant(self) -> None:
        places = [Spot(traps.Kind.CODE, at) for each in self.places.values() for at in each]
        watches = any(spot.kind != traps.Kind.CODE for spot in self.tags)
        self.traps.keep_only([*self.tags, *places, *self.retries, *(execs() if watches else ())])

    def prepare(self, wanted: list[Goal], has_new_code: bool) -> None:
        """Before the program runs on."""
        self.free_registers = traps.free_debug_registers()
        for goal in [goal for goal in self.known.values() if goal not in wanted]:
            self.drop(goal)
        for goal in wanted:
            if has_new_code or (goal.id not in self.known and goal.id not in self.refused):
                self.try_to_set(goal)
        self.tags = {}
        try:
            self.retries = traps.entries_of(*STARTS) if self.refused else []
            if self.follows and not all(goal.is_left_to_hooks for goal in self.known.values()):
                self.follow()
            self.plant()
        except (Error, gdb.error) as failure:
            self.fail(failure)

    def try_to_set(self, goal: Goal) -> None:
        """Most changes are told only at the next stop, since the next library may undo them."""
        was_pending = goal.is_pending
        self.refused.discard(goal.id)
        try:
            goal.is_left_to_hooks = goal.slot is not None and hooks_report_calls()
            if goal.is_left_to_hooks:
                self.drop(goal)
                self.known[goal.id] = goal
                goal.become(False, f"call of {goal.name}")
            else:
                self.set(goal)
        except (Error, gdb.error) as refusal:
            self.refused.add(goal.id)
            goal.become(True, errors.describe(refusal).rstrip("."))
            return
        if was_pending and not goal.is_pending:
            goal.tell()

    def fail(self, failure: Exception) -> None:
        reason = errors.describe(failure)
        terminal.line(f"From here on, `vm` breakpoints and steps may be missed. {reason}")

    def confirmed(self, address: int) -> list[Goal]:
        there = [self.known[id] for id, places in self.places.items() if address in places]
        return [goal for goal in there if self.is_confirmed(goal, address)]

    def is_confirmed(self, goal: Goal, address: int) -> bool:
        if not self.confirms >> goal.kind & 1:
            return True
        found = self.ask("stop-confirm", real=goal.id, limit=address)
        goal.tell()
        goal.notes = found["notes"]
        return any(each["reached"] for each in found["goals"])

    def on_hit(self, trap: Trap) -> bool:
        if gdb.selected_inferior().num != self.inferior:
            return False
        try:
            if trap.spot in self.retries:
                prepare(has_new_code=True)
            elif trap.spot in execs():
                self.yield_to_exec()
            reached = self.confirmed(trap.spot.address) if trap.spot.kind == traps.Kind.CODE else []
            if trap.spot in self.tags:
                reached += self.follow(trap.spot)
                self.plant()
            stopping = [goal for goal in reached if goal.stops()]
        except KeyboardInterrupt:
            terminal.line("Interrupted.")
            return True
        except Exception as failure:
            self.fail(failure)
            return True
        _reached.extend(stopping)
        commands = "".join(goal.handle.commands or "" for goal in stopping if goal.handle)
        if stopping and commands != (trap.commands or ""):
            trap.commands = commands
        return bool(stopping)

    def yield_to_exec(self) -> None:
        """GDB 13 loses the debug registers that are in use at an exec, which may also fail."""
        threads = native.Threads(may_switch=False)
        caller = threads.frame(threads.current, 1)
        self.tags = {spot: tag for spot, tag in self.tags.items() if spot.kind == traps.Kind.CODE}
        self.retries = [Spot(traps.Kind.CODE, int(caller.pc()))] if caller else []
        self.plant()

    def rest(self) -> None:
        self.traps.rest()
        if self.is_following:
            self.is_following = False
            self.ask("stop-release")

    def close(self) -> None:
        self.traps.delete_all()
        library.library().vmg_forget_goals(self.id)


_plans: dict[tuple[int, int], Plan] = {}


def plan_for(runtime: int) -> Plan:
    key = (gdb.selected_inferior().num, runtime)
    if key not in _plans:
        _plans[key] = Plan(runtime)
    return _plans[key]


def serves(kind: Kind) -> bool:
    """Whether the selected runtime has an adapter for such goals."""
    try:
        return bool(recorder.quietly("stop-abilities")["kinds"] >> kind & 1)
    except Error:
        return False


def examine(goal: Goal) -> tuple[Document, list[int]]:
    """The adapter's answer for a new goal and its places, or its refusal."""
    plan = plan_for(goal.runtime) if native.has_process() else Plan(goal.runtime)
    plan.free_registers = traps.free_debug_registers()
    try:
        return plan.set(goal), sorted(plan.places[goal.id])
    finally:
        if not native.has_process():
            plan.close()
            goal.was_placed = False


def adopt(goal: Goal) -> None:
    Goal.all.append(goal)
    if native.has_process():
        plan_for(goal.runtime).plant()


def abandon(goal: Goal) -> None:
    if goal in Goal.all:
        Goal.all.remove(goal)
    for plan in _plans.values():
        plan.drop(goal)


def run_until(kind: Kind, frame: int) -> Optional[str]:
    """What the adapter says of the step's end, or None if something else stopped the program."""
    goal = Goal(kind, number=frame)
    examine(goal)
    adopt(goal)
    try:
        running.resume([])
    finally:
        abandon(goal)
    return goal.text if goal.hits else None


def hooks_report_calls() -> bool:
    return bool(recorder.find() and recorder.emitted_kinds() & CALL_EVENTS)


def prepare(has_new_code: bool) -> None:
    inferior = gdb.selected_inferior()
    if not (Goal.all or _plans) or not inferior.pid or native.is_core() or state.calling_target:
        return
    if gdb.selected_thread() is None:
        return  # A new thread has begun to run, and the traps are as they were.
    own = [goal for goal in Goal.all if goal.inferior == inferior.num and goal.is_wanted]
    for goal in own:
        if goal.has_outlived_run:
            goal.hits, goal.has_outlived_run = 0, False
    runtimes = {goal.runtime for goal in own} | {key[1] for key in _plans if key[0] == inferior.num}
    for runtime in runtimes:
        plan_for(runtime).prepare([goal for goal in own if goal.runtime == runtime], has_new_code)


def announce(reached: list[Goal]) -> None:
    """A step that ends at a breakpoint is announced as that breakpoint, and is not repeated."""
    breaks = [(goal, goal.handle) for goal in reached if goal.handle and goal.handle.is_valid()]
    for goal in reached:
        goal.hits += goal.handle is None and not breaks
    spoken = [goal for goal, handle in breaks if not hits.is_silenced(handle)]
    for goal in spoken:
        terminal.line("\n" + printable(f"{goal.title}, {goal.text or goal.description}"))
        for note in goal.notes:
            terminal.line(printable(f"Note: {note}."))
    if spoken:
        running.announce()
    for _, handle in breaks:
        gdb.set_convenience_variable("_hit_bpnum", handle.number)
        if handle.temporary:
            handle.delete()


def on_stop(_event: object) -> None:
    reached, _reached[:] = list(_reached), []
    for plan in _plans.values():
        try:
            if plan.inferior == gdb.selected_inferior().num and not state.calling_target:
                plan.rest()
        except (Error, gdb.error) as failure:
            plan.fail(failure)
    for goal in Goal.all:
        goal.tell()
    announce(reached)


def close_plans(inferior: int) -> None:
    """No address means anything in the next process."""
    for key in [key for key in _plans if key[0] == inferior]:
        _plans.pop(key).close()


def on_exit(event: Any) -> None:
    for goal in Goal.all:
        plan = _plans.get((event.inferior.num, goal.runtime))
        was_tried = plan and (goal.id in plan.known or goal.id in plan.refused)
        if was_tried and goal.handle and not goal.was_placed:
            terminal.line(printable(f"{goal.title} stayed pending: {goal.description}."))
        elif was_tried and goal.handle and goal.kind == Kind.RAISE and goal.name:
            if not goal.hits and not goal.handle.condition:
                terminal.line(printable(f"{goal.title} saw no {goal.name}."))
        goal.was_placed, goal.has_outlived_run = False, True
    close_plans(event.inferior.num)


def on_deleted(point: gdb.Breakpoint) -> None:
    """Its traps go when the program next resumes: GDB cannot delete more breakpoints just now."""
    for goal in [goal for goal in Goal.all if goal.handle is point]:
        abandon(goal)


gdb.events.cont.connect(lambda _: prepare(False))
gdb.events.new_objfile.connect(lambda _: prepare(True))
gdb.events.stop.connect(on_stop)
gdb.events.exited.connect(on_exit)
gdb.events.clear_objfiles.connect(lambda _: close_plans(gdb.selected_inferior().num))
gdb.events.breakpoint_deleted.connect(on_deleted)
