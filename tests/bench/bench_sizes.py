"""The code that the target side adds to an empty program, as `size -A` counts it."""

import re
import tempfile
from pathlib import Path

from support import BUILD, run

DUMP = ["-uvmg_dump", "-uvmg_install_crash_handler"]
LINKS = [
    ("vmg_dump and the crash handler, with --gc-sections", [*DUMP, "-Wl,--gc-sections"]),
    ("the same without --gc-sections", DUMP),
    ("vmg_dump and target mode, as `vmglass flags` links", ["-uvmg_dump", "-uvmg_target_query"]),
]


def code_size(folder, options):
    program = Path(folder, "empty")
    command = ["gcc", "-xc", "-", "-xnone", *options, BUILD / "lib/libvmglass.a", "-o", program]
    run(*command, input="int main(void) {}")
    return int(re.search(r"^\.text\s+(\d+)", run("size", "-A", program).stdout, re.M)[1])


def main():
    with tempfile.TemporaryDirectory() as folder:
        empty = code_size(folder, [])
        for title, options in LINKS:
            print(f"{title}: {(code_size(folder, options) - empty) / 1000:.0f} KB")


if __name__ == "__main__":
    main()
