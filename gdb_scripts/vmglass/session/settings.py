"""`set vm ...` and `show vm ...`."""

from __future__ import annotations

import gdb


class Prefix(gdb.Command):
    """Settings of vmglass."""

    def __init__(self, verb: str) -> None:
        super().__init__(f"{verb} vm", gdb.COMMAND_DATA, prefix=True)
        self.verb = verb

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument or self.verb == "set":
            raise gdb.GdbError(f"The settings are {', '.join(NAMES)}.")
        for name in NAMES:
            gdb.execute(f"show vm {name}")


class Setting(gdb.Parameter):
    def __init__(self, name: str, subject: str, details: str, default: bool | list[str]) -> None:
        self.set_doc = f"Set {subject}."
        self.show_doc = f"Show {subject}."
        self.__doc__ = details
        self.name = name
        if isinstance(default, list):
            super().__init__(f"vm {name}", gdb.COMMAND_DATA, gdb.PARAM_ENUM, default)
        else:
            super().__init__(f"vm {name}", gdb.COMMAND_DATA, gdb.PARAM_BOOLEAN)
        self.value = default[0] if isinstance(default, list) else default
        NAMES.append(name)

    def get_set_string(self) -> str:
        return ""

    def get_show_string(self, value: str) -> str:
        return f"vm {self.name} is {value}."


NAMES: list[str] = []
Prefix("set")
Prefix("show")
raw_addresses = Setting(
    "raw-addresses",
    "whether listings show addresses beside zone offsets and labels",
    "It is off by default, so that the listings of two runs can be compared.",
    False,
)
helpers = Setting(
    "helpers",
    "where the walker runs",
    "host: inside GDB, which only reads the program's memory.\n"
    "target: inside the live process, with its own decoders and value printer.",
    ["host", "target"],
)
source = Setting(
    "source",
    "whether frames show their source line",
    "Files are looked for as GDB looks for them: see `directory` and `set substitute-path`.",
    True,
)
frame_filter = Setting(
    "frame-filter",
    "whether `backtrace`, MI and DAP show VM frames among the native ones",
    "`backtrace -no-filters` leaves them out once.",
    True,
)
tracebacks = Setting(
    "tracebacks",
    "whether a fault in vmglass itself prints a Python traceback",
    "Turn it on for a bug report.",
    False,
)
