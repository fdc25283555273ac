"""Registers vmglass with GDB. The real work is imported on first use, to start quickly."""

from __future__ import annotations

import gdb

from .commands.catalogue import COMMANDS
from .session import settings
from .session.state import TYPE_CHECKING, state, untyped_gdb

if TYPE_CHECKING:
    from typing import Any


_imported: dict[str, object] = {}


def late(module: str, function: str) -> Any:
    if module not in _imported:
        _imported[module] = __import__(f"vmglass.{module}", fromlist=[function])
    return getattr(_imported[module], function)


def has_descriptors() -> bool:
    """Cheap enough to ask for every value and frame of a program that has none."""
    return state.loaded(
        "has descriptors", lambda: bool(late("session.loaded", "may_have_runtime")())
    )


class Prefix(gdb.Command):
    """Look at a language runtime's zones, registers, choice points and frames.
    Start with `vm info`. Listings take -json, and -all to leave nothing out."""

    def __init__(self) -> None:
        self.__doc__ = str(Prefix.__doc__).replace("\n    ", "\n")
        super().__init__("vm", gdb.COMMAND_STACK, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument:
            gdb.execute("help vm")
            return
        word = argument.split()[0]
        matches = [name for name in COMMANDS if name.startswith(word)]
        hint = f"It may be: {', '.join(matches)}." if matches else 'Try "help vm".'
        raise gdb.GdbError(f'{"Ambiguous" if matches else "Undefined"} vm command "{word}". {hint}')


class Command(gdb.Command):
    def __init__(self, name: str) -> None:
        self.name = name
        self.module, self.options, self.completes, self.__doc__ = COMMANDS[name]
        super().__init__(f"vm {name}", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        is_paging = self.name == "list" and argument in ("+", "-")
        if self.name not in ("up", "down", "step", "next") and not is_paging:
            self.dont_repeat()
        outer, state.in_command = state.in_command, True
        try:
            with late("session.errors", "one_line_errors")():
                arguments = late("commands.options", "Arguments")(argument, self.options, from_tty)
                late(f"commands.{self.module}", self.name + "_" * (self.name in ("break", "list")))(
                    arguments
                )
        finally:
            state.in_command = outer

    def complete(self, text: str, word: str | None) -> Any:
        return late("commands.completion", "complete")(text, word, self.options, self.completes)


class Function(gdb.Function):
    def __init__(self, name: str, help_text: str) -> None:
        self.name, self.__doc__ = name, help_text
        super().__init__(f"vm_{name}")

    def invoke(self, *arguments: gdb.Value) -> Any:
        with late("session.errors", "one_line_errors")():
            return late("integration.functions", "call")(self.name, arguments)


class Printers:
    name = "vmglass"
    enabled = True

    def __call__(self, value: gdb.Value) -> Any:
        return late("integration.printers", "printer_for")(value) if has_descriptors() else None


class FrameFilter:
    name = "vmglass"
    priority = 100
    wanted = True

    # While any filter is enabled GDB prints backtraces another way, so other programs get none.
    @property
    def enabled(self) -> bool:
        return self.wanted and bool(settings.frame_filter.value) and has_descriptors()

    @enabled.setter
    def enabled(self, wanted: bool) -> None:
        self.wanted = wanted

    def filter(self, frames: Any) -> Any:
        return late("integration.frame_filter", "with_vm_frames")(frames)


class Unwinder:
    name = "vmglass"
    enabled = True

    def __call__(self, pending: Any) -> Any:
        return late("integration.unwinder", "unwind")(pending) if has_descriptors() else None


Prefix()
for _name in COMMANDS:
    Command(_name)
Function("reg", 'The word in a register of the virtual machine.\nUsage: $vm_reg("NAME")')
Function("slot", 'The word in a slot of the selected VM frame.\nUsage: $vm_slot(N | "NAME")')
Function("value", 'A word, slot or register as text.\nUsage: $vm_value(WORD | "NAME")')
Function(
    "variable",
    'A variable or a path as a value that MI and DAP can expand.\nUsage: $vm_variable("PATH")',
)
Function("label", "The name of a code address, or the address of a name.\nUsage: $vm_label(X)")
Function("procedure", "The procedure of a VM frame, as text.\nUsage: $vm_procedure([NUMBER])")
Function("depth", "The number of frames in the VM's call chain.\nUsage: $vm_depth()")
gdb.pretty_printers.append(Printers())
untyped_gdb.frame_filters["vmglass"] = FrameFilter()
untyped_gdb.frame_unwinders.append(Unwinder())
gdb.events.stop.connect(state.on_stop)
gdb.events.cont.connect(state.on_stop)
gdb.events.new_objfile.connect(state.on_file_loaded)
untyped_gdb.events.free_objfile.connect(state.on_file_dropped)
gdb.events.breakpoint_modified.connect(state.on_breakpoint_changed)
gdb.events.clear_objfiles.connect(state.on_new_program)
gdb.events.exited.connect(state.forget_facts)
try:
    for _name in ("vm", "vm-source", "vm-locals"):
        untyped_gdb.register_window_type(
            _name, lambda window, name=_name: late("integration.window", "Window")(name, window)
        )
    gdb.execute("tui new-layout vm vm-source 5 {-horizontal vm-locals 1 vm 1} 4 status 0 cmd 3")
except (AttributeError, gdb.error):
    pass  # This GDB was built without the TUI.
