"""Sentence alignment: the best path through two texts, by length and by what the words say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document
from corefmap.core.language.lexicon.word_vectors import Vectors, unit
from corefmap.core.projection.vocabulary import Vocabulary

# How many source and target sentences one step takes, and what that costs.
_STEPS = {(1, 1): 0.0, (1, 2): 2.0, (2, 1): 2.0, (1, 3): 4.0, (3, 1): 4.0, (2, 2): 4.5}
_OMISSION = 2.5  # the cost of a sentence that the other text lacks
_LIKENESS_WEIGHT = 20.0
_MARGIN = 0.1  # above the likeness of two sentences drawn at random, at which a step starts to pay
_SPELLING_WEIGHT = 0.7
_LENGTH_VARIANCE = 6.8  # per character (Gale and Church 1993)
_WORST_LENGTH_COST = 8.0
_FIRST_BAND = 64  # sentences either side of the diagonal
_LONGEST_SENTENCE = 150  # tokens; a longer one is cut, which bounds the cost of aligning words
_WIDEST_RATIO = 1.4  # of lengths in known languages; beyond it, a part is untranslated


@dataclass(frozen=True)
class Passage:
    """Tokens of the source, and those that translate them."""

    source: range
    target: range


def _sentences(document: Document) -> list[range]:
    tokens = document.tokens
    whole = map(tokens.sentence, range(len(tokens.sentences)))
    return [
        sentence[start : start + _LONGEST_SENTENCE]
        for sentence in whole
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    ]


def _stretch_vectors(vocabulary: Vocabulary, stretches: list[range]) -> Vectors:
    """A vector for each stretch of tokens, in which rare words weigh most."""
    occurs = vocabulary.occurrences(stretches)
    rarity = np.log((len(stretches) + 2) / (occurs.sum(axis=0) + 1), dtype=np.float32)[:, None]
    meaning, spelling = vocabulary.meaning, _SPELLING_WEIGHT * vocabulary.spelling
    return occurs @ (rarity * np.hstack([meaning, spelling]))


class _SentenceRuns:
    """Runs of one to three sentences, each filed under the index at which it stops."""

    def __init__(self, vocabulary: Vocabulary, scale: float) -> None:
        self.sentences = _sentences(vocabulary.document)
        tokens = vocabulary.document.tokens
        letters = np.hstack([0, np.cumsum(tokens.ends - tokens.starts)])
        stops = [0, *(sentence.stop for sentence in self.sentences)]
        self.offsets = letters[stops] * scale
        gist = _stretch_vectors(vocabulary, self.sentences)
        self.runs: dict[int, Vectors] = {}
        run = np.vstack([np.zeros_like(gist[:1]), gist])
        total = run.copy()
        for size in (1, 2, 3):
            self.runs[size] = unit(total)
            total[size:] += run[:-size]
        self.typical = self.runs[1].mean(axis=0)

    def tokens(self, start: int, stop: int) -> range:
        return range(self.sentences[start].start, self.sentences[stop - 1].stop)


def _gains(
    source: _SentenceRuns,
    target: _SentenceRuns,
    stop: int,
    stops: NDArray[np.intp],
    step: tuple[int, int],
) -> NDArray[np.float64]:
    """What a step is worth that ends at `stop` in the source and at each of `stops` opposite."""
    taken, given = step
    likeness = target.runs[given][stops[0] : stops[-1] + 1] @ source.runs[taken][stop]
    ours = source.offsets[stop] - source.offsets[stop - taken]
    theirs = target.offsets[stops] - target.offsets[np.maximum(stops - given, 0)]
    length_cost = (ours - theirs) ** 2 / (_LENGTH_VARIANCE * (ours + theirs))
    worth = _LIKENESS_WEIGHT * (likeness - source.typical @ target.typical - _MARGIN)
    return worth - np.minimum(length_cost, _WORST_LENGTH_COST) - _STEPS[step]


def _best_path(source: _SentenceRuns, target: _SentenceRuns, band: int) -> list[Passage] | None:
    """None if the path comes near the edge of the band, which may have bent it."""
    last = len(target.sentences)
    diagonal = np.minimum(target.offsets.searchsorted(source.offsets), last)
    lows = np.maximum(np.hstack([0, diagonal[:-1]]) - band, 0)
    highs = np.hstack([np.minimum(diagonal[:-1] + band, last), last])
    steps = [*_STEPS, (1, 0), (0, 1)]
    best: list[NDArray[np.float64]] = []
    came_by: list[NDArray[np.int8]] = []
    for stop, (low, high) in enumerate(zip(lows, highs, strict=True)):
        stops = np.arange(low, high + 1)
        options = np.full((len(steps) - 1, len(stops)), -np.inf)
        for option, (taken, given) in zip(options, steps, strict=False):
            if taken <= stop:
                before = best[stop - taken]
                at = stops - given - lows[stop - taken]
                inside = (at >= 0) & (at < len(before))
                option[inside] = before[at[inside]]
                option += (
                    _gains(source, target, stop, stops, (taken, given)) if given else -_OMISSION
                )
        if stop == 0:
            options[0, 0] = 0
        # Adding the cost of omissions turns "skip any number of target sentences" into a maximum.
        direct = options.max(axis=0) + _OMISSION * stops
        skipping = np.maximum.accumulate(direct)
        best.append(skipping - _OMISSION * stops)
        choice = np.where(skipping > direct, len(steps) - 1, options.argmax(axis=0))
        came_by.append(choice.astype(np.int8))

    passages, ours, theirs = [], len(source.sentences), last
    while ours or theirs:
        low, high = lows[ours], highs[ours]
        if (low > 0 and theirs - low < band // 2) or (high < last and high - theirs < band // 2):
            return None
        taken, given = steps[came_by[ours][theirs - low]]
        if taken and given:
            passages.append(
                Passage(source.tokens(ours - taken, ours), target.tokens(theirs - given, theirs))
            )
        ours, theirs = ours - taken, theirs - given
    return passages[::-1]


def align_sentences(source: Vocabulary, target: Vocabulary) -> list[Passage]:
    """Passages in text order. A sentence that has no translation is in none of them."""
    ours, theirs = (side.document.tokens for side in (source, target))
    ratio = float((ours.ends - ours.starts).sum() / (theirs.ends - theirs.starts).sum())
    if source.understood and target.understood and abs(np.log(ratio)) > np.log(_WIDEST_RATIO):
        ratio = 1.0
    texts = _SentenceRuns(source, 1.0), _SentenceRuns(target, ratio)
    band = _FIRST_BAND
    while (passages := _best_path(*texts, band)) is None:
        band *= 4
    return passages
