"""check_layers.py FOLDER...: checks who calls whom, from the symbols of the objects in each folder.

A layer calls only those below it, and no circle of files that call each other is large. The
Python package's folders are held to their order by their imports.
"""

import ast
import subprocess
import sys
from pathlib import Path
from typing import Iterator

LARGEST_CIRCLE = 5
WALKER = ["base", "target", "description", "machine"]
SIBLINGS = ["stacks", "values", "recordings"]
LISTINGS = [*WALKER, *SIBLINGS, "listings"]
MAY_CALL = {
    **{layer: WALKER[:index] for index, layer in enumerate(WALKER)},
    **{layer: WALKER for layer in SIBLINGS},
    "listings": WALKER + SIBLINGS,
    "process": LISTINGS,
    "recorders": [*LISTINGS, "process"],
    "heap": LISTINGS,
    "tasks": LISTINGS,
    "stops": LISTINGS,
    "host": [*LISTINGS, "tasks", "stops", "heap"],
    "cli": [*LISTINGS, "tasks", "stops", "heap", "host"],
    # Through the public headers, which the sources' includes are held to.
    "runtimes": [*WALKER, *SIBLINGS, "process", "recorders", "stops", "heap"],
}
MAY_IMPORT: dict[str, list[str]] = {
    "wire": [],
    "export": ["wire"],
    "cli": ["wire", "export"],
    "session": ["wire", "gdb"],
    "control": ["wire", "session", "gdb"],
    "integration": ["wire", "session", "gdb"],
    "commands": ["wire", "export", "session", "control", "integration", "gdb"],
}
SUPPLIED_BY_THE_PROGRAM = ["vmg_setup_"]
ROOT = Path(__file__).resolve().parents[1]
Graph = dict[Path, dict[Path, str]]


def call_graph(folder: Path) -> Graph:
    """For each object, those that it refers to, with one symbol as the reason."""
    definers: dict[str, list[Path]] = {}
    wanted: dict[Path, list[str]] = {}
    for path in sorted(folder.glob("*/**/*.o")):
        name = path.relative_to(folder)
        wanted[name] = []
        for line in subprocess.check_output(["nm", "-gP", path], text=True).splitlines():
            symbol, kind = line.split()[:2]
            if kind in "Uwv":
                wanted[name].append(symbol)
            elif symbol not in SUPPLIED_BY_THE_PROGRAM:
                definers.setdefault(symbol, []).append(name)
    return {
        name: {callee: symbol for symbol in symbols for callee in definers.get(symbol, [])}
        for name, symbols in wanted.items()
    }


def upward_calls(graph: Graph) -> Iterator[str]:
    for caller, callees in graph.items():
        layer = caller.parts[0]
        for callee, symbol in callees.items():
            depth = 2 if layer == "runtimes" else 1
            is_own = callee.parts[:depth] == caller.parts[:depth]
            if not is_own and callee.parts[0] not in MAY_CALL[layer]:
                yield f"{caller} uses {symbol} of {callee}, which is not below it"


def reachable(graph: Graph, start: Path) -> set[Path]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = graph[waiting.pop()].keys() - found
        found |= fresh
        waiting += fresh
    return found


def large_circles(graph: Graph) -> Iterator[str]:
    reach = {name: reachable(graph, name) for name in graph}
    circles = {tuple(sorted(b for b in reach[a] if a in reach[b])) for a in graph}
    for circle in sorted(circle for circle in circles if len(circle) > LARGEST_CIRCLE):
        yield f"{len(circle)} files call each other in a circle: {' '.join(map(str, circle))}"


def private_includes(runtimes: Path) -> Iterator[str]:
    for path in sorted(runtimes.rglob("*.[ch]")):
        for layer in MAY_CALL:
            if f'#include "{layer}/' in path.read_text():
                yield f"{path} includes a header of {layer}, which is not public"


def imported_folders(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level != 1:
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (name.split(".")[0] for name in names)


def upward_imports(package: Path) -> Iterator[str]:
    for path in sorted(package.glob("*/*.py")):
        allowed = [path.parent.name] + MAY_IMPORT[path.parent.name]
        for folder in imported_folders(path):
            if folder in (*MAY_IMPORT, "gdb") and folder not in allowed:
                yield f"{path} imports {folder}, which is not below it"


def main(folders: list[Path]) -> int:
    faults = [*private_includes(ROOT / "c_helpers/runtimes")]
    faults += upward_imports(ROOT / "gdb_scripts/vmglass")
    for folder in folders:
        graph = call_graph(folder)
        faults += [*upward_calls(graph), *large_circles(graph)] if graph else [f"{folder} is empty"]
    print(*faults, sep="\n", end="\n" * bool(faults))
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
