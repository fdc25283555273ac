"""Run inside GDB: interrupts the program, steps on, and asks whether anything looks damaged."""

import itertools
import json
import random
import subprocess

import gdb

chance = random.Random(1)
turns = itertools.count()


def complaints(commands):
    for command in commands:
        try:
            document = json.loads(gdb.execute(f"vm {command} -json", to_string=True))
        except gdb.error as refusal:
            yield "notes", str(refusal)
            continue
        for kind in ("problems", "notes"):
            for found in document[kind]:
                yield kind, found["message"] if isinstance(found, dict) else found


def interrupt_after(seconds):
    pid = gdb.selected_inferior().pid
    with subprocess.Popen(["sh", "-c", f"sleep {seconds:.4f}; kill -INT {pid}"]):
        gdb.execute("continue", to_string=True)


def spoil_free_space():
    """In a loop, what was left on a stack is often what is about to be written there."""
    for zone in json.loads(gdb.execute("vm zones -json", to_string=True))["zones"]:
        top = int(zone["start"], 16) + 8 * zone["used"]
        gdb.selected_inferior().write_memory(top, b"A" * (int(zone["end"], 16) - top))


def strike(function, farthest):
    gdb.Breakpoint(function, internal=True, temporary=True).silent = True
    gdb.execute("continue", to_string=True)
    gdb.execute(f"stepi {chance.randint(1, farthest)}", to_string=True)


def strike_in_turn(functions, farthest):
    strike(functions[next(turns) % len(functions)], farthest)


def survey(stops, steps, commands, move=None, too_few=0):
    """Code repeats, so only the first visit to an instruction is checked. While that leaves
    `too_few`, it makes more stops, up to ten times as many."""
    seen, result = set(), {"problems": [], "notes": set()}
    gdb.execute("set suppress-cli-notifications on")
    for stop in range(10 * stops):
        if stop >= stops and len(seen) > too_few:
            break
        if move:
            gdb.execute(move, to_string=True)
        else:
            interrupt_after(chance.uniform(0.003, 0.006))
        for _ in range(steps):
            pc = gdb.newest_frame().pc()
            if pc not in seen:
                seen.add(pc)
                for kind, message in complaints(commands):
                    if kind == "notes":
                        result["notes"].add(message)
                    else:
                        result["problems"].append(f"{gdb.format_address(pc)}: {message}")
            gdb.execute("stepi", to_string=True)
    print(json.dumps({**result, "notes": sorted(result["notes"]), "checked": len(seen)}))
