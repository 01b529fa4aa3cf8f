"""Importing spaCy, which imports PyTorch wherever that is installed: a second, and 130 MB."""

import sys
from typing import Any

_hides_pytorch = False


def leave_out_pytorch() -> None:
    """For a process of our own that will load no pipeline but the bundled ones."""
    global _hides_pytorch
    _hides_pytorch = True


def import_spacy() -> None:
    modules: dict[str, Any] = sys.modules
    hidden = _hides_pytorch and modules.setdefault("torch", None) is None  # None stops an import
    try:
        import spacy  # noqa: F401
    finally:
        if hidden:
            del modules["torch"]
