"""The errors of a response against a key, each at one mention.

Mentions with the same words are paired first, and of the rest those with the same head. Entities
are then compared on the paired mentions alone, so a wrong span is not also a wrong link.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import Literal, get_args

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention
from corefmap.core.document.alignment import Spans
from corefmap.core.document.messages import counted, quote
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.evaluation.antecedents import mention_classes
from corefmap.core.evaluation.assignment import best_matching
from corefmap.core.evaluation.matching import match_mentions
from corefmap.core.evaluation.scoring import MatchedChains, compare

ErrorKind = Literal["missing", "extra", "span", "split", "merged"]
KINDS: tuple[ErrorKind, ...] = get_args(ErrorKind)
SIDES = "the key", "the response"
_LONGEST_QUOTED = 48  # code points of a span


@dataclass(frozen=True)
class ResponseError:
    """One way in which the response differs from the key. Mentions are ids.

    A piece is what one key entity and one response entity have in common. `split` stands at the
    first mention of each piece of a key entity but its first, and `merged` likewise in a response
    entity.
    """

    kind: ErrorKind
    mention: int
    mention_class: str  # one of `antecedents.CLASSES`
    antecedent: int | None = None  # what one side links it to, and the other does not
    size: int = 1  # mentions in the piece


@dataclass(frozen=True)
class DocumentDiff:
    """A key and a response on the key's text, with one id for each pair of mentions."""

    key: Snapshot
    response: Snapshot
    errors: Sequence[ResponseError]  # in text order
    classes: Mapping[str, int]  # how many mentions of each class the key has

    @property
    def document(self) -> Document:
        return self.key.document

    @property
    def counts(self) -> dict[ErrorKind, int]:
        return count_kinds(self.errors)

    @cached_property
    def mentions(self) -> dict[int, Mention]:
        """Of both sides, by id. A pair has the key's words."""
        return self.response_mentions | {mention.id: mention for mention in self.key.mentions}

    @cached_property
    def response_mentions(self) -> dict[int, Mention]:
        return {mention.id: mention for mention in self.response.mentions}

    def same_entities(self) -> dict[int, int]:
        """For response entities, the key entity that each stands for. Both by first mention."""
        theirs = {id: each.mentions[0] for each in self.response.entities for id in each.mentions}
        overlaps = Counter(
            (theirs[id], each.mentions[0])
            for each in self.key.entities
            for id in each.mentions
            if id in theirs
        )
        return best_matching(overlaps) if overlaps else {}

    def explanation(self, error: ResponseError, sides: tuple[str, str] = SIDES) -> str:
        """One sentence, in which `sides` name the key and the response."""
        key, response = sides
        words = self._quoted(self.mentions[error.mention])
        other = "" if error.antecedent is None else self._quoted(self.mentions[error.antecedent])
        if error.kind == "span":
            theirs = self.document.wording(self.response_mentions[error.mention])
            ours = self.document.wording(self.mentions[error.mention])
            return f"{key} marks {_with_both_ends(ours)}, {response} {_with_both_ends(theirs)}"
        side = key if error.kind in ("missing", "split") else response
        if error.kind in ("missing", "extra"):
            return f"only {side} marks {words}" + f", and links it to {other}" * bool(other)
        more = f" and {counted(error.size - 1, 'later mention')}" * (error.size > 1)
        return f"only {side} links {words}{more} to {other}"

    def _quoted(self, mention: Mention) -> str:
        return quote(self.document.wording(mention))


def count_kinds(errors: Iterable[ResponseError]) -> dict[ErrorKind, int]:
    found = Counter(error.kind for error in errors)
    return {kind: found[kind] for kind in KINDS}


def diff(key: Snapshot, response: Snapshot, singletons: bool = True) -> DocumentDiff:
    """Texts that do not line up are an error."""
    return diff_of(compare(key, response, singletons))


def diff_of(comparison: MatchedChains) -> DocumentDiff:
    """`comparison` has matched the mentions that have the same words."""
    key, response, exact = comparison.key, comparison.response, comparison.matched
    in_key = {id for chain in comparison.key_chains for id in chain}
    unmatched = [~id for chain in comparison.response_chains for id in chain if id < 0]
    left = sorted(in_key - set(exact.values()))
    by_head = match_mentions(key, response, left, unmatched, "head", "linear")
    fresh = count(max(key.mentions, default=-1) + 1)
    extra = {id: next(fresh) for id in unmatched if id not in by_head}
    renamed = by_head | extra

    ours = {id: Mention(id, key.mentions[id].spans, key.mentions[id].head) for id in in_key}
    theirs = {id: ours[id] for id in exact.values()}
    theirs |= {new: Mention(new, _spans_in_base(response, id)) for id, new in renamed.items()}
    chains = [[renamed[~id] if id < 0 else id for id in c] for c in comparison.response_chains]
    sides = _side(key.base, ours, comparison.key_chains), _side(key.base, theirs, chains)

    class_of = mention_classes(key, in_key)
    classes = Counter(class_of.values())
    class_of |= {extra[id]: name for id, name in mention_classes(response, extra).items()}
    errors = [
        *_unpaired("missing", sides[0], theirs, class_of),
        *_unpaired("extra", sides[1], ours, class_of),
        *(ResponseError("span", id, class_of[id]) for id in by_head.values()),
        *_later_pieces("split", sides[0], sides[1], class_of),
        *_later_pieces("merged", sides[1], sides[0], class_of),
    ]
    mentions = theirs | ours
    errors.sort(key=lambda error: mentions[error.mention].order)
    return DocumentDiff(*sides, errors, classes)


def _spans_in_base(version: AlignedAnnotation, id: int) -> Spans:
    """An empty node that the key lacks is shown at the word before it."""
    if spans := version.spans[id]:
        return spans
    reached = version.alignment.spans(((0, version.mentions[id].end),))
    words = version.base.words_within(reached[0][1] - 1, reached[0][1]) if reached else []
    return (words[0] if words else version.base.tokens.word(0),)


def _side(
    document: Document, mentions: Mapping[int, Mention], chains: Iterable[Sequence[int]]
) -> Snapshot:
    entities = [Entity(tuple(chain)) for chain in chains]
    return Snapshot(document, list(mentions.values()), entities).in_text_order()


def _unpaired(
    kind: ErrorKind, side: Snapshot, other: Mapping[int, Mention], class_of: Mapping[int, str]
) -> Iterator[ResponseError]:
    for entity in side.entities:
        for before, id in zip((None, *entity.mentions), entity.mentions, strict=False):
            if id not in other:
                yield ResponseError(kind, id, class_of[id], before)


def _later_pieces(
    kind: ErrorKind, side: Snapshot, other: Snapshot, class_of: Mapping[int, str]
) -> Iterator[ResponseError]:
    entity_of = {id: n for n, entity in enumerate(other.entities) for id in entity.mentions}
    for entity in side.entities:
        paired = [id for id in entity.mentions if id in entity_of]
        sizes = Counter(entity_of[id] for id in paired)
        for before, id in pairwise(paired):
            sizes.pop(entity_of[before], None)
            if size := sizes.get(entity_of[id]):
                yield ResponseError(kind, id, class_of[id], before, size)


def _with_both_ends(words: str) -> str:
    """Long spans differ at their edges, so it is the middle that gives way."""
    half = _LONGEST_QUOTED // 2
    return f"“{words if len(words) <= _LONGEST_QUOTED else f'{words[:half]}…{words[-half:]}'}”"
