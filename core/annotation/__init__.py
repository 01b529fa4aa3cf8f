"""The link model: judgements are stored, and chains, deductions and conflicts follow from them."""

from corefmap.core.annotation.annotation import Annotation

__all__ = ["Annotation"]
