"""Which texts a model is trained on, how often, and in what order."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from corefmap.core.training.model.texts import TrainingText

_LONGEST = 4000  # tokens; a longer text is cut, so that it does not fill many steps in a row
# One text in so many is kept out of training, to check progress and to calibrate confidences.
_HELD_OUT = {"gum": 21, "litbank": 40, "gap": 20, "gerdracor": 34, "everyday-en": 7}


class Passes(NamedTuple):
    """How many times the tokens of a corpus are seen."""

    whole: float
    short: float = 0  # in texts of a few sentences


def split(
    corpus: str, texts: Sequence[TrainingText]
) -> tuple[list[TrainingText], list[TrainingText]]:
    """Those to train on, and those held out."""
    every = _HELD_OUT.get(corpus, 0)
    held = range(every // 2, len(texts), every) if every else range(0)
    return [each for n, each in enumerate(texts) if n not in held], [texts[n] for n in held]


def mixed(
    corpora: Mapping[str, Sequence[TrainingText]], passes: Mapping[str, Passes], seed: int = 0
) -> list[TrainingText]:
    """Each corpus is spread evenly over the whole, one shuffled pass after another."""
    random = np.random.default_rng(seed)
    timed: list[tuple[float, TrainingText]] = []
    for corpus, (whole, short) in passes.items():
        texts = corpora[corpus]
        size = sum(map(len, texts))
        for drawn, share in ((_whole(texts, random), whole), (short_texts(texts, random), short)):
            seen = 0
            while seen < share * size:
                text = next(drawn)
                timed.append(((seen + random.random() * len(text)) / (share * size), text))
                seen += len(text)
    return [text for _, text in sorted(timed, key=lambda pair: pair[0])]


def _whole(texts: Sequence[TrainingText], random: np.random.Generator) -> Iterator[TrainingText]:
    while True:
        parts = [part for text in texts for part in _parts(text, random)]
        yield from (parts[number] for number in random.permutation(len(parts)))


def _parts(text: TrainingText, random: np.random.Generator) -> list[TrainingText]:
    count = ceil(len(text) / _LONGEST)
    if count == 1:
        return [text]
    places = (np.arange(1, count) + random.uniform(-0.3, 0.3, count - 1)) * len(text) / count
    cuts = {text.document.tokens.sentence_around(int(place)).start for place in places}
    return [text.within(range(*edges)) for edges in pairwise(sorted({0, *cuts, len(text)}))]


def short_texts(
    texts: Sequence[TrainingText], random: np.random.Generator
) -> Iterator[TrainingText]:
    """Without the teacher's labels, which rest on the text around them."""
    while True:
        text = texts[int(random.integers(len(texts)))]
        gold = [each for each in text.labels if each.kind != "teacher"]
        yield TrainingText(text.parses, gold, text.arcs).short(random)
