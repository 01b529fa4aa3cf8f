"""Which neural model some settings ask for, with a team's layer on it or without."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from corefmap.core.errors import CorefmapError
from corefmap.core.model.catalogue import LARGE, SMALL, model_folder, versions
from corefmap.core.model.folder import read_info
from corefmap.core.model.layer import LAYER_FORMAT, LayerPart, LearnedLayer
from corefmap.core.resolvers import weights
from corefmap.core.resolvers.interface import DEFAULT_RESOLVER, ResolverSettings


class ChosenModel(NamedTuple):
    """A model's folder, or None if the model does not know the language."""

    folder: Path | None
    layer: LearnedLayer | None = None

    @property
    def label(self) -> str:
        if self.folder is None:
            return ""
        return read_info(self.folder).label + " with a team's layer" * bool(self.layer)


def fingerprint(settings: ResolverSettings) -> str:
    """It differs whenever the results under some settings might."""
    from importlib.metadata import version

    files = [each for each in astuple(settings) if isinstance(each, Path)]
    changes = [file.stat().st_mtime_ns for file in files]
    own = [settings.model] if settings.model and settings.model not in (SMALL, LARGE) else []
    models = [*versions(), *(read_info(Path(each)).label for each in own)]
    return repr((version("corefmap"), models, changes))


def team_weights(layer: LearnedLayer, folder: Path, lang: str) -> weights.ResolverWeights:
    """A layer as it is saved, with the name of the model that it belongs to."""
    info = read_info(folder)
    name = info.name if folder == model_folder(info.name, lang) else str(folder.resolve())
    names = {"model": [name, info.version, lang], "layer": [str(LAYER_FORMAT), *layer.parts]}
    arrays = {"trust": np.array([part.trust for part in layer.parts.values()], np.float32)}
    for number, part in enumerate(layer.parts.values()):
        tables: dict[str, Mapping[Any, Any]] = {"weights": part.weights, "wordings": part.wordings}
        for kind, table in tables.items():
            names[f"{kind} {number}"] = list(map(str, table))
            arrays[f"{kind} {number}"] = np.array(list(table.values()), np.float32)
    return weights.ResolverWeights(DEFAULT_RESOLVER, arrays, names)


def _saved_layer(file: weights.ResolverWeights) -> LearnedLayer:
    def table(name: str) -> Iterator[tuple[str, Any]]:
        return zip(file.names[name], file.arrays[name], strict=True)

    return LearnedLayer(
        {
            name: LayerPart(
                dict(table(f"weights {number}")),
                {int(key): float(odds) for key, odds in table(f"wordings {number}")},
                file.arrays["trust"].item(number),
            )
            for number, name in enumerate(file.names["layer"][1:])
        }
    )


def chosen_model(settings: ResolverSettings) -> ChosenModel:
    """For the language of the settings."""
    if settings.weights is None or settings.name != DEFAULT_RESOLVER:
        return ChosenModel(model_folder(settings.model, settings.lang))
    file = weights.chosen(settings)
    name, trained_on, lang = file.names["model"]
    folder = model_folder(name, settings.lang)
    # The large model is two, so the layer fits a language only if both have the same folder.
    if folder != model_folder(name, lang) or not folder or read_info(folder).version != trained_on:
        cause = f"this was trained on the model {name} {trained_on}, for the language {lang}"
        raise CorefmapError(cause, weights.RETRAIN, settings.weights)
    return ChosenModel(folder, _saved_layer(file))
