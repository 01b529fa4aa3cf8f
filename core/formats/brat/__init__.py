"""brat standoff: an `.ann` file whose offsets point into the `.txt` file beside it."""

from core.formats.brat.reader import read
from core.formats.brat.writer import write

__all__ = ["read", "write"]
