"""What is too long to show is cut, and says so."""

from support import flags, run
from support.debugger import Gdb

PROGRAM = """
# {line} "p.ml"
let[@inline never] {name} n = ignore (Sys.opaque_identity (exit n)); n
let () = ignore ({name} 0); print_newline ()
"""


def stopped_in(name, folder, line=1):
    (folder / "p.ml").write_text(PROGRAM.format(name=name, line=line))
    run("ocamlopt", "-g", "p.ml", *flags("ocaml"), "-o", "p", cwd=folder)
    with Gdb(folder / "p") as gdb:
        gdb("break caml_sys_exit", "run")
        document = gdb.json("vm bt")
        assert document["problems"] == []
        (label,) = gdb.json(f"vm label {document['frames'][1]['pc']}")["labels"]
    return document["frames"][1], label["name"].partition("+")[0]


def test_a_name_of_255_bytes_is_whole_and_a_longer_one_is_cut(tmp_path):
    for length, shown in ((253, "f" * 253), (254, "f" * 250 + "...")):
        frame, label = stopped_in("f" * length, tmp_path)
        assert (frame["procedure"], label) == (f"P.{shown}", "P." + "f" * 245 + "...")


def test_a_line_that_the_frame_table_cannot_hold(tmp_path):
    assert stopped_in("f", tmp_path, line=1048574)[0]["line"] == 1048574
    frame, _ = stopped_in("f", tmp_path, line=1048575)
    assert (frame["line"], frame["detail"]) == (None, "line 1048575 or later")
