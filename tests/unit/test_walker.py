"""Runs the walker's C tests, and checks its doubles against Python's."""

import random
import struct
from pathlib import Path

from support import run
from support.examples import sanitized_walker

WALKER_TEST = Path(__file__).parent / "programs" / "walker_test.c"


def test_the_walker_on_mock_memory():
    assert run(sanitized_walker(WALKER_TEST)).stdout == ""


def test_doubles_are_the_shortest_that_read_back():
    generator = random.Random(5)
    numbers = [0.0, -0.0, 0.1, 1e22, 1e23, 5e-324, 1.7976931348623157e308, 1e16, 1e-5, float("inf")]
    numbers += [2.0**n for n in range(-1074, 1024, 7)]
    numbers += [round(generator.uniform(-1e4, 1e4), 3) for _ in range(300)]
    numbers += [struct.unpack("d", generator.randbytes(8))[0] for _ in range(700)]
    bits = "".join(struct.pack(">d", number).hex() + "\n" for number in numbers)
    printed = run(sanitized_walker(WALKER_TEST), "doubles", input=bits).stdout
    assert printed.split() == [repr(number) for number in numbers]
