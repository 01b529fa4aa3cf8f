"""Fit a team's layer on the frozen model, keeping only what helps on text that was held out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.language.features.phrases import NONE
from corefmap.core.model.proposals import scored_spans, sentence_runs
from corefmap.core.model.team_layer import TeamLayer, span_features
from corefmap.core.resolvers.arrays import Floats
from corefmap.core.resolvers.neural.candidates import is_nominal
from corefmap.core.resolvers.neural.resolver import ENTITY_FEATURES, NeuralResolver
from corefmap.core.training.resolvers.examples import settled_chains
from corefmap.core.training.resolvers.regression import ranking_loss
from corefmap.core.training.resolvers.texts import AnnotatedText

_PENALTIES = (30, 3, 0.3)
_HELD_OUT = 4  # one document in so many or, with fewer documents, that share of each
_INFORMATIVE = -7  # a less likely span teaches nothing, unless it is a mention
_SHORTLIST = 8  # entities of a mention, besides the right one


@dataclass(frozen=True)
class ScoredOptions:
    """Things to choose from. Of a group at most one is right; choosing none of it scores 0."""

    scores: Floats  # the model's own
    features: Floats
    right: np.ndarray
    groups: np.ndarray  # rising
    held_out: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["ScoredOptions"]) -> "ScoredOptions":
        offsets = np.cumsum([0, *(part.groups.max(initial=0) + 1 for part in parts[:-1])])
        columns = [vars(p) | {"groups": p.groups + n} for p, n in zip(parts, offsets, strict=True)]
        return cls(*(np.concatenate([each[name] for each in columns]) for name in columns[0]))

    def where(self, chosen: np.ndarray) -> "ScoredOptions":
        return ScoredOptions(*(column[chosen] for column in vars(self).values()))

    def fitted(self, penalty: float) -> Floats:
        def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
            scores = self.scores + self.features @ point.astype(np.float32)
            loss, slopes = ranking_loss(scores, self.groups, self.right)
            return loss + penalty * point @ point, slopes @ self.features + 2 * penalty * point

        start = np.zeros(self.features.shape[1])
        best = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
        return best.x.astype(np.float32)


class Gain(NamedTuple):
    """A score on the held-out text, from 0 to 1."""

    before: float
    after: float


def fit_team_layer(texts: Sequence[AnnotatedText]) -> tuple[TeamLayer, Gain, Gain]:
    """With the gains in mention F1 and in right first choices. The texts have word vectors."""
    spans: list[ScoredOptions] = []
    entities: list[ScoredOptions] = []
    for number, text in enumerate(texts):
        firsts = _extents(text.snapshot)[0][:, 0]  # a document may be only partly annotated
        held_from = float(np.quantile(firsts, 1 - 1 / _HELD_OUT, method="higher"))
        if len(texts) >= _HELD_OUT:
            held_from = 0 if number % _HELD_OUT == _HELD_OUT - 1 else np.inf
        spans += _span_options(text, held_from)
        entities += _entity_options(text, held_from)
    span_weights, span_gain = _best(ScoredOptions.joined(spans), _f1)
    entity_weights, entity_gain = _best(ScoredOptions.joined(entities), _accuracy)
    return TeamLayer(span_weights, entity_weights.reshape(2, -1)), span_gain, entity_gain


def _best(
    options: ScoredOptions, measure: Callable[[ScoredOptions, Floats], float]
) -> tuple[Floats, Gain]:
    """No weights at all, unless some beat the model."""
    train, test = options.where(~options.held_out), options.where(options.held_out)
    weights = np.zeros(options.features.shape[1], np.float32)
    if not (len(train.scores) and len(test.scores)):
        return weights, Gain(np.nan, np.nan)
    before = measure(test, test.scores)
    results = {p: measure(test, test.scores + test.features @ train.fitted(p)) for p in _PENALTIES}
    penalty = max(results, key=results.__getitem__)
    if results[penalty] <= before:
        return weights, Gain(before, before)
    return options.fitted(penalty), Gain(before, results[penalty])


def _f1(options: ScoredOptions, scores: Floats) -> float:
    found = scores > 0
    return float(2 * (found & options.right).sum() / max(1, found.sum() + options.right.sum()))


def _accuracy(options: ScoredOptions, scores: Floats) -> float:
    starts = np.flatnonzero(np.diff(options.groups, prepend=NONE))
    best = np.maximum(np.maximum.reduceat(scores, starts), 0)
    wanted = np.maximum.reduceat(np.where(options.right, scores, -np.inf), starts)
    return float(np.mean(np.where(np.isfinite(wanted), wanted, 0) >= best))


def _span_options(text: AnnotatedText, held_from: float) -> Iterator[ScoredOptions]:
    """Of the sentences in which no mention is unsettled, as far as anything is settled."""
    document = text.snapshot.document
    marked, unsettled = _extents(text.snapshot)
    partial = all(len(entity.mentions) > 1 for entity in text.snapshot.entities)
    skipped = document.tokens.sentences.searchsorted(unsettled[:, 0], "right")
    end = document.tokens.sentence_around(marked[:, 1].max(initial=0)).stop
    for tokens in sentence_runs(document.tokens, end):
        scored = scored_spans(document, tokens, text.scheme)
        first, last = scored.first + tokens.start, scored.last + tokens.start
        right = np.isin(first << 32 | last, marked[:, 0] << 32 | marked[:, 1])
        kept = right | (scored.scores > _INFORMATIVE)
        kept &= ~np.isin(document.tokens.sentences.searchsorted(first, "right"), skipped)
        if partial:  # singletons are left out, so only the edges of the others are known
            kept &= np.isin(first, marked[:, 0]) | np.isin(last, marked[:, 1])
        features = span_features(
            scored.first[kept], scored.last[kept], scored.edges, scored.hidden[kept]
        )
        groups = np.arange(len(features))
        yield ScoredOptions(
            scored.scores[kept], features, right[kept], groups, first[kept] >= held_from
        )


def _extents(snapshot: Snapshot) -> list[np.ndarray]:
    """The first and last tokens of the mentions that are settled, and of those that are not."""
    chains = settled_chains(snapshot)
    found: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for mention in snapshot.mentions:
        tokens = snapshot.document.tokens.covering(mention.spans[0])
        if tokens and chains.get(mention.id) != NONE:
            found[mention.id in chains].append((tokens[0], tokens[-1]))
    return [np.array(each, np.int64).reshape(-1, 2) for each in found.values()]


def _entity_options(text: AnnotatedText, held_from: float) -> Iterator[ScoredOptions]:
    table, chains = (example := text.example).table, example.chains
    unchanged = TeamLayer(np.zeros(0, np.float32), np.zeros((2, ENTITY_FEATURES), np.float32))
    ranking = NeuralResolver(text.scheme, unchanged).prepare(table)
    for row in np.flatnonzero(chains != NONE).tolist():
        antecedents, scores, features = ranking.scored_entities(ranking.block_of(row), row, chains)
        if features is not None:
            right = chains[antecedents] == chains[row]
            kept = np.union1d(np.argsort(-scores[:-1])[:_SHORTLIST], np.flatnonzero(right))
            by_class = np.zeros((len(kept), 2, ENTITY_FEATURES), np.float32)
            by_class[:, is_nominal(table, row)] = features[kept]
            groups, held = (
                np.zeros(len(kept), int),
                np.full(len(kept), table.first[row] >= held_from),
            )
            yield ScoredOptions(
                scores[kept], by_class.reshape(len(kept), -1), right[kept], groups, held
            )
