"""What the tests and benchmarks share: where things are, and how programs are built and run."""

import os
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("VMGLASS_BUILD", "build")
LAUNCHER = BUILD / "bin" / "vmglass"
SCRIPT = BUILD / "share" / "vmglass" / "vmglass-gdb.py"


def run(*command, check=True, timeout=300, env=None, **options):
    """Runs a command, with `env` added to the environment, and captures its text."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        timeout=timeout,
        env={**os.environ, **(env or {})},
        **options,
    )
    if check:
        assert result.returncode == 0, f"{shlex.join(words)}\n{result.stdout}{result.stderr}"
    return result


def flags(runtime, *options):
    """The words that `vmglass flags RUNTIME` prints."""
    return run(LAUNCHER, "flags", runtime, *options).stdout.split()
