"""vm disassemble."""

from . import look
from .options import Arguments


def disassemble(arguments: Arguments) -> None:
    look.show("disassemble", arguments, name=arguments.rest)
