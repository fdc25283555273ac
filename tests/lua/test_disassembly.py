"""`vm disassemble` against `luac -l`."""

import re

from lua.harness import IS_5_5, LUA, LUAC, PROGRAMS, at_clock
from support import ROOT, run

OPCODES = re.findall(r"X\((\w+), ", (ROOT / "c_helpers/runtimes/lua/opcodes.h").read_text())
RARE = """
local a, b, t = ...
a = {a + 1.5, a - 1.5, a * 2.5, a % 2.5, a ^ 2.5, a / 2.5, a // 2.5, a & 1, a | 1, a ~ 1, a >> 1}
a = {1 << a, a + b, a - b, a * b, a / b, a << b, not a, a == 1, a == "x", a < 1, a > 1, a >= 1, 2.0}
a = b or t & b
for i = 1, 2 do a = false end
_ENV, a = a, _ENV
if a then return a(function() a = b end) end
b = b == a or b <= t or a > 2 or a <= 3 or -a
"""


def listed_by_luac(path):
    """The instructions of the main chunk."""
    main = run(LUAC, "-l", "-p", path).stdout.split("\n\n")[0]
    rows = re.findall(r"^\t(\d+)\t\[(\d+)\]\t(\w+) *\t([^\t\n]*)(.*)", main, re.M)
    return [(int(offset), int(line), *rest) for offset, line, *rest in rows]


def test_every_opcode_is_listed_as_luac_does(tmp_path):
    scripts = [path for path in PROGRAMS.glob("*.lua") if IS_5_5 or path.stem != "since_5_5"]
    texts = [path.read_text() for path in sorted(scripts)]
    # Far lines need marks in the table of lines, and many constants a wider instruction.
    texts += [RARE, "local a\n" + "\n" * 300 + "a = f(a)\n" * 200]
    texts += ["global z = 1"] * IS_5_5
    texts += ["local t = {%s}" % ",".join(f"{n}.5" for n in range(2**17 + 2))]
    paths = [tmp_path / f"{index}.lua" for index in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_text(text)
    loading = "".join(f'chunk{path.stem} = loadfile("{path}") ' for path in paths)
    met = set()
    with at_clock(LUA, f"-e '{loading} os.clock()'") as gdb:
        for path in paths:
            ours = gdb.json(f"vm disassemble chunk{path.stem}")["instructions"]
            for each, (*listed, comment) in zip(ours, listed_by_luac(path), strict=True):
                assert [each[key] for key in ("offset", "line", "mnemonic", "operands")] == listed
                if (each["comment"] or "").startswith("to ") or listed[2].startswith("GETTABUP"):
                    assert comment == f"\t; {each['comment']}"
                met.add(each["mnemonic"])
    # A main chunk has none of these.
    unmet = {"RETURN0", "RETURN1", "GETVARG"}
    assert set(OPCODES) - met == unmet | (set() if IS_5_5 else {"ERRNNIL"})


def test_a_frame_has_its_current_instruction_and_its_temporaries():
    script = """local n = 0 local function f(a) n = a if a then return print(a, 1.5, os.clock()) end
        if n then return n end end f("x")""".replace(
        "\n", " "
    )
    with at_clock(LUA, f"-e '{script}'") as gdb:
        gdb("vm up")
        document = gdb.json("vm disassemble")
    mnemonics = [each["mnemonic"] for each in document["instructions"]]
    (current,) = [each for each in document["instructions"] if each["current"]]
    assert (document["procedure"], current["mnemonic"], current["operands"]) == (
        "f",
        "CALL",
        "4 1 0",
    )
    assert mnemonics[0] == "SETUPVAL" and mnemonics[-2:] == ["RETURN1", "RETURN0"]
    stack = [(slot["name"], slot["value"]) for slot in document["stack"]]
    assert stack[1:] == [("R2", '"x"'), ("R3", "1.5")]
