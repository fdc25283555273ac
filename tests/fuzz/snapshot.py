"""Inside GDB: saves every byte and answer that the queries get from a stopped program."""

import os
import struct

from vmglass import Error, library, queries
from vmglass.inferior import Inferior
from vmglass.protocol import Answer, Flag

# In the order of replay.c.
QUERIES = (
    "info engines zones regs bt choices stack frame locals variable assign print object".split()
)
QUERIES += "types label complete unwind where check trace recorder allocs profile".split()


class Recording(Inferior):
    pages = {}
    facts = {}

    def read(self, address, size):
        data = super().read(address, size)
        for offset in range(0, size if data is not None and size % 4096 == 0 else 0, 4096):
            self.pages[address + offset] = bytes(data[offset : offset + 4096])
        return data

    def answer(self, question):
        self.facts[question] = super().answer(question)
        return self.facts[question]


def save(path):
    for query in QUERIES:
        for flags in (Flag.FULL | Flag.ALL | Flag.MIXED, Flag.FULL | Flag.JSON | Flag.EVERY_ENGINE):
            with Recording(may_switch=True) as target:
                request = queries.request(query, flags, thread=target.threads.current)
                try:
                    library.run(request, target, len)
                except Error:
                    pass
    with open(path, "wb") as file:
        file.write(struct.pack("QQ", len(Recording.pages), len(Recording.facts)))
        for address in sorted(Recording.pages):
            file.write(struct.pack("Q", address) + Recording.pages[address])
        for question, answer in Recording.facts.items():
            file.write(
                question.pack() + (answer or Answer()).pack() + struct.pack("Q", answer is not None)
            )


save(os.environ["SNAPSHOT"])
