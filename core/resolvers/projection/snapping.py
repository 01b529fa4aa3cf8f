"""From aligned words to mentions: each source mention takes the target phrase that fits it best."""

from collections import defaultdict
from collections.abc import Iterator

from core.document import Document, IntArray, Mention, Span
from core.language.attributes import MentionTable
from core.language.categories import Kind
from core.language.lexicon import lexicon
from core.language.tree import NOMINAL, Tree

_LEAST_FIT = 0.55
_HEAD_BONUS, _MENTION_BONUS, _KIND_BONUS = 0.5, 0.1, 0.15
_UNALIGNED_COST = 0.3  # of a word in the phrase that has no partner; one aligned elsewhere costs 1
_WIDEST = 3  # times the source mention's length, for a span that is no phrase


class Partners:
    def __init__(self, links: IntArray) -> None:
        self.of_source: dict[int, list[int]] = defaultdict(list)
        self.aligned = set(links[:, 1].tolist())
        for ours, theirs in links.tolist():
            self.of_source[ours].append(theirs)

    def of(self, document: Document, mention: Mention) -> set[int]:
        tokens = (token for span in mention.spans for token in document.tokens.covering(span))
        return {partner for token in tokens for partner in self.of_source.get(token, ())}


def _phrases(document: Document, token: int) -> Iterator[range]:
    """A word with what depends on it to its left, and with ever more of that to its right."""
    sentence = document.tokens.sentence(document.tokens.sentence_of(token))
    tree = Tree(
        document, sentence[max(0, token - sentence.start - 50) : token - sentence.start + 50]
    )
    head, (left, right) = token - tree.offset, tree.reach
    inner = [c for c in tree.children[head] if tree.deps[c] in _INSIDE]
    first = min((left[child] for child in inner if child < head), default=head)
    for last in (head, *(right[child] for child in inner if child > head)):
        yield range(tree.offset + first, tree.offset + last + 1)


_INSIDE = ("det", "amod", "nummod", "compound", "flat", "nmod", "appos", "acl", "conj")


def possible_spans(source: MentionTable, target: Document, partners: Partners) -> set[Span]:
    """Phrases that a detector leaves out or cuts otherwise than the source's annotators did."""
    pronouns, tags = lexicon(target.lang).pronouns, target.trees.pos
    found: set[range] = set()
    for row, mention in enumerate(source.mentions):
        heads = partners.of_source.get(int(source.head[row]), ())
        for head in heads:
            if source.kind[row] == Kind.PRONOUN:
                if (
                    not tags
                    or tags[head] in ("PRON", "DET")
                    or target.words[head].lower() in pronouns
                ):
                    found.add(range(head, head + 1))
            elif tags and tags[head] in NOMINAL:
                found.update(_phrases(target, head))
        whole = partners.of(source.document, mention)
        if whole and (not tags or source.kind[row] == Kind.OTHER):
            hull = range(min(whole), max(whole) + 1)
            if len(hull) <= _WIDEST * (source.stop[row] - source.first[row]):
                found.add(hull)
    return set(map(target.tokens.span, found))


def _fit(wanted: set[int], tokens: range, partners: Partners) -> float:
    """An F1 over words, in which a stray word costs less if nothing else claims it."""
    hits = len(wanted.intersection(tokens))
    strays = (token for token in tokens if token not in wanted)
    cost = sum(1 if token in partners.aligned else _UNALIGNED_COST for token in strays)
    return 2 * hits / (hits + cost + len(wanted))


def snap(source: MentionTable, target: MentionTable, partners: Partners) -> dict[int, int]:
    """Source rows to target rows, one to one, the best fits first."""
    covering = defaultdict(list)
    extents = list(map(range, target.first.tolist(), target.stop.tolist()))
    for row, tokens in enumerate(extents):
        for token in tokens:
            covering[token].append(row)
    fits = []
    for ours, mention in enumerate(source.mentions):
        wanted = partners.of(source.document, mention)
        heads = partners.of_source.get(int(source.head[ours]), ())
        for theirs in {row for token in wanted for row in covering[token]}:
            fit = _fit(wanted, extents[theirs], partners)
            fit += _HEAD_BONUS * (target.head[theirs] in heads)
            fit += _MENTION_BONUS * target.mentions[theirs].proposed
            pronouns = source.kind[ours] == Kind.PRONOUN, target.kind[theirs] == Kind.PRONOUN
            fit += _KIND_BONUS if pronouns[0] == pronouns[1] else -_HEAD_BONUS
            fits.append((-fit, ours, theirs))
    snapped: dict[int, int] = {}
    taken: set[int] = set()
    for misfit, ours, theirs in sorted(fits):
        if -misfit > _LEAST_FIT and ours not in snapped and theirs not in taken:
            snapped[ours] = theirs
            taken.add(theirs)
    return snapped
