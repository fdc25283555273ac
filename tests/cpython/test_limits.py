"""The limits that a healthy program can reach, at each and at one past it."""

from cpython.harness import PROGRAMS, UNLIMITED, Python


def messages(document):
    return [problem["message"] for problem in document["problems"]]


def test_each_limit_is_exact_and_is_reported(tmp_path):
    with Python(tmp_path, PROGRAMS / "limits.py") as gdb:
        gdb(*UNLIMITED)

        def ask():
            gdb("vm engine 0")
            number = gdb.json("vm print number")["value"]
            outermost = gdb.json("vm print outermost")["value"].split()[-1].rstrip(">")
            label = gdb.json("vm label level_64")
            engines = gdb.json("vm engines -all")["engines"]
            (index,) = [each["index"] for each in engines if each["context"] == outermost]
            gdb(f"vm engine {index}")
            return number, label, gdb.json("vm bt -all")

        number, label, chain = ask()
        assert (len(number), int(number[-9:])) == (4308, (2**14310 - 1) % 10**9)
        assert (len(label["labels"]), messages(label)) == (1, [])
        assert (len(chain["frames"]), messages(chain)) == (4096, [])
        gdb("continue")
        number, label, chain = ask()
        assert number == "<int of 14311 bits>"
        assert "nested over 64 deep" in messages(label)[0]
        assert messages(chain) == ["the chain of awaits is longer than the limit of 4096"]


def test_long_names_are_marked_as_cut(tmp_path):
    program = f"def {'f' * 300}({'v' * 100}): __import__('os').abort()\n{'f' * 300}(1)"
    with Python(tmp_path, "-c", program) as gdb:
        frame = gdb.json("vm bt -full")["frames"][0]
    assert frame["procedure"] == "f" * 252 + "..."
    assert frame["slots"][0]["name"] == "v" * 92 + "..."
