"""`vmglass export`."""

import json
import signal
import sys
from pathlib import Path

from .. import Error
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


def main(arguments: list[str]) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(exported(arguments).encode(errors="backslashreplace"))
    except (Error, OSError) as error:
        print(f"vmglass: {printable(str(error))}", file=sys.stderr)
        return 2
    return 0
