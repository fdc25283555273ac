"""A generator that C has resumed calls a function and another generator through C."""

import posix


def leaf():
    yield from (1, 2)


def callee(_):
    return 1


def inner():
    for calls in (map(callee, "x"), leaf()):
        posix.getppid()
        next(calls)
    posix.getpgrp()
    yield


def middle():
    return sum(map(bool, inner()))


def outer():
    yield middle()


list(outer())
