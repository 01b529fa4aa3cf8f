"""WebAnno TSV 3, as WebAnno and INCEpTION export it."""

from core.formats.webanno.reader import read
from core.formats.webanno.writer import write

__all__ = ["read", "write"]
