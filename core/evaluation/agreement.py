"""How far annotators agree: on spans, on the links and values of shared mentions, and overall."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from corefmap.core.annotation.snapshot import ENTITY_FIELDS, OF_MENTION
from corefmap.core.evaluation.additive import Additive
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.metrics import Counts, Scores
from corefmap.core.evaluation.scoring import MatchedChains


@dataclass(frozen=True)
class ValueAgreement:
    """How far two annotators agree on one attribute, or on the type or the cast entity."""

    both: int = 0  # mentions to which both give a value
    same: float | None = None  # the share of those with the same value
    kappa: float | None = None  # Cohen's; None if both only ever give one value
    only_one: int = 0  # mentions to which only one of them gives a value

    @classmethod
    def of(cls, given: Counter[tuple[str, str]]) -> "ValueAgreement":
        """From the count of each pair of values. An empty value is none."""
        pairs = Counter({pair: count for pair, count in given.items() if all(pair)})
        if not (both := pairs.total()):
            return cls(only_one=given.total())
        ours, theirs = Counter[str](), Counter[str]()
        for (our, their), count in pairs.items():
            ours[our] += count
            theirs[their] += count
        same = sum(count for (our, their), count in pairs.items() if our == their) / both
        chance = sum(count * theirs[value] for value, count in ours.items()) / both**2
        kappa = (same - chance) / (1 - chance) if chance < 1 else None
        return cls(both, same, kappa, given.total() - both)


@dataclass(frozen=True)
class PairAgreement(Additive):
    """How far two annotators agree. It adds up over documents, and the first is the key."""

    documents: int = 0
    scores: Scores = field(default_factory=Scores)  # as `corefmap score` gives them
    heads: Counts = field(default_factory=Counts)  # mentions matched by their head
    links: Scores = field(default_factory=Scores)  # among those mentions
    alpha: Alpha = field(default_factory=Alpha)  # among those mentions
    # Of those mentions: how often a note has this value for the one, and that for the other.
    values: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    @property
    def types(self) -> float | None:
        return self.on("type").same

    @property
    def attributes(self) -> dict[str, ValueAgreement]:
        """By name, of mentions and of entities alike."""
        notes = {note for note, _, _ in self.values}.difference(ENTITY_FIELDS)
        return {note.partition(".")[2]: self.on(note) for note in sorted(notes)}

    def on(self, note: str) -> ValueAgreement:
        own = {(a, b): count for (each, a, b), count in self.values.items() if each == note}
        return ValueAgreement.of(Counter(own))

    @classmethod
    def of(cls, one: AlignedAnnotation, other: AlignedAnnotation) -> "PairAgreement":
        shared = MatchedChains.of(one, other, match="head").among_shared()
        labels = [
            [chain for _, chain in sorted((id, n) for n, ids in enumerate(side) for id in ids)]
            for side in (shared.key_chains, shared.response_chains)
        ]
        exact = MatchedChains.of(one, other).scores()
        both, marked = len(labels[0]), exact.mentions
        heads = Counts(both, marked.in_key, both, marked.in_response)
        ours, theirs = _values(one, str.casefold), _values(other, str.casefold)
        values = Counter(
            (note, ours[our].get(note, ""), theirs[their].get(note, ""))
            for their, our in shared.matched.items()
            for note in (ours[our].keys() | theirs[their].keys()) - {"name"}
        )
        return cls(1, exact, heads, shared.scores(), Alpha.of(labels), values)


def _values(version: AlignedAnnotation, spelled: Callable[[str], str]) -> dict[int, dict[str, str]]:
    """What is said of each mention and of its entity, by note."""
    snapshot, values = version.snapshot, defaultdict[int, dict[str, str]](dict)
    for entity in snapshot.entities:
        if notes := {note: spelled(value) for note, value in entity.notes().items()}:
            values.update(dict.fromkeys(entity.mentions, notes))
    for id, own in snapshot.attributes.items():
        values[id] = values[id] | {OF_MENTION + name: spelled(v) for name, v in own.items()}
    return values


class ValueDifference(NamedTuple):
    """A type or an attribute that a response gives otherwise than the key."""

    mention: int  # the response's id; for an entity, that of its first mention that the key has
    name: str
    in_key: str
    in_response: str  # empty if it is not set


def value_differences(key: AlignedAnnotation, response: AlignedAnnotation) -> list[ValueDifference]:
    """In the order of the response's mentions. Only values that the key gives count.

    An entity is compared with the key's entity that has most of its mentions. So a wrong link is
    not also a wrong value.
    """
    matched = MatchedChains.of(key, response, match="head").among_shared().matched
    ours, theirs = _values(key, str), _values(response, str)
    entity_of = {id: n for n, each in enumerate(key.snapshot.entities) for id in each.mentions}
    carriers = set()
    for entity in response.snapshot.entities:
        if held := {id: entity_of[matched[id]] for id in entity.mentions if id in matched}:
            most = Counter(held.values()).most_common(1)[0][0]
            carriers.add(next(id for id in held if held[id] == most))
    return [
        ValueDifference(id, note.partition(".")[2] or note, value, theirs[id].get(note, ""))
        for id in filter(matched.__contains__, response.mentions)
        for note, value in ours[matched[id]].items()
        if note.startswith(OF_MENTION) or (id in carriers and note not in ("name", "cast"))
        if theirs[id].get(note, "").casefold() != value.casefold()
    ]
