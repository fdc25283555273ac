"""A saved census, and what grew from one to another."""

import json
import os
from typing import Any

from .. import Error
from ..wire.text import printable

Document = dict[str, Any]
ROWS_SHOWN = 25


def is_census(found: Any) -> bool:
    return (
        isinstance(found, dict)
        and "count_change" not in found
        and isinstance(found.get("complete"), bool)
        and isinstance(found.get("types"), list)
        and all(
            isinstance(row, dict)
            and isinstance(row.get("type"), str)
            and all(isinstance(row.get(key), int) for key in ("count", "bytes"))
            for row in found["types"]
        )
    )


def load(path: str) -> Document:
    """From `vm heap -save`, or the first in a `vmglass dump --heap --json`."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            found = json.load(file)
    except OSError as error:
        raise Error(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not JSON: {error}.") from error
    runtimes = found.get("runtimes") if isinstance(found, dict) else None
    dumped = runtimes if isinstance(runtimes, list) else []
    for census in (found, *(each.get("heap") for each in dumped if isinstance(each, dict))):
        if is_census(census):
            return dict(census)
    raise Error(f"{path} holds no census. `vm heap -save` and `vmglass dump --heap --json` do.")


def growth(before: Document, after: Document) -> Document:
    """The types that changed, those that grew most first."""
    if before.get("runtime") != after.get("runtime"):
        runtimes = f"{before.get('runtime')} and {after.get('runtime')}"
        raise Error(printable(f"The censuses are of different runtimes: {runtimes}."))
    old, new = ({row["type"]: row for row in each["types"]} for each in (before, after))
    rows = []
    for name in old.keys() | new.keys():
        row: Document = {"type": name}
        for key in ("count", "bytes"):
            row[key] = new.get(name, {}).get(key, 0)
            row[f"{key}_change"] = row[key] - old.get(name, {}).get(key, 0)
        if row["count_change"] or row["bytes_change"]:
            rows.append(row)
    rows.sort(key=lambda row: (-row["bytes_change"], row["type"]))
    doubtful = [
        name
        for name, each in (("earlier", before), ("later", after))
        if not each["complete"] or each.get("omitted")
    ]
    notes = [f"the {name} census is incomplete, so a change may not be real" for name in doubtful]
    return {
        "schema": 1,
        "types": rows,
        "count_change": sum(row["count_change"] for row in rows),
        "bytes_change": sum(row["bytes_change"] for row in rows),
        "complete": not doubtful,
        "omitted": 0,
        "omitted_is_exact": True,
        "notes": notes,
        "problems": [],
    }


def as_text(changes: Document, most: int, for_all: str) -> str:
    """With 0 for `most`, every row."""
    rows = changes["types"]
    shown = rows[: most or len(rows)]
    lines = ["     Count         Bytes   Count now     Bytes now  Type"] if rows else []
    lines += [
        f"{row['count_change']:+10} {row['bytes_change']:+13} "
        f"{row['count']:11} {row['bytes']:13}  {row['type']}"
        for row in shown
    ]
    if len(rows) > len(shown):
        lines.append(f"    ... {len(rows) - len(shown)} more left out ({for_all} lists them)")
    lines.append(f"In all: {changes['count_change']:+} objects, {changes['bytes_change']:+} bytes.")
    lines += [f"Note: {note}." for note in changes["notes"]]
    return "".join(printable(line) + "\n" for line in lines)
