"""CoNLL-U, with coreference in its last column as CorefUD writes it."""

from corefmap.core.formats.conllu.reader import read, zero_dependencies
from corefmap.core.formats.conllu.writer import write

__all__ = ["read", "write", "zero_dependencies"]
