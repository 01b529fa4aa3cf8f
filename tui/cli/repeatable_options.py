"""Repeatable options that choose among a few names."""

from collections.abc import Sequence

from corefmap.core.errors import CorefmapError


def among(asked: Sequence[str] | None, known: Sequence[str], noun: str) -> list[str]:
    """Those that were asked for, in the known order; all if none was."""
    for name in asked or ():
        if name not in known:
            raise CorefmapError(f"there is no {noun} {name!r}", f"choose from {', '.join(known)}")
    return [name for name in known if not asked or name in asked]
