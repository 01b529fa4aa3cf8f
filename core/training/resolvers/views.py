"""The forms in which a corpus is trained on, and how much of each."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from corefmap.core.training.resolvers.examples import Example, detected, foreign, given, opening
from corefmap.core.training.resolvers.texts import Text

View = tuple[Example, float]
"""With the share of its rows that an epoch takes."""

_ROWS_PER_EPOCH = 14_000  # of one corpus at most, so that a large one does not drown the others
# How much of each other view of the documents is trained on, as against their own mentions.
_DETECTED, _WITHOUT_SINGLETONS, _FOREIGN = 0.35, 0.06, 0.1
_LEAST_SHARE = 0.3  # a view is made of few documents, rather than of all to be hardly used


def _share(corpus: Sequence[Text]) -> float:
    """Further parses of a document count for less than further documents would."""
    firsts = [each for each in corpus if not each.parse]
    rows = sum(len(each.snapshot.mentions) for each in firsts)
    return min(1, _ROWS_PER_EPOCH / rows) * (len(firsts) / len(corpus)) ** 0.5


def sample(corpus: Sequence[Text]) -> Sequence[Text]:
    return [each for each in corpus if not each.parse][:: max(1, int(0.7 / _share(corpus)))]


def _some(corpus: Sequence[Text], share: float) -> list[tuple[Text, float]]:
    """Texts and their shares, which come to `share` of the corpus."""
    count = ceil(len(corpus) * min(1, share / _LEAST_SHARE))
    chosen = np.random.default_rng(count).permutation(len(corpus))[:count]
    return [(corpus[place], share * len(corpus) / count) for place in chosen]


def own_views(corpus: Sequence[Text]) -> list[View]:
    """With the annotators' mentions, and with those that the app proposes."""
    share = _share(corpus)
    return [(each.example, share) for each in corpus] + [
        (detected(each.example, each.proposals), part)
        for each, part in _some(corpus, share * _DETECTED)
    ]


def all_views(corpus: Sequence[Text]) -> Iterator[View]:
    """Also as other texts may come: short, with no singletons marked, or in another language."""
    views, share = own_views(corpus), _share(corpus)
    yield from views
    for number, (example, part) in enumerate(views[::2]):
        yield opening(example, 4 + number % 24), part
    for each, part in _some(corpus, share * _WITHOUT_SINGLETONS):
        yield given(each.snapshot, each.scheme, singletons=False), part
    for each, part in _some(corpus, share * _FOREIGN):
        yield foreign(each.example), part
