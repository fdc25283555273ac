"""Types commands into a real GDB and returns what it prints."""

import functools
import json
import os
import re
import select
import subprocess
import tempfile
import time
from pathlib import Path

from . import ROOT, SCRIPT, run

GDB = os.environ.get("VMGLASS_GDB", "gdb")
PROMPT = "<<ready>>"
SETTINGS = (
    "confirm off",
    "pagination off",
    "width 100",
    "debuginfod enabled off",
    "print thread-events off",
    "print inferior-events off",
    f"prompt {PROMPT}",
)
NEVER_PRINTED = ("Traceback (most recent", "Python Exception", "internal-error", "internal error")
# GDB 13 says this of the kernel's cores on processors with more register state than it knows.
PROCESSOR_WARNING = re.compile(r"warning: .*section `\.reg-xstate/\d+' in core file.*\n", re.I)


@functools.cache
def xstate_library():
    """The folder lasts as long as this cache holds it."""
    folder = tempfile.TemporaryDirectory(prefix="vmglass-tests-")
    source, library = ROOT / "tests/support/programs/whole_xstate.c", f"{folder.name}/xstate.so"
    run("gcc", "-shared", "-fPIC", source, "-o", library)
    return library, folder


def environment(added):
    variables = {**os.environ, "LC_ALL": "C.UTF-8", "TERM": "dumb", **added}
    if "amx_tile" in Path("/proc/cpuinfo").read_text():
        variables["LD_PRELOAD"] = f"{xstate_library()[0]}:{variables.get('LD_PRELOAD', '')}"
    return variables


class Gdb:
    """`with Gdb(program) as gdb: gdb("break main", "run"); gdb.json("vm bt")`.

    Arguments go to GDB, so `Gdb(program, core)` opens a core. The target's output is mixed in,
    and its input should be redirected if it reads any.
    """

    def __init__(self, *arguments, gdb=GDB, script=SCRIPT, env=None, cwd=None):
        command = [gdb, "-nx", "-q"]
        for setting in SETTINGS:
            command += ["-iex", f"set {setting}"]
        if script:
            command += ["-iex", f"source {script}"]
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment(env or {}),
            cwd=cwd,
        )
        self.banner = self.answer()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.process.communicate(b"quit\n", timeout=20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def __call__(self, *commands, timeout=120):
        """Types each command, and returns all that they printed, errors included."""
        printed = ""
        for command in commands:
            self.type(command)
            printed += self.answer(timeout)
        return printed

    def type(self, command):
        self.process.stdin.write(command.encode() + b"\n")
        self.process.stdin.flush()

    def answer(self, timeout=120):
        printed = bytearray()
        deadline = time.monotonic() + timeout
        while not printed.endswith(PROMPT.encode()):
            waiting = max(0, deadline - time.monotonic())
            ready = select.select([self.process.stdout], [], [], waiting)[0]
            assert ready, f"GDB hangs after printing: {printed[-2000:]!r}"
            chunk = os.read(self.process.stdout.fileno(), 1 << 20)
            assert chunk, f"GDB died after printing: {printed[-2000:]!r}"
            printed += chunk
        text = printed[: -len(PROMPT)].decode(errors="backslashreplace")
        assert not any(sign in text for sign in NEVER_PRINTED), text[-4000:]
        return PROCESSOR_WARNING.sub("", text)

    def json(self, command):
        """The document that a listing prints with -json."""
        vm, name, *rest = command.split(" ", 2)
        printed = self(" ".join([vm, name, "-json", *rest]))
        assert printed.startswith("{"), printed
        document = json.loads(printed)
        assert document["schema"] == 1
        return document

    def core(self, path):
        printed = self(f"gcore {path}")
        assert "Saved corefile" in printed, printed
        return path
