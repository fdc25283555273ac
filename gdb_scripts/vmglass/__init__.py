"""vmglass: a language runtime's stacks, registers and labels, by name, in GDB."""


class Error(Exception):
    """A failure that the user is told about in one line."""


class Refusal(Error):
    """The walker ran, and has no answer to give."""
