"""`vmglass dump`: runs GDB for one report. report.py is the part inside GDB."""

import argparse
import json
import os
import subprocess
import sys
import tempfile

from .. import Error
from ..wire.text import encodable, printable

DESCRIPTION = "Report every engine's zones, registers, stacks, problems and trace."
EPILOG = """\
exit status:
  0  a whole report
  1  a report that names damage
  2  no report: bad arguments, or GDB could not open the core or attach
  3  the program holds no described runtime"""
SOUND, DAMAGED, NO_RUNTIME = 0, 1, 3


def parse(arguments: list[str], version: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="vmglass dump",
        usage="%(prog)s [--json] PROGRAM CORE | %(prog)s [--json] -p PID",
        description=DESCRIPTION,
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("-p", "--pid", type=int, help="a process, which is left running")
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    parser.add_argument("--version", action="version", version=f"vmglass {version}")
    options = parser.parse_intermixed_args(arguments)
    if len(options.files) != (2 if options.pid is None else 0):
        parser.error("give a program and a core, or -p and a process")
    return options


def target_arguments(options: argparse.Namespace) -> list[str]:
    if options.pid is not None:
        return [f"--pid={options.pid}"]
    program, core = (os.path.abspath(str(name)) for name in options.files)
    if not os.path.isfile(core):
        raise Error(f"there is no core file {printable(options.files[1])}")
    return [f"--core={core}"] + ([f"--se={program}"] if os.path.isfile(program) else [])


def dump(arguments: list[str], gdb: list[str], version: str) -> int:
    options = parse(arguments, version)
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as result:
        settings = [
            "-iex",
            "set debuginfod enabled off",
            "-iex",
            "set auto-load python-scripts off",
        ]
        action = ["-ex", "python from vmglass.integration import report; report.save()"]
        command = [*gdb, "-nx", "-q", "-batch", *settings, *target_arguments(options), *action]
        environment = {**os.environ, "VMGLASS_DUMP_TO": result.name}
        try:
            ran = subprocess.run(
                command, env=environment, capture_output=True, stdin=subprocess.DEVNULL
            )
        except OSError as error:
            raise Error(f"cannot run {gdb[0]}: {error.strerror}") from error
        saved = result.read()
    if not saved:
        complaint = ran.stderr.decode(errors="backslashreplace").strip().splitlines()[-1:]
        raise Error(f"GDB could not open it: {printable(''.join(complaint) or 'no reason given')}")
    report = json.loads(saved)
    text = report.pop("text")
    sys.stdout.write(
        json.dumps(report) + "\n" if options.json else encodable(text, sys.stdout.encoding)
    )
    return DAMAGED if report["problems"] else SOUND if report["runtimes"] else NO_RUNTIME
