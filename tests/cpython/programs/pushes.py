"""Calls to step through one machine instruction at a time. Each round starts at a SIGTRAP."""

from signal import SIGTRAP, raise_signal


def callee(argument):
    return lambda: argument


def maker(argument):
    yield argument


def decoy(argument):
    return list(maker(argument))


def direct(signal):
    signal and raise_signal(signal)
    callee(77)


def from_c(signal):
    calls = map(callee, (77,))
    # Leave a stale _PyCFrame where the next one will be.
    next(map(decoy, (5,)))
    signal and raise_signal(signal)
    next(calls)


def generating(signal):
    signal and raise_signal(signal)
    for _ in maker(77):
        pass


def in_generator(signal):
    signal and raise_signal(signal)
    callee(77)
    yield


def large(argument):
    return argument


def across_chunks(signal):
    signal and raise_signal(signal)
    large(77)


large.__code__ = large.__code__.replace(co_stacksize=3000)
for caller in (direct, from_c, generating, in_generator, across_chunks):
    [*(caller(SIGTRAP) or ())]
    raise_signal(SIGTRAP)
    for _ in range(100):
        [*(caller(0) or ())]
    [*(caller(SIGTRAP) or ())]
    raise_signal(SIGTRAP)
