"""The annotation conventions that the model has learned, one for each kind of corpus."""

import numpy as np
from numpy.typing import NDArray

CONVENTIONS = ("gum", "litbank", "ontonotes", "gerdracor", "openboek")
TYPES = (
    *("person", "organization", "place", "object", "substance"),
    *("animal", "plant", "time", "event", "abstract"),
)
# Under the scheme `gum`, German and Dutch spans are drawn as those languages' corpora draw them.
GUM_IN = {"en": "gum", "de": "gerdracor", "nl": "openboek"}


def conventions_for(scheme: str, lang: str | None) -> NDArray[np.float32]:
    """The share of each of `CONVENTIONS`. A language with no corpus gets an even mixture."""
    if scheme != "gum":
        chosen = [scheme]
    else:
        chosen = [GUM_IN[lang]] if lang in GUM_IN else list(GUM_IN.values())
    return (np.isin(CONVENTIONS, chosen) / len(chosen)).astype(np.float32)
