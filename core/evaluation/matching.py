"""Which mention of a response stands for which of the key: one to one, as CorefUD defines it."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import Literal

from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.evaluation.assignment import best_matching

Match = Literal["exact", "partial", "head"]
Zeros = Literal["dependent", "linear", "ignore"]

_LABEL_WEIGHT = 10  # a zero's parent and relation together, against its parent alone
_TIE_BREAK = 1e-5  # less than any two fits differ by
_Fits = Iterable[tuple[int, int, float]]
"""A response mention, a key mention, and how well they fit."""


def match_mentions(
    key: AlignedAnnotation,
    response: AlignedAnnotation,
    in_key: Collection[int],
    in_response: Collection[int],
    match: Match,
    zeros: Zeros,
) -> dict[int, int]:
    """Response ids to key ids. Each stage takes what the stages before it left."""
    stages = [_same_dependencies] if zeros == "dependent" else []
    if match == "head":
        stages += [_same_spans_and_head, _same_head]
    else:
        stages += [_same_spans, _inside_with_head] if match == "partial" else [_same_spans]
    matched: dict[int, int] = {}
    ours, theirs = list(in_key), list(in_response)
    for stage in stages:
        if ours and theirs:
            matched |= _one_to_one(stage(key, response, ours, theirs))
            taken = set(matched.values())
            ours = [id for id in ours if id not in taken]
            theirs = [id for id in theirs if id not in matched]
    return matched


def _one_to_one(fits: _Fits) -> dict[int, int]:
    """Among equal fits the earlier mentions are matched, as in the CorefUD scorer."""
    weights = {(their, our): weight for their, our, weight in fits if weight > 0}
    pairs = dict(weights.keys())
    if len(set(pairs.values())) == len(weights):
        return pairs
    end = max(map(max, weights)) + 1
    for their, our in weights:
        weights[their, our] += _TIE_BREAK * (1 - their / end) * (1 - our / end)
    return best_matching(weights)


def _same_spans(
    key: AlignedAnnotation, response: AlignedAnnotation, ours: list[int], theirs: list[int]
) -> _Fits:
    by_spans = {key.spans[id]: id for id in ours}
    return [(id, by_spans[spans], 1) for id in theirs if (spans := response.spans[id]) in by_spans]


def _same_spans_and_head(
    key: AlignedAnnotation, response: AlignedAnnotation, ours: list[int], theirs: list[int]
) -> _Fits:
    """Equal spans fail to match only where both files name a head."""
    for their, our, weight in _same_spans(key, response, ours, theirs):
        named = key.mentions[our].head is not None and response.mentions[their].head is not None
        if not named or key.heads[our] == response.heads[their]:
            yield their, our, weight


def _same_head(
    key: AlignedAnnotation, response: AlignedAnnotation, ours: list[int], theirs: list[int]
) -> _Fits:
    by_head = _grouped((key.heads[id], id) for id in ours)
    for their in theirs:
        if (head := response.heads[their]) is not None:
            for our in by_head.get(head, ()):
                yield their, our, _covered(key, our, response.spans[their])


def _inside_with_head(
    key: AlignedAnnotation, response: AlignedAnnotation, ours: list[int], theirs: list[int]
) -> _Fits:
    """The response's words are all in the key mention, and include its head."""
    by_head = _grouped((key.heads[id], id) for id in ours)
    for their in theirs:
        spans = response.spans[their]
        for our in (id for token in _tokens(key, spans) for id in by_head.get(token, ())):
            if all(any(a <= start and end <= b for a, b in key.spans[our]) for start, end in spans):
                yield their, our, _covered(key, our, spans)


def _same_dependencies(
    key: AlignedAnnotation, response: AlignedAnnotation, ours: list[int], theirs: list[int]
) -> _Fits:
    """An empty node has no true position, so zeros are told by what they depend on."""
    if not key.zeros or not response.zeros:
        return
    our_arcs, their_arcs = _arcs(key, ours), _arcs(response, theirs)
    by_parent = _grouped((parent, id) for id, arcs in our_arcs.items() for parent, _ in arcs)
    for their, arcs in their_arcs.items():
        parents = {parent for parent, _ in arcs}
        for our in sorted({id for parent in parents for id in by_parent.get(parent, ())}):
            labelled = _dice(arcs, our_arcs[our])
            unlabelled = _dice(parents, {parent for parent, _ in our_arcs[our]})
            yield their, our, _LABEL_WEIGHT * labelled + unlabelled


def _arcs(version: AlignedAnnotation, ids: list[int]) -> dict[int, set[tuple[int, str]]]:
    """For each zero, its parents' offsets in the base, and its relations to them."""
    from corefmap.core.formats.conllu import zero_dependencies

    own = version.snapshot.document
    dependencies = zero_dependencies(own) if own.format == "conllu" else {}

    def place(zero: int, parent: int) -> int | None:
        if parent >= 0:
            return version.alignment.offset(int(own.tokens.starts[parent]))
        return ~own.tokens.sentence_of(zero)  # each sentence has a root of its own

    return {
        id: {
            (offset, relation)
            for parent, relation in dependencies.get(version.zeros[id], ())
            if (offset := place(version.zeros[id], parent)) is not None
        }
        for id in ids
        if id in version.zeros
    }


def _dice(one: Collection[Hashable], other: Collection[Hashable]) -> float:
    return 2 * sum(item in other for item in one) / (len(one) + len(other))


def _tokens(key: AlignedAnnotation, spans: Spans) -> Iterator[int]:
    return (token for span in spans for token in key.base.tokens.covering(span))


def _covered(key: AlignedAnnotation, id: int, spans: Spans) -> float:
    """The share of a key mention's tokens that some spans cover."""
    tokens = set(_tokens(key, key.spans[id]))
    return len(tokens.intersection(_tokens(key, spans))) / max(len(tokens), 1)


def _grouped(pairs: Iterable[tuple[int | None, int]]) -> dict[int | None, list[int]]:
    groups = defaultdict(list)
    for value, id in pairs:
        groups[value].append(id)
    return groups
