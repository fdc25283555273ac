"""The `vmglass` program."""

import os
import sys
from pathlib import Path

from .. import Error

USAGE = """\
usage: vmglass [GDB ARGUMENTS]          start GDB with the `vm` commands loaded
       vmglass flags RUNTIME [--hooks]  print what to add to a program's build
       vmglass dump PROGRAM CORE        report on every engine, without a prompt
       vmglass dump -p PID              the same for a process, which is left running
       vmglass export FORMAT REPORT     a saved profile as callgrind, folded or dot
       vmglass --help | --version

Set VMGLASS_GDB to use another GDB. In GDB, `help vm` lists the commands."""


def gdb_command(prefix: str) -> list[str]:
    script = os.path.join(prefix, "share", "vmglass", "vmglass-gdb.py")
    gdb = os.environ.get("VMGLASS_GDB", "gdb")
    os.environ["VMGLASS_LIBRARY"] = os.path.join(prefix, "lib", "vmglass", "libvmglass-gdb.so")
    return [gdb, "-ix", script]


def flags(arguments: list[str], prefix: str) -> str:
    runtimes = Path(prefix, "lib", "vmglass", "runtimes")
    built = ", ".join(sorted(path.parent.name for path in runtimes.glob("*/flags")))
    names = [argument for argument in arguments if argument != "--hooks"]
    if len(names) != 1:
        raise Error(f"usage: vmglass flags RUNTIME [--hooks]; the runtimes are {built}")
    folder = runtimes / names[0]
    if not names[0].isidentifier() or not (folder / "flags").is_file():
        raise Error(
            f"there is no adapter for {names[0]!r}; the runtimes are {built}. "
            "An adapter is built only if its runtime's headers are installed"
        )
    template = folder / ("flags-hooks" if "--hooks" in arguments else "flags")
    if not template.is_file():
        raise Error(f"the {names[0]} adapter has no hooks")
    text = template.read_text().strip()
    places = {"@DIR@": folder, "@LIB@": Path(prefix, "lib"), "@INCLUDE@": Path(prefix, "include")}
    for name, place in places.items():
        text = text.replace(name, str(place))
    return text


def export(arguments: list[str]) -> str:
    import json

    from ..export.exports import PROFILE_FORMATS

    if len(arguments) != 2 or arguments[0] not in PROFILE_FORMATS:
        raise Error(f"usage: vmglass export {'|'.join(PROFILE_FORMATS)} REPORT.json")
    try:
        return PROFILE_FORMATS[arguments[0]](json.loads(Path(arguments[1]).read_bytes()), False)
    except OSError as error:
        raise Error(f"cannot read {arguments[1]}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Error(f"{arguments[1]} is not a saved JSON report") from error


def start_gdb(arguments: list[str], prefix: str) -> None:
    command = gdb_command(prefix) + arguments
    try:
        os.execvp(command[0], command)
    except OSError as error:
        raise Error(f"cannot run {command[0]}: {error.strerror}") from error


def main(arguments: list[str], prefix: str, version: str) -> int:
    first = arguments[0] if arguments else ""
    try:
        if first in ("--help", "-h"):
            print(USAGE)
        elif first == "--version":
            print(f"vmglass {version}")
        elif first == "flags":
            print(flags(arguments[1:], prefix))
        elif first == "export":
            sys.stdout.buffer.write(export(arguments[1:]).encode(errors="backslashreplace"))
        elif first == "dump":
            from .dump import dump

            return dump(arguments[1:], gdb_command(prefix), version)
        else:
            start_gdb(arguments, prefix)
    except Error as error:
        print(f"vmglass: {error}", file=sys.stderr)
        return 2
    return 0
