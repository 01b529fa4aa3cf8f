"""What one window of a text teaches: gold labels, or the teacher's soft ones."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, from_numpy
from torch.nn import functional

from corefmap.core.document import Document, IntArray
from corefmap.core.language.features.phrases import NONE
from corefmap.core.model.conventions import CONVENTIONS
from corefmap.core.model.mentions import vector_tokens
from corefmap.core.model.spans import WIDEST, Indices, all_spans
from corefmap.core.resolvers.neural.candidates import CANDIDATES, best_candidates
from corefmap.core.resolvers.neural.profiles import PROFILE_WIDTH
from corefmap.core.training.model.examples import TrainingExample
from corefmap.core.training.model.heads import Heads, LinkOutputs, MentionOutputs, SpanOutputs
from corefmap.core.training.model.texts import (
    CHAIN,
    FIRST,
    HEAD,
    LAST,
    MARKED,
    STATUS,
    TYPE,
    UNMARKED,
    Labels,
)

WordLookup = Callable[[Indices], Tensor]
"""The vector of each of some tokens."""

_WEIGHTS = {
    **{"spans": 1.0, "heads": 0.1, "arcs": 0.15, "types": 0.25, "words": 2.0},
    **{"entities": 1.0, "links": 0.4, "coreferent": 0.04, "candidates": 0.2, "no vectors": 0.3},
}
_QUESTION_WEIGHT = 5  # its one pronoun stands for a whole passage
_BY_RULE = 0.5  # the weight of spans that rest on our own trees
_PARSERS_END = 3  # log odds
_DRAWN = 3  # earlier rows drawn at random, so that any link gets a fair confidence
_IMPOSSIBLE = -1e4
_SOFTENING = 1.5  # a temperature, under which the teacher's runners-up show


@dataclass
class LossSums:
    """Sums of losses by name, and counts of right and wrong answers."""

    sums: dict[str, Tensor] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, name: str, values: Tensor, weight: float = 1) -> None:
        self.sums[name] = self.sums.get(name, 0) + values.sum() * weight

    def total(self) -> Tensor:
        return torch.stack([_WEIGHTS[name] * each for name, each in self.sums.items()]).sum()


class ModelView(NamedTuple):
    """The model in training, or its teacher, with its vectors of a text."""

    heads: Heads
    words: WordLookup


def _conventions(labels: Labels) -> Tensor:
    return torch.eye(len(CONVENTIONS))[CONVENTIONS.index(labels.convention)]


def _marginal(scores: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the chance of choosing any right answer."""
    return scores.logsumexp(1) - scores.masked_fill(~right, _IMPOSSIBLE).logsumexp(1)


def _soft(scores: Tensor, taught: Tensor) -> Tensor:
    wanted = (taught / _SOFTENING).log_softmax(1)
    return (wanted.exp() * (wanted - (scores / _SOFTENING).log_softmax(1))).sum(1) * _SOFTENING**2


