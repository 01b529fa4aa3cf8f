"""CoNLL-2012 and its many relatives: a word a line, with brackets in the last column."""

from core.formats.conll.reader import read
from core.formats.conll.writer import write

__all__ = ["read", "write"]
