"""CoNLL-2012 and its many relatives: a word a line, with brackets in the last column."""

from core.formats.conll.reader import read

__all__ = ["read"]
