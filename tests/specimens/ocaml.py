from support import flags, run

from . import Specimen

PROGRAM = """
let rec f n l = try if n = 0 then exit 0 else f (n - 1) ((n, 1.5, "s") :: l) + List.length l
  with Not_found -> 0
let _ = f 3 []
"""


def specimens(folder):
    (folder / "program.ml").write_text(PROGRAM)
    run("ocamlopt", "-g", "program.ml", *flags("ocaml"), "-o", "ocaml", cwd=folder)
    yield Specimen(folder / "ocaml", ["break caml_sys_exit", "run"])
