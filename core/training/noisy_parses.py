"""Parses of a pipeline's own treebank that are as faulty as its parses of new text.

The English pipeline has LAS 95 on its training data and 81 elsewhere, so a model that learnt from
the former would trust trees too much.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from spacy.language import Language

from corefmap.core.language.pipeline import parser

BLURS = (0.8, 0.6, 0.85, 0.75)  # in deviations of the weights; 0.85 gives LAS 83


@lru_cache(len(BLURS))
def blurred(lang: str, pipeline: str | None, blur: float, seed: int) -> Language:
    """A copy of the pipeline, with noise on the weights of its encoder."""
    nlp = parser.load.__wrapped__(lang, pipeline)
    random = np.random.default_rng(seed)
    if nlp.has_pipe("tok2vec"):
        encoder: Any = nlp.get_pipe("tok2vec")
        for node in encoder.model.walk():
            for key in sorted({"W", "E"} & {*node.param_names}):
                weights = node.get_param(key)
                noise = random.normal(0, blur * weights.std(), weights.shape)
                node.set_param(key, (weights + noise).astype(np.float32))
    return nlp
