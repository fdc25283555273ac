"""The frame filter's short cuts change nothing that is shown, and `bt 5` costs five frames."""

import re

from support.debugger import Gdb
from support.examples import compiled, sources, stopped, workspace

COUNTING = (
    "python from vmglass.session import queries; asked = []; real = queries.document; "
    "queries.document = lambda *a, **k: asked.append(real(*a, **k)) or asked[-1]"
)
FETCHED = "python print(sum(len(each.get('frames', [])) for each in asked)); asked.clear()"
RECURSION = """
import os
def plain(n):
    kept = -n
    return plain(n - 1) if n else through_c(3)
def through_c(n):
    return list(map(through_c, [n - 1])) if n else os.abort()
plain(300)
"""
INLINED = """
#include <signal.h>
#include <stdlib.h>
static void down(int n);
static inline __attribute__((always_inline)) void inner(int i) { down(i - 1); __asm__(""); }
static inline __attribute__((always_inline)) void outer(int o) { inner(o); __asm__(""); }
static void on_signal(int number) { down(number - 15); __asm__(""); }
static __attribute__((noinline)) void down(int n) {
    if (n == 0) raise(SIGUSR1);
    if (n == -8) abort();
    outer(n);
}
__attribute__((constructor)) static void start(void) { signal(SIGUSR1, on_signal); down(4); }
"""


def test_frames_are_fetched_as_they_are_needed(tmp_path):
    (tmp_path / "deep.py").write_text(RECURSION)
    options = ("-iex", "set auto-load off", "-iex", "set debug-file-directory /nonexistent")
    with Gdb(*options, "--args", "/usr/bin/python3.11", "-S", tmp_path / "deep.py") as gdb:
        gdb("run", COUNTING, "set width 0")
        assert gdb("bt 5").count(" in ") == 5 and int(gdb(FETCHED)) <= 6
        calls = re.findall(r"\[vm\] (\w+) \(n=(\d+)\)", gdb("bt"))
        assert int(gdb(FETCHED)) == 306
        expected = [("through_c", n) for n in range(4)] + [("plain", n) for n in range(301)]
        assert [(name, int(n)) for name, n in calls] == expected
        kept = re.findall(r"kept = (-?\d+)", gdb("bt -full"))
        assert list(map(int, kept)) == list(range(0, -301, -1))


def test_c_frames_are_as_without_the_filter():
    def rows(printed):
        kept = re.findall(
            r"^#(\d+) +(?:0x\w+ in )?(\w+|<.*>).*?(\w+=-?\d+\))?( at .*)?$", printed, re.M
        )
        return [row for row in kept if row[1] in ("inner", "outer", "down", "on_signal")]

    source = workspace() / "inlined.c"
    source.write_text(INLINED)
    program = compiled(*sources("tutorial"), source, "-O0", "-Wno-infinite-recursion")
    with stopped(program, "", "set width 0", "handle SIGUSR1 nostop", at="abort") as gdb:
        filtered, plain = gdb("bt"), gdb("bt -no-filters")
        assert "vmglass" in gdb("info frame-filter") and "Yes" in gdb("info frame-filter")
    assert rows(filtered) == rows(plain) and len(rows(plain)) > 20
    assert ("i=-5)", "o=-5)") == tuple(row[2] for row in rows(plain) if "=-5" in row[2])[:2]
