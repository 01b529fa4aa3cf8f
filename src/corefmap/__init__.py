"""Read, resolve, score and write coreference.

The names below are the public interface. Every command imports this module, so each name is
loaded at its first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corefmap.api.documents import Document, Entity, Mention
    from corefmap.api.files import read, write
    from corefmap.api.resolving import resolve
    from corefmap.api.scoring import score
    from corefmap.api.tables import table
    from corefmap.core.errors import CorefmapError

    __version__: str

__all__ = [
    "CorefmapError",
    "Document",
    "Entity",
    "Mention",
    "read",
    "resolve",
    "score",
    "table",
    "write",
]
_MODULES = {
    "CorefmapError": "core.errors",
    **dict.fromkeys(("Document", "Entity", "Mention"), "api.documents"),
    **dict.fromkeys(("read", "write"), "api.files"),
    "resolve": "api.resolving",
    "score": "api.scoring",
    "table": "api.tables",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
