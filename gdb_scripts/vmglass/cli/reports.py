"""The subcommands that work on saved reports."""

import json
import signal
import sys
from pathlib import Path

from .. import Error
from ..export import census
from ..export.exports import PROFILE_FORMATS
from ..wire.text import printable


def exported(arguments: list[str]) -> str:
    if len(arguments) != 2 or arguments[0] not in PROFILE_FORMATS:
        raise Error(f"usage: vmglass export {'|'.join(PROFILE_FORMATS)} REPORT.json")
    try:
        return PROFILE_FORMATS[arguments[0]](json.loads(Path(arguments[1]).read_bytes()), False)
    except OSError as error:
        raise Error(f"cannot read {arguments[1]}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Error(f"{arguments[1]} is not a saved JSON report") from error


def compared(arguments: list[str]) -> str:
    paths = [each for each in arguments if each not in ("--json", "--all")]
    if len(paths) != 2:
        raise Error("usage: vmglass compare-heaps [--json] [--all] OLD.json NEW.json")
    changes = census.growth(*map(census.load, paths))
    if "--json" in arguments:
        return json.dumps(changes) + "\n"
    return census.as_text(changes, 0 if "--all" in arguments else census.ROWS_SHOWN, "--all")


def main(arguments: list[str]) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    subcommand = compared if arguments[0] == "compare-heaps" else exported
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(subcommand(arguments[1:]).encode(errors="backslashreplace"))
    except (Error, OSError) as error:
        print(f"vmglass: {printable(str(error))}", file=sys.stderr)
        return 2
    return 0
