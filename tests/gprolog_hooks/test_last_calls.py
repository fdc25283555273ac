"""A slot's watch does not pass to the frame that a last call builds in the same place."""

from support import flags, run
from support.debugger import Gdb

PROGRAM = """
:- initialization(loop(3)).
loop(N) :- positive(N), mark(N), M is N - 1, loop(M).
positive(N) :- N > 0.
mark(_).
"""


def test_a_watch_ends_at_a_last_call_of_the_same_predicate(tmp_path):
    (tmp_path / "loop.pl").write_text(PROGRAM)
    run("gplc", "--no-top-level", "loop.pl", *flags("gprolog"), cwd=tmp_path)
    with Gdb(tmp_path / "loop") as gdb:
        gdb("vm break mark/1", "run", "delete", "vm up", "vm watch Y0")
        printed = gdb("continue")
    assert "the frame of Y0 has ended" in printed and "New value" not in printed
