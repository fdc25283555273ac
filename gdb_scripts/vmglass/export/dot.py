"""Graphviz's language."""

from ..wire.text import printable


def quoted(*lines: str) -> str:
    """A label in which nothing is an escape or an entity."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'


def digraph(statements: list[str]) -> str:
    defaults = ['graph [fontname="Helvetica"]', 'node [shape=box, fontname="Helvetica"]']
    defaults.append('edge [fontname="Helvetica", fontsize=10]')
    return "digraph vmglass {\n" + "".join(f"  {line}\n" for line in defaults + statements) + "}\n"
