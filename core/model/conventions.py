"""The annotation conventions that the model has learned, one for each kind of corpus."""

import numpy as np
from numpy.typing import NDArray

CONVENTIONS = ("gum", "litbank", "ontonotes", "gerdracor", "openboek")
TYPES = (
    *("person", "organization", "place", "object", "substance"),
    *("animal", "plant", "time", "event", "abstract"),
)
# What projects call them, or a part of them.
_OTHER_NAMES = {
    "person": "per people human character persoon personne",
    "organization": "org organisation institution company organisatie",
    "place": "loc location gpe fac facility ort plaats lieu",
    "object": "thing artifact artefact product veh vehicle",
    "time": "date",
}
# Under the scheme `gum`, German and Dutch spans are drawn as those languages' corpora draw them.
GUM_IN = {"en": "gum", "de": "gerdracor", "nl": "openboek"}


def model_type(name: str) -> str | None:
    """The one of `TYPES` that a project's type stands for, if its name shows that."""
    names = {name.casefold(), name.casefold().removesuffix("s")}
    meant = (each for each in TYPES if names & {each, *_OTHER_NAMES.get(each, "").split()})
    return next(meant, None)


def conventions_for(scheme: str, lang: str | None) -> NDArray[np.float32]:
    """The share of each of `CONVENTIONS`. A language with no corpus gets an even mixture."""
    if scheme != "gum":
        chosen = [scheme]
    else:
        chosen = [GUM_IN[lang]] if lang in GUM_IN else list(GUM_IN.values())
    return (np.isin(CONVENTIONS, chosen) / len(chosen)).astype(np.float32)
