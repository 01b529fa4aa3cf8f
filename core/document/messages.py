"""How messages quote the words of a text, and count things."""

_LONGEST = 32  # code points


def quote(text: str) -> str:
    """In curly quotation marks, and cut short if it is long."""
    return f"“{text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + '…'}”"


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ty") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def on_one_line(text: str) -> str:
    """Each run of white space becomes one blank, also at the edges."""
    return " ".join(f".{text}.".split())[1:-1]


def chance(confidence: float) -> str:
    """In whole per cent. A model is never certain, so it is at most 99%."""
    return f"{min(confidence, 0.99):.0%}"