def _binary(scores: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(scores, wanted.float(), reduction="none")


def _soft_binary(scores: Tensor, taught: Tensor) -> Tensor:
    wanted = (taught := taught / _SOFTENING).sigmoid()
    return (_binary(scores / _SOFTENING, wanted) - _binary(taught, wanted)) * _SOFTENING**2


def add_arc_loss(
    losses: LossSums, heads: Heads, words: Tensor, document: Document, tokens: range, arcs: IntArray
) -> None:
    sentences = from_numpy(document.tokens.sentences.searchsorted(tokens, "right"))
    scores = heads.arcs(words).masked_fill(sentences != sentences[:, None], _IMPOSSIBLE)
    wanted = torch.arange(len(tokens)) + from_numpy(arcs[tokens.start : tokens.stop])
    inside = (wanted >= 0) & (wanted < len(tokens))
    losses.add("arcs", functional.cross_entropy(scores[inside], wanted[inside], reduction="sum"))


def add_span_losses(
    losses: LossSums,
    model: ModelView,
    teacher: ModelView | None,
    document: Document,
    tokens: range,
    labels: Labels,
) -> None:
    first, last = all_spans(document.tokens, tokens)

    def scored(view: ModelView) -> SpanOutputs:
        words = view.words(np.array(tokens))
        return view.heads.spans(words, from_numpy(first), from_numpy(last), _conventions(labels))

    scores, head_scores, _, _ = scored(model)
    labels = labels.within(tokens)
    # What OntoGUM leaves out comes from GUM and is right; what GerDraCor does comes from rules.
    mentions = (MARKED,) if len(labels.unjudged) else (MARKED, UNMARKED)
    rows = labels.rows[np.isin(labels.rows[:, STATUS], mentions)]
    if teacher:
        losses.add("spans", _soft_binary(scores, scored(teacher).scores))
    else:
        grid = np.zeros((2, len(tokens), len(tokens)), np.bool_)
        for left, head, right in labels.unjudged.tolist():
            if 0 <= head < len(tokens):
                grid[1, max(0, left, head - WIDEST) : head + 1, head : right + 1] = True
        grid[0, rows[:, FIRST], rows[:, LAST]] = True
        marked, unjudged = from_numpy(grid[:, first, last])
        marked[_best_ends(scores.detach().numpy(), first, last, labels.open_ended)] = True
        weight = _BY_RULE if labels.kind == "spans" else 1
        losses.add("spans", _binary(scores, marked)[marked | ~unjudged], weight)
        found = (scores > 0) & (marked | ~unjudged)
        losses.counts.update(
            found=int(found.sum()), marked=int(marked.sum()), both=int((found & marked).sum())
        )
    spans, places = from_numpy(rows[rows[:, LAST] > rows[:, FIRST]]), torch.arange(len(tokens))
    outside = (places < spans[:, [FIRST]]) | (places > spans[:, [LAST]])
    choices = head_scores.masked_fill(outside, _IMPOSSIBLE)
    losses.add("heads", functional.cross_entropy(choices, spans[:, HEAD].long(), reduction="sum"))


def _best_ends(scores: np.ndarray, first: Indices, last: Indices, phrases: IntArray) -> Indices:
    """One span for each phrase: the parser's, unless the model much prefers another end."""
    options = (first == phrases[:, [FIRST]]) & (last >= phrases[:, [HEAD]])
    preferred = scores + _PARSERS_END * (last == phrases[:, [LAST]])
    return np.where(options, preferred, -np.inf)[options.any(1)].argmax(1)


class _LinkBatch(NamedTuple):
    """Some rows with their candidates. `earlier` and `later` are places among the mentions."""

    features: Tensor
    earlier: Tensor
    later: Tensor
    comparisons: Tensor
    offered: Tensor  # [row, candidate]
    members: Tensor  # [row, entity, candidate]
    profiles: Tensor


class _LinkScores(NamedTuple):
    """The last column of `entities` and `links` is for "new entity"."""

    entities: Tensor
    links: Tensor
    coreferent: Tensor


def _scores(heads: Heads, mentions: Tensor, batch: _LinkBatch) -> _LinkScores:
    with torch.autocast("cpu", torch.bfloat16):
        links: LinkOutputs = heads.links(mentions, *batch[:4])
    vectors, scores = (each[:, :CANDIDATES].float() for each in links[:2])
    entities, _ = heads.entities(
        vectors, scores, links.context.float(), batch.members, batch.profiles
    )
    return _LinkScores(
        functional.pad(entities.masked_fill(batch.members.sum(2) == 0, _IMPOSSIBLE), (0, 1)),
        functional.pad(scores.masked_fill(~batch.offered[:, :CANDIDATES], _IMPOSSIBLE), (0, 1)),
        links.coreferent,
    )


def _or_new(right: Tensor) -> Tensor:
    return torch.cat([right, ~right.any(1, keepdim=True)], 1)


def _entities(example: TrainingExample, rows: IntArray, candidates: IntArray) -> list[Tensor]:
    members = np.zeros((len(rows), CANDIDATES, CANDIDATES), np.float32)
    profiles = np.zeros((len(rows), CANDIDATES, PROFILE_WIDTH), np.float32)
    for number, (row, earlier) in enumerate(zip(rows.tolist(), candidates, strict=True)):
        if len(places := np.flatnonzero(earlier != NONE)):
            held, profile = example.profiles.of(row, earlier[places], example.history)
            members[number, : len(held)][:, places], profiles[number, : len(held)] = held, profile
    count = max(1, int(members.any((0, 2)).sum()))
    return [from_numpy(members[:, :count]), from_numpy(profiles[:, :count])]


def add_link_losses(
    losses: LossSums,
    model: ModelView,
    teacher: ModelView | None,
    example: TrainingExample,
    tokens: range,
    random: np.random.Generator,
    without_vectors: bool,
) -> None:
    """`without_vectors` also trains it to rank while the encoder has yet to read the text."""
    table, chains = example.table, example.rows[:, CHAIN]
    rows = np.arange(*table.first.searchsorted([tokens.start, tokens.stop]), dtype=np.int32)
    if not example.asked[rows].any():
        return
    shortlist, prior = example.shortlists.of(rows)
    asked = example.asked[rows]
    rows, shortlist, prior = rows[asked], shortlist[asked], prior[asked]
    drawn = random.integers(np.minimum(rows, 1) - 1, rows, (_DRAWN, len(rows)), np.int32).T
    linked = np.hstack([shortlist, drawn])
    linked[example.history[linked] == NONE] = NONE
    shortlist = linked[:, :-_DRAWN]
    involved = np.union1d(rows, np.maximum(linked, 0))
    own, theirs = (from_numpy(involved.searchsorted(each)) for each in (rows, linked))
    ends = vector_tokens(table, involved)

    def encoded(view: ModelView) -> MentionOutputs:
        words = view.words(ends.ravel().astype(np.int64)).view(len(involved), -1)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = view.heads.mentions(words, _conventions(example.labels))
        return MentionOutputs(*(each.float() for each in outputs))

    mentions = encoded(model)
    same = from_numpy((chains[linked] == chains[rows, None]) & (linked != NONE))
    search = (mentions.queries[own] @ mentions.keys.T).gather(1, theirs[:, :-_DRAWN])
    search = (search + from_numpy(prior)).masked_fill(from_numpy(shortlist == NONE), _IMPOSSIBLE)
    anaphors = same[:, :-_DRAWN].any(1)
    losses.add("candidates", _marginal(search[anaphors], same[anaphors, :-_DRAWN]))

    last = np.broadcast_to(shortlist.shape[1] + np.arange(_DRAWN), drawn.shape)
    places = np.hstack([best_candidates(shortlist, search.detach().numpy()), last])
    earlier, same = np.take_along_axis(linked, places, 1), same.gather(1, from_numpy(places))
    batch = _LinkBatch(
        from_numpy(example.features.of(involved)),
        theirs.gather(1, from_numpy(places)),
        own,
        from_numpy(example.comparisons.of(np.maximum(earlier, 0), rows)),
        from_numpy(earlier != NONE),
        *_entities(example, rows, earlier[:, :CANDIDATES]),
    )
    scores = _scores(model.heads, mentions.vectors, batch)
    right = _or_new((batch.members.bool() & same[:, None, :CANDIDATES]).any(2))
    weight = _QUESTION_WEIGHT if example.labels.kind == "questions" else 1
    if teacher:
        taught_mentions = encoded(teacher)
        taught = _scores(teacher.heads, taught_mentions.vectors, batch)
        losses.add("entities", _soft(scores.entities, taught.entities))
        losses.add("links", _soft(scores.links, taught.links))
        losses.add("coreferent", _soft_binary(scores.coreferent, taught.coreferent)[batch.offered])
        losses.add("types", _soft(mentions.types[own], taught_mentions.types[own]))
    else:
        losses.add("coreferent", _binary(scores.coreferent, same)[batch.offered], weight)
        if example.labels.kind == "questions" and not (chains == chains[rows[0]]).sum() > 1:
            return  # neither name is right, and the right one is unknown
        losses.add("entities", _marginal(scores.entities, right), weight)
        losses.add("links", _marginal(scores.links, _or_new(same[:, :CANDIDATES])), weight)
        types = from_numpy(example.rows[rows, TYPE]).long()
        losses.add(
            "types",
            functional.cross_entropy(
                mentions.types[own], types, ignore_index=NONE, reduction="sum"
            ),
        )
        first = right.gather(1, scores.entities.argmax(1, keepdim=True))
        losses.counts.update(ranked=len(rows), first=int(first.sum()))
    if without_vectors:
        unread = encoded(ModelView(model.heads, lambda each: 0 * model.words(each).detach()))
        unaided = _scores(model.heads, unread.vectors, batch)
        losses.add("no vectors", _marginal(unaided.entities, right))
        losses.add(
            "no vectors", _binary(unaided.coreferent, same)[batch.offered], _WEIGHTS["coreferent"]
        )
