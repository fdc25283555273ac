"""Stacks in which links, C calls and the datastack do not simply agree."""

import sys

from oracle import stop


def catcher():
    try:
        yield
    except KeyError:
        stop()
        yield


def relay(inner):
    yield from inner


def thrown():
    generator = relay(relay(catcher()))
    next(generator)
    generator.throw(KeyError())


class Mortal:
    def __del__(self):
        stop()


def cleared(victim):
    return None


def finalised():
    try:
        yield
    finally:
        stop()


def traced():
    return None


def tracer(frame, event, argument):
    stop()


def handling():
    try:
        raise ValueError("bad", 2)
    except ValueError:
        stop()


thrown()
cleared(Mortal())
next(finalised())
sys.settrace(tracer)
traced()
sys.settrace(None)
handling()
