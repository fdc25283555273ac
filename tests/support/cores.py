"""Cores as the kernel writes them, and `vmglass dump`."""

import json
import resource
import shlex
from pathlib import Path

from . import LAUNCHER, run
from .debugger import Gdb


def allow_cores():
    resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)


def crash_core(folder, *command, **options):
    """The core of a command that crashes. GDB makes it if the kernel sends its cores elsewhere."""
    core = folder / "crashed"
    if set(Path("/proc/sys/kernel/core_pattern").read_text()) & set("|/"):
        with Gdb(command[0], cwd=folder, **options) as gdb:
            gdb(f"run {shlex.join(map(str, command[1:]))}")
            return gdb.core(core)
    assert run(*command, cwd=folder, preexec_fn=allow_cores, check=False, **options).returncode < 0
    (written,) = folder.glob("core*")
    return written.rename(core)


def dump(*arguments, **options):
    return run(LAUNCHER, "dump", *arguments, check=False, **options)


def report(*arguments, status=0):
    result = dump("--json", *arguments)
    assert (result.returncode, result.stderr) == (status, ""), result.stdout[-3000:]
    return json.loads(result.stdout)


def engines(document):
    (runtime,) = document["runtimes"]
    return runtime["engines"]


def names(frames):
    return [frame["procedure"] for frame in frames]
