"""A name for a kind of crash, so that many cores can be grouped."""

import hashlib
import json
from typing import Iterable, Optional

VM_FRAMES, NATIVE_FRAMES = 5, 3


def newest_distinct(names: Iterable[Optional[str]], count: int) -> list[str]:
    """Without repeats, so that the depth of a recursion does not matter."""
    return list(dict.fromkeys(name for name in names if name))[:count]


def signature(signal: Optional[str], native: list[str], procedures: list[Optional[str]]) -> str:
    """No address, line or value goes into it."""
    parts = [signal, newest_distinct(native, NATIVE_FRAMES), newest_distinct(procedures, VM_FRAMES)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
