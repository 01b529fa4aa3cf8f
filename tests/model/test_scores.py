"""Each language's CoNLL F1, end to end, on the first document of its dev set.

Processors round the 8-bit arithmetic differently, so a score may move a little. The large model is
tested only where COREFMAP_LARGE is set, since it downloads 1.6 GB.
"""

import os
from itertools import islice

import pytest

from corefmap.core.resolvers.interface import ResolverSettings
from tests.bench.resolvers import CORPORA, WITHOUT_SINGLETONS, dev, end_to_end


def conll(data, corpus, model):
    folder, scheme = CORPORA[corpus]
    settings = ResolverSettings(lang=folder[:2], scheme=scheme, model=model)
    golds = islice(dev(data, folder), 1)
    return 100 * end_to_end(golds, settings, corpus not in WITHOUT_SINGLETONS).conll


@pytest.mark.parametrize(
    ("corpus", "pinned"),
    [("GUM", 76.7), ("LitBank", 72.3), ("GerDraCor", 57.0), ("OpenBoek", 71.0)],
)
def test_the_small_model_keeps_its_score(data, corpus, pinned):
    assert conll(data, corpus, "small") == pytest.approx(pinned, abs=2)


@pytest.mark.skipif("COREFMAP_LARGE" not in os.environ, reason="it downloads the encoders")
def test_the_large_model_installs_from_its_hub_and_keeps_its_scores(data, corefmap):
    assert corefmap("models", "get", "large").status == 0
    pinned = {"GUM": 77.9, "GerDraCor": 59.1, "OpenBoek": 71.8, "Democrat": 61.6}
    assert {corpus: conll(data, corpus, None) for corpus in pinned} == pytest.approx(pinned, abs=2)
