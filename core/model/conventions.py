"""The annotation conventions that the model has learned, one for each kind of corpus."""

import numpy as np
from numpy.typing import NDArray

CONVENTIONS = ("gum", "litbank", "ontonotes", "gerdracor", "openboek")
TYPES = (
    *("person", "organization", "place", "object", "substance"),
    *("animal", "plant", "time", "event", "abstract"),
)
# Under the scheme `gum`, German and Dutch spans are drawn as those languages' corpora draw them.
_GUM_IN = {"en": "gum", "de": "gerdracor", "nl": "openboek"}


def conventions_for(scheme: str, lang: str) -> NDArray[np.float32]:
    """The share of each of `CONVENTIONS`. A language with no corpus gets a mixture."""
    chosen = (
        [scheme] if scheme != "gum" else [_GUM_IN[lang]] if lang in _GUM_IN else _GUM_IN.values()
    )
    shares = np.isin(CONVENTIONS, list(chosen))
    return (shares / shares.sum()).astype(np.float32)
