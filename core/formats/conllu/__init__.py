"""CoNLL-U, with coreference in its last column as CorefUD writes it."""

from core.formats.conllu.reader import read, zero_dependencies
from core.formats.conllu.writer import write

__all__ = ["read", "write", "zero_dependencies"]
