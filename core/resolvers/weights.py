"""The file of a learned resolver: named arrays and lists of names, with no pickle in it."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from corefmap.core.errors import CorefmapError
from corefmap.core.language.languages import MODELS
from corefmap.core.model.layer import LAYER_FORMAT
from corefmap.core.resolvers.interface import DEFAULT_RESOLVER, ResolverSettings

_VERSION = 1
_ABOUT = "about"
RETRAIN = "make one with `corefmap train resolver`"


class _About(msgspec.Struct):
    """The part of the file that is not numbers."""

    version: int
    resolver: str
    names: dict[str, list[str]]


@dataclass(frozen=True)
class ResolverWeights:
    """The weights of `pairs` or `ranker`, or a team's layer for the default resolver."""

    resolver: str
    arrays: Mapping[str, NDArray[np.float32]]
    names: Mapping[str, Sequence[str]]  # of the rows of the arrays that have the same key

    def dumps(self) -> bytes:
        about = _About(_VERSION, self.resolver, {k: list(v) for k, v in self.names.items()})
        halves = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        file = io.BytesIO()
        text = np.frombuffer(msgspec.json.encode(about), np.uint8)
        np.savez_compressed(file, allow_pickle=False, **halves, **{_ABOUT: text})
        return file.getvalue()


def bundled(resolver: str) -> Path:
    return MODELS / "resolvers" / f"{resolver}.npz"


def read(path: Path) -> ResolverWeights:
    try:
        with path.open("rb") as file:
            stored = np.lib.npyio.NpzFile(file)
            about = msgspec.json.decode(stored[_ABOUT].tobytes(), type=_About)
            arrays = {name: stored[name].astype(np.float32) for name in stored if name != _ABOUT}
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
        raise CorefmapError("this is not a resolver's model", RETRAIN, path) from error
    if about.version != _VERSION:
        raise CorefmapError("this model is for another version of corefmap", RETRAIN, path)
    layer_format = about.names.get("layer", [])[:1]
    if about.resolver == DEFAULT_RESOLVER and layer_format != [str(LAYER_FORMAT)]:
        remedy = "make it anew with `corefmap train resolver CORPUS FILE --force`"
        raise CorefmapError("this model is of a kind that corefmap no longer has", remedy, path)
    return ResolverWeights(about.resolver, arrays, about.names)


def chosen(settings: ResolverSettings) -> ResolverWeights:
    """The user's model, or else the bundled one."""
    model = read(settings.weights or bundled(settings.name))
    if model.resolver != settings.name:
        raise CorefmapError(
            f"this model is for the resolver {model.resolver!r}, not {settings.name!r}",
            f"add --resolver {model.resolver}",
            settings.weights,
        )
    return model
