"""Target text, made safe to show. The C listings apply the same rules."""

import re

_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def _escape(match: "re.Match[str]") -> str:
    code = ord(match[0])
    if match[0] in "\n\t":
        return "\\n" if match[0] == "\n" else "\\t"
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}"


def printable(text: str) -> str:
    return _UNSAFE.sub(_escape, text)


def encodable(text: str, charset: str) -> str:
    """With escapes for what `charset` lacks."""
    if text.isascii():
        return text
    try:
        return text.encode(charset, "backslashreplace").decode(charset)
    except LookupError:
        return encodable(text, "ascii")
