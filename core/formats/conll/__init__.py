"""CoNLL-2012 and its many relatives: a word a line, with brackets in the last column."""

from corefmap.core.formats.conll.reader import read
from corefmap.core.formats.conll.writer import write

__all__ = ["read", "write"]
