"""CoNLL-U, with coreference in its last column as CorefUD writes it."""

from core.formats.conllu.reader import read

__all__ = ["read"]
