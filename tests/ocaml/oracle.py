"""Reads what probe.ml prints, and puts vmglass's frames in the same form."""

ENTRY = "<entry from C>"
EFFECT = "<effect handler>"
UNKNOWN = "<unknown frames>"
THREADS = ("-I", "+unix", "-I", "+threads", "unix.cmxa", "threads.cmxa")


def callstacks(printed):
    """Each Printexc.get_callstack that the program printed, as a list of rows."""
    lines = [line for line in printed.splitlines() if line.startswith("callstack\t")]
    return [line.split("\t")[1:] for line in lines]


def rows(document):
    """Printexc leaves out frames with no position: the entries from C, and caml_program."""
    assert document["problems"] == []
    assert not any(frame["guess"] for frame in document["frames"])
    return [
        "{kind}|{procedure}|{file}|{line}|{detail}".format(**frame)
        for frame in document["frames"]
        if frame["line"]
    ]


def procedures(document, key="frames"):
    return [frame["procedure"] for frame in document[key]]


def values(frame):
    return {slot["name"]: slot["value"] for slot in frame["slots"]}


def messages(document):
    return " ".join(problem["message"] for problem in document["problems"])


def printed_rows(printed, kind):
    lines = [line.split("\t") for line in printed.splitlines()]
    return [line[1:] for line in lines if line[0] == kind]
