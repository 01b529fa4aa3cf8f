"""Moving over words and phrases, and selecting them. Everything is a span of code points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.document import Document, Span
from corefmap.core.document.heads import head_among
from corefmap.core.errors import CorefmapError
from corefmap.core.language.schemes import Scheme
from corefmap.core.language.tree import Tree

_NEARBY = 200  # code points
_INTRODUCING = ("case", "cc", "mark", "punct")  # part of a subtree, but not of a mention
_CLAUSAL = ("nsubj", "csubj", "cop", "aux", "expl", "advcl", "obl", "parataxis", "discourse")


def after(document: Document, offset: int) -> Span | None:
    """The first word that ends after an offset."""
    reach, left = _NEARBY, len(document.text) - offset
    while not (found := document.words_within(offset, offset + reach)) and reach < left:
        reach *= 4
    return found[0] if found else None


def before(document: Document, offset: int) -> Span | None:
    """The last word that starts before an offset."""
    reach = _NEARBY
    while not (found := document.words_within(max(0, offset - reach), offset)) and reach < offset:
        reach *= 4
    return found[-1] if found and found[-1][0] < offset else None


def at(document: Document, offset: int) -> Span:
    return after(document, offset) or before(document, offset) or (0, 1)


def with_edge_moved(
    document: Document, spans: tuple[Span, ...], end: bool, step: int
) -> tuple[Span, ...]:
    """Move the start, or the end, one word to the left (-1) or the right (1)."""
    start, stop = spans[-1] if end else spans[0]
    if end:
        word = (
            after(document, stop)
            if step > 0
            else before(document, (before(document, stop) or (0, 0))[0])
        )
        moved = start, word[1] if word else start
    else:
        word = before(document, start) if step < 0 else after(document, at(document, start)[1])
        moved = word[0] if word else stop, stop
    if moved[0] >= moved[1]:
        raise CorefmapError("that edge can go no further", "move the other one")
    return normalise_spans(document.text, [*spans[:-1], moved] if end else [moved, *spans[1:]])


def phrase(document: Document, span: Span, larger: bool) -> Span:
    """The next larger phrase around a span, or the next smaller one around its head."""
    options = list(_phrases(*_tree_at(document, span)))
    if larger:
        fitting = [each for each in options if each[0] <= span[0] and span[1] <= each[1]]
    else:
        fitting = [each for each in reversed(options) if span[0] <= each[0] and each[1] <= span[1]]
    return next((each for each in fitting if each != span), span)


def noun_phrase(document: Document, word: Span, scheme: Scheme) -> Span:
    """The mention that a word heads or is part of, with the edges that the scheme gives it."""
    from corefmap.core.language.mentions import rules

    tree, token = _tree_at(document, word)
    first, stop = rules.phrase_at(tree, token, scheme)
    return tree.starts[first], tree.ends[stop - 1]


def _tree_at(document: Document, span: Span) -> tuple[Tree, int]:
    """The tree of a span's sentence, and its head in that."""
    tokens = document.tokens.covering(span)
    if not tokens or tokens.stop > len(document.trees):
        raise CorefmapError("there is no tree for these words", "select them word by word")
    token = head_among(document, tokens)
    tree = Tree(document, document.tokens.sentence_around(token))
    return tree, token - tree.offset


def _phrases(tree: Tree, token: int) -> Iterator[Span]:
    """Ever larger: the word, with what precedes it, with each later dependent, and so on up."""
    left, right = tree.reach
    first = last = token
    yield tree.starts[first], tree.ends[last]
    for _ in range(len(tree)):
        first, last = min(first, token), max(last, token)
        # "Ada is a miller" hangs from "miller", whose own phrase comes before the clause.
        for left_out in (_INTRODUCING + _CLAUSAL, _INTRODUCING):
            dependents = [c for c in tree.children[token] if tree.deps[c] not in left_out]
            first = min([first, *(left[child] for child in dependents)])
            for child in (token, *dependents):
                last = max(last, child if child == token else right[child])
                yield tree.starts[first], tree.ends[last]
        if token == tree.heads[token]:
            return
        token = tree.heads[token]


@dataclass(frozen=True)
class Selection:
    """Selected text: from a fixed word to one that moves, and any parts selected before."""

    fixed: Span
    free: Span
    parts: tuple[Span, ...] = ()
    mention: int | None = None  # the id of the mention that it is to replace
    by_character: bool = False
    roaming: bool = False  # between two parts: both ends move

    @classmethod
    def of(cls, document: Document, spans: tuple[Span, ...], mention: int | None) -> "Selection":
        return cls(spans[-1], spans[-1], spans[:-1], mention).over(document, spans[-1])

    @property
    def span(self) -> Span:
        return min(self.fixed[0], self.free[0]), max(self.fixed[1], self.free[1])

    @property
    def spans(self) -> tuple[Span, ...]:
        return *self.parts, self.span

    def over(self, document: Document, span: Span) -> "Selection":
        """With its ends on the first and the last word, or character, of a span."""
        start, end = span
        if self.by_character:
            return replace(self, fixed=(start, start + 1), free=(end - 1, end))
        first, last = at(document, start), before(document, end) or span
        return replace(self, fixed=(start, min(first[1], end)), free=(max(last[0], start), end))

    def to(self, word: Span) -> "Selection":
        return replace(self, fixed=word if self.roaming else self.fixed, free=word)

    def turned(self) -> "Selection":
        """With its other end free."""
        return replace(self, fixed=self.free, free=self.fixed)

    def in_other_unit(self, document: Document) -> "Selection":
        """Moving by character if it moved by word, and the other way round."""
        return replace(self, by_character=not self.by_character).over(document, self.span)

    def with_gap(self) -> "Selection":
        """Keep this part and move freely to another; or, once there, begin that one."""
        if self.roaming:
            return replace(self, roaming=False)
        return replace(self, parts=self.spans, roaming=True).to(self.free)

    def stepped(self, document: Document, step: int) -> "Selection":
        start, end = self.free
        if self.by_character:
            start = max(0, min(start + step, len(document.text) - 1))
            return self.to((start, start + 1))
        word = after(document, end) if step > 0 else before(document, start)
        return self.to(word or self.free)
