"""Runs inside GDB: steps by instruction, and logs vmglass's view beside a shadow stack that is
kept from the calls actually executed, with no help from frame tables or unwind tables."""

import contextlib
import json

import gdb

LONG_RUNNING = {
    "caml_alloc_stack",
    "caml_alloc_2",
    "caml_continuation_use_noexc",
    "caml_free_stack",
    "caml_garbage_collection",
    "caml_maybe_expand_stack",
    "caml_stash_backtrace",
    "caml_try_realloc_stack",
}


def number(expression):
    return int(gdb.parse_and_eval(f"(unsigned long) {expression}"))


def listing(command):
    return json.loads(gdb.execute(f"vm {command} -json", to_string=True))


def function_at(address):
    return gdb.format_address(address).partition("<")[2].rstrip(">").partition("+")[0]


def step_until(last_function, log_path):
    calls, log = [], []
    while True:
        pc, sp = number("$pc"), number("$sp")
        function = function_at(pc)
        if function.startswith(last_function):
            break
        if function != "caml_c_call":  # it pops its return address, and then takes it back
            calls = [call for call in calls if call["slot"] >= sp]
        instruction = gdb.selected_inferior().architecture().disassemble(pc)[0]
        log.append(
            {
                "pc": pc,
                "sp": sp,
                "r15": number("$r15"),
                "function": function,
                "instruction": instruction["asm"],
                "calls": calls[::-1],
                "bt": listing("bt -full -all"),
                "choices": listing("choices -all"),
                "check": listing("check"),
                "regs": listing("regs"),
            }
        )
        if instruction["asm"].startswith("call"):
            calls.append({"slot": sp - 8, "pc": pc + instruction["length"], "function": function})
        gdb.execute("stepi", to_string=True)
    with open(log_path, "w") as file:
        json.dump(log, file)


def step_through_fibers(last_function, log_path):
    """The collector and malloc are left to run: the steps are OCaml's and the assembly's."""
    log = []
    while not (function := function_at(number("$pc"))).startswith(last_function):
        listings = {name: listing(name) for name in ("bt -full -all", "choices -all", "check")}
        log.append({"function": function, "at": gdb.format_address(number("$pc")), **listings})
        if function in LONG_RUNNING:  # `finish` loses its frame when a stack moves
            gdb.execute(f"tbreak *{number('*(long *) $sp')}", to_string=True)
        # The step is made, but GDB may then trip over the unwind table of a fiber's handler.
        with contextlib.suppress(gdb.MemoryError):
            gdb.execute("continue" if function in LONG_RUNNING else "stepi", to_string=True)
    with open(log_path, "w") as file:
        json.dump(log, file)


def step_with_checks(steps, log_path, stride=1):
    """Logs only where each stop is, and what is said of it. It ends early if the thread does."""
    thread, log = gdb.selected_thread(), []
    while len(log) < steps and thread.is_valid():
        check, engines = listing("check"), listing("engines")
        has_engine = any(engine["selected"] for engine in engines["engines"])
        calls = listing("bt -full -all") if has_engine else {"frames": [], "problems": []}
        log.append(
            {
                "at": gdb.format_address(number("$pc")),
                "problems": check["problems"] + engines["problems"] + calls["problems"],
                "values": [slot["value"] for frame in calls["frames"] for slot in frame["slots"]],
                "engines": [engine["name"] for engine in engines["engines"]],
            }
        )
        gdb.execute(f"stepi {stride}", to_string=True)
    with open(log_path, "w") as file:
        json.dump(log, file)
