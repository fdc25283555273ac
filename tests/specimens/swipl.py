from swipl.session import SWIPL, arguments, environment

from . import Specimen


def specimens(folder):
    setup = ["set breakpoint pending on", "handle SIGUSR2 nostop noprint", "break here"]
    setup += [f"set environment {n} {value}" for n, value in environment(SWIPL, folder).items()]
    run = f"run {' '.join(arguments('specimen.pl', 'main'))} </dev/null"
    yield Specimen(SWIPL, [*setup, run])
