"""Selecting the current thread's own engine by number changes nothing."""

from support.examples import stopped, twostack


def test_finish_and_a_watchs_scope():
    with stopped(twostack(), "deep 4") as gdb:
        assert "proceed deep/2" in gdb("vm engine 0", "vm finish")
        gdb("vm engine 0", "vm frame 3", "vm watch v0")
        assert "the frame of v0 has ended" in gdb("continue", "continue")


def test_redo():
    with stopped(twostack(), "first 5") as gdb:
        assert "Choice point 3 was cut away." in gdb("vm engine 0", "vm redo 3")


def test_another_engine_is_still_refused():
    with stopped(twostack(), "-c 1 deep 2") as gdb:
        assert "Only the current thread's" in gdb("vm engine 1", "vm finish")
