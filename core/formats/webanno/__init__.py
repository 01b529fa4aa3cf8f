"""WebAnno TSV 3, as WebAnno and INCEpTION export it."""

from corefmap.core.formats.webanno.reader import read
from corefmap.core.formats.webanno.writer import write

__all__ = ["read", "write"]
