"""Runs inside GDB: overwrites one word of the stack or of Caml_state at a time, and logs each
overwrite that changes `vm bt -full` or `vm choices`, with the mark that the change carries."""

import json
import random

import gdb

STATE_WORDS = 32


def listing(command):
    return json.loads(gdb.execute(f"vm {command} -json", to_string=True))


def listings():
    return listing("bt -full -all"), listing("choices -all")


def read(address):
    return int.from_bytes(gdb.selected_inferior().read_memory(address, 8), "little")


def write(address, word):
    gdb.selected_inferior().write_memory(address, (word % 2**64).to_bytes(8, "little"))
    gdb.execute("maintenance flush register-cache", to_string=True)


def roles(frames, handlers):
    """What each word that a listing shows is."""
    found = {int(frames[0]["address"], 16) - 8: "return"}
    for frame in frames:
        for slot in frame["slots"]:
            if slot["place"].startswith("sp+"):
                at = int(frame["address"], 16) + int(slot["place"][3:])
                found[at] = "return" if slot["name"] == "return" else "value"
    for handler in handlers:
        at = int(handler["address"], 16)
        found |= {at: "previous handler", at + 8: "handler"}
    return found


def mark(calls, handlers):
    if calls["problems"] or handlers["problems"]:
        return "problem"
    if listing("check")["problems"]:
        return "check"
    if any(frame["guess"] for frame in calls["frames"]):
        return "guess"
    shown = [slot["value"] for frame in calls["frames"] for slot in frame["slots"]]
    return "value" if any("<0x" in value for value in shown) else None


def overwrite(seed, count, log_path):
    choose, log = random.Random(seed), []
    healthy = listings()
    known = roles(healthy[0]["frames"], healthy[1]["choices"])
    state = int(gdb.parse_and_eval("*(unsigned long *) &Caml_state"))
    state_words = range(state, state + 8 * STATE_WORDS, 8)
    stack_words = range(min(known), max(known) + 32, 8)
    for _ in range(count):
        at = choose.choice(choose.choice([state_words, stack_words, sorted(known)]))
        old = read(at)
        # A word of the same role is the likeliest to pass for the real one.
        peers = [peer for peer in known if known[peer] == known.get(at)] or stack_words
        word = choose.choice(
            [0, -1, choose.getrandbits(64), old + 8, old - 8, old ^ 1 << choose.randrange(16)]
            + [read(choose.choice(stack_words)), read(choose.choice(peers))]
        )
        write(at, word)
        changed = listings()
        if changed != healthy:
            role = known.get(at, "state" if at in state_words else "stack")
            log.append({"role": role, "at": at, "word": word % 2**64, "mark": mark(*changed)})
        write(at, old)
    assert listings() == healthy
    with open(log_path, "w") as file:
        json.dump(log, file)
