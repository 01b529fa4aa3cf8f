"""How messages quote the words of a text."""

_LONGEST = 32  # code points


def quote(text: str) -> str:
    """In curly quotation marks, and cut short if it is long."""
    return f"“{text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + '…'}”"
