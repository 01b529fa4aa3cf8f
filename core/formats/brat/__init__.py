"""brat standoff: an `.ann` file whose offsets point into the `.txt` file beside it."""

from corefmap.core.formats.brat.reader import read
from corefmap.core.formats.brat.writer import write

__all__ = ["read", "write"]
