"""From aligned words to mentions: each source mention takes the target phrase that fits it best."""

from collections import defaultdict
from collections.abc import Iterator

from corefmap.core.document import Document, IntArray, Span
from corefmap.core.language.features.categories import Kind
from corefmap.core.language.features.table import MentionTable
from corefmap.core.projection import phrases

_LEAST_FIT = 0.55
_HEAD_INSIDE, _SAME_HEAD, _DETECTED, _SAME_KIND, _OTHER_KIND = 0.3, 0.1, 0.05, 0.15, -0.4
_CUT_ARTICLE = -0.2
_UNALIGNED_COST = 0.3  # of a word in the phrase that has no partner; one aligned elsewhere costs 1


class AlignedTokens:
    """The target tokens that are aligned with each mention of the source, and with its head."""

    def __init__(self, source: MentionTable, links: IntArray) -> None:
        of_token: dict[int, list[int]] = defaultdict(list)
        for ours, theirs in links.tolist():
            of_token[ours].append(theirs)
        self.aligned = set(links[:, 1].tolist())
        self.of_head = [of_token[head] for head in source.head.tolist()]
        covering = source.document.tokens.covering
        self.of_mention = [
            {each for span in mention.spans for token in covering(span) for each in of_token[token]}
            for mention in source.mentions
        ]

    def overlap(self, row: int, tokens: range) -> float:
        """An F1 over words, in which a stray word costs less if nothing else claims it."""
        wanted = self.of_mention[row]
        hits = len(wanted.intersection(tokens))
        strays = (token for token in tokens if token not in wanted)
        cost = sum(1 if token in self.aligned else _UNALIGNED_COST for token in strays)
        return 2 * hits / (hits + cost + len(wanted))


def possible_spans(source: MentionTable, target: Document, partners: AlignedTokens) -> set[Span]:
    found: set[range] = set()
    for row, (heads, tokens) in enumerate(zip(partners.of_head, partners.of_mention, strict=True)):
        if source.kind[row] == Kind.PRONOUN:
            found.update(
                range(head, head + 1) for head in heads if phrases.is_pronoun(target, head)
            )
            continue
        for head in heads or sorted(tokens)[-1:]:
            found.update(
                phrases.headed_by(target, head), [phrases.phrase_around(target, tokens, head)]
            )
    return set(map(target.tokens.span, found))


def _fits(
    source: MentionTable, target: MentionTable, partners: AlignedTokens
) -> Iterator[tuple[float, int, int]]:
    extents = list(map(range, target.first.tolist(), target.stop.tolist()))
    covering = defaultdict(list)
    for row, tokens in enumerate(extents):
        for token in tokens:
            covering[token].append(row)
    is_pronoun = [(table.kind == Kind.PRONOUN).tolist() for table in (source, target)]
    for ours, heads in enumerate(partners.of_head):
        if ours and source.mentions[ours].spans == source.mentions[ours - 1].spans:
            continue  # a faulty file marks it twice
        for theirs in {row for token in partners.of_mention[ours] for row in covering[token]}:
            tokens = extents[theirs]
            fit = partners.overlap(ours, tokens)
            fit += _HEAD_INSIDE * any(head in tokens for head in heads)
            fit += _SAME_HEAD * (target.head.item(theirs) in heads)
            fit += _DETECTED * target.mentions[theirs].proposed
            fit += _SAME_KIND if is_pronoun[0][ours] == is_pronoun[1][theirs] else _OTHER_KIND
            fit += _CUT_ARTICLE * (phrases.article_before(target.document, tokens[0]) < tokens[0])
            yield fit, ours, theirs


def match_mentions(
    source: MentionTable, target: MentionTable, partners: AlignedTokens
) -> dict[int, int]:
    """Source rows to target rows, one to one, the best fits first."""
    matched: dict[int, int] = {}
    taken: set[int] = set()
    for fit, ours, theirs in sorted(_fits(source, target, partners), reverse=True):
        if fit > _LEAST_FIT and ours not in matched and theirs not in taken:
            matched[ours] = theirs
            taken.add(theirs)
    return matched
