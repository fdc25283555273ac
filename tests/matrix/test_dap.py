"""An editor's view, through the Debug Adapter Protocol of GDB 18."""

import itertools
import json
import os
import subprocess
from contextlib import contextmanager

from commands import scripted
from support import SCRIPT
from support.examples import example


class Editor:
    def __init__(self, process):
        self.process = process
        self.numbers = itertools.count(1)
        self.unread = []

    def send(self, command, **arguments):
        number = next(self.numbers)
        body = json.dumps(
            {"seq": number, "type": "request", "command": command, "arguments": arguments}
        )
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.process.stdin.flush()
        return number

    def wait_for(self, **wanted):
        while not (found := [m for m in self.unread if wanted.items() <= m.items()]):
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            self.unread.append(json.loads(self.process.stdout.read(length)))
        assert found[0].get("success", True), found[0]
        return found[0].get("body")

    def ask(self, command, **arguments):
        return self.wait_for(request_seq=self.send(command, **arguments))

    def members(self, parent):
        listed = self.ask("variables", variablesReference=parent["variablesReference"])
        return {variable["name"]: variable for variable in listed["variables"]}

    def variables(self, frame):
        scopes = self.ask("scopes", frameId=self.frames[frame]["id"])["scopes"]
        groups = [self.members(s) for s in scopes if s["name"] in ("Arguments", "Locals")]
        return {name: variable for group in groups for name, variable in group.items()}


@contextmanager
def at_checkpoint(program, *commands):
    command = ["timeout", "120", os.environ["VMGLASS_NEW_GDB"], "-nx", "-ix", SCRIPT, "-i", "dap"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process)
        editor.ask("initialize", adapterID="gdb")
        editor.send("launch", program=str(program))
        editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "checkpoint"}])
        editor.ask("configurationDone")
        thread = editor.wait_for(event="stopped")["threadId"]
        for typed in commands:
            editor.ask("evaluate", expression=typed, context="repl")
        frames = editor.ask("stackTrace", threadId=thread)["stackFrames"]
        editor.frames = {frame["name"]: frame for frame in frames}
        try:
            yield editor
        finally:
            editor.ask("disconnect", terminateDebuggee=True)


def texts(variables):
    return {name: variable["value"] for name, variable in variables.items()}


def test_vm_frames_and_their_variables():
    with at_checkpoint(example("tiered")) as editor:
        assert {"checkpoint", "[vm] Shape.hélper", "[vm] leaf", "main"} <= editor.frames.keys()
        outer = texts(editor.variables("[vm] Shape.outer"))
        assert editor.frames["[vm] Shape.outer"]["line"] == 11
        assert (outer["count"], outer["total"], outer["unused"]) == ("30", "4294967301", "<dead>")
        assert texts(editor.variables("[vm] Shape.middle")) == {"step": "31", "big": "8589934599"}


def test_values_expand():
    with at_checkpoint(scripted.program(), f"vm decoder {scripted.decoder()}") as editor:
        item = editor.variables("[vm] read")["item"]
        assert item["value"] == "table of 4"
        inner = editor.members(editor.members(item)["self"])
        assert texts(inner)['["two words"]'] == "4" and not inner["depth"]["variablesReference"]
        assert not editor.variables("[vm] start")["item"]["variablesReference"]

        def watched(expression):
            return editor.members(editor.ask("evaluate", expression=expression, context="watch"))

        assert texts(watched("held_by_c")) == texts(inner)
        assert texts(editor.members(watched('$vm_variable("numbers")')["..."]))["[501]"] == "5010"
        first, second = watched('$vm_variable("twins")').values()
        assert "[0]" in editor.members(first) and "same" in editor.members(second)
