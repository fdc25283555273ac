"""An editor's view, through the Debug Adapter Protocol of GDB 18."""

import itertools
import json
import os
import subprocess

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


def test_vm_frames_and_their_variables():
    command = ["timeout", "120", os.environ["VMGLASS_NEW_GDB"], "-nx", "-ix", SCRIPT, "-i", "dap"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process)
        editor.ask("initialize", adapterID="gdb")
        editor.send("launch", program=str(example("tiered")))
        editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "checkpoint"}])
        editor.ask("configurationDone")
        thread = editor.wait_for(event="stopped")["threadId"]
        frames = {f["name"]: f for f in editor.ask("stackTrace", threadId=thread)["stackFrames"]}
        assert {"checkpoint", "[vm] Shape.hélper", "[vm] leaf", "main"} <= frames.keys()

        def variables(name):
            scopes = editor.ask("scopes", frameId=frames[name]["id"])["scopes"]
            references = [
                s["variablesReference"] for s in scopes if s["name"] in ("Arguments", "Locals")
            ]
            listed = [
                editor.ask("variables", variablesReference=r)["variables"] for r in references
            ]
            return {variable["name"]: variable["value"] for group in listed for variable in group}

        outer = variables("[vm] Shape.outer")
        assert frames["[vm] Shape.outer"]["line"] == 11
        assert (outer["count"], outer["total"], outer["unused"]) == ("30", "4294967301", "<dead>")
        assert variables("[vm] Shape.middle") == {"step": "31", "big": "8589934599"}
        editor.ask("disconnect", terminateDebuggee=True)
