"""The head of a mention: the word that its other words depend on.

A head that a file or a person named goes first. Otherwise the tree decides. Without a tree the
model's head scores do, and without those the words.
"""

from collections.abc import Sequence

from corefmap.core.document.common_words import CommonWords, common_words
from corefmap.core.document.document import Document, Trees
from corefmap.core.document.mention import Mention, Span

NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
_MODIFIERS = frozenset({"det", "amod", "compound", "case", "nummod"})
_APOSTROPHES = ("'", "’")
_SEPARATORS = frozenset({",", "(", "[", ":", ";", "—", "–", "--", "-lrb-"})


def head_word(document: Document, mention: Mention) -> Span:
    """In code points. It works in raw text that has no tokens yet."""
    tokens = document.tokens
    if len(tokens) and mention.end <= tokens.ends[-1]:
        return tokens.word(head_token(document, mention))
    spans = [word for span in mention.spans for word in document.words_within(*span)]
    if not spans:
        return mention.spans[0]
    if mention.head is not None:
        return next((span for span in spans if span[1] > mention.head), spans[-1])
    return spans[_head_by_words(document, spans)]


def head_token(document: Document, mention: Mention, covered: range | None = None) -> int:
    """The document must have tokens. A mention that lies between two of them gets the next one.

    `covered` saves time where the caller knows the tokens from the mention's start to its end.
    """
    tokens = document.tokens
    if covered is None:
        covered = tokens.covering((mention.start, mention.end))
    if len(covered) < 2:
        return min(covered.start, len(tokens) - 1)
    own: Sequence[int] = covered
    if len(mention.spans) > 1:
        own = sorted({token for span in mention.spans for token in tokens.covering(span)}) or own
    if mention.head is not None:
        return next((token for token in own if tokens.ends[token] > mention.head), own[-1])
    return head_among(document, own)


def head_among(document: Document, tokens: Sequence[int]) -> int:
    """The head of one or more tokens, which are in order and may have gaps."""
    if len(tokens) == 1:
        return tokens[0]
    if tokens[-1] < len(document.trees):
        return _head_by_tree(document.trees, tokens)
    if tokens[-1] < len(document.head_scores):
        return max(tokens, key=document.head_scores.item)
    return tokens[_head_by_words(document, [document.tokens.word(token) for token in tokens])]


def _head_by_tree(trees: Trees, tokens: Sequence[int]) -> int:
    """The token whose parent lies outside. Of several, the first noun that modifies nothing."""
    heads, inside = trees.heads, set(tokens)
    tops = [token for token in tokens if not heads[token] or token + heads[token] not in inside]
    if len(tops) == 1:
        return tops[0]

    def rank(token: int) -> tuple[bool, bool, bool, int]:
        pos, label = trees.pos[token], trees.deps[token]
        modifies = label.partition(":")[0] in _MODIFIERS or label == "nmod:poss"
        return pos != "PUNCT", pos in NOMINAL, not modifies, token if modifies else -token

    return max(tops or tokens, key=rank)


def _head_by_words(document: Document, spans: Sequence[Span]) -> int:
    """The place of the last word before any modifier: "mill" in "the old mill by the river"."""
    lists = common_words(document.lang, document.text)
    words = [document.text[start:end].lower() for start, end in spans]
    head = previous = None
    for place, word in enumerate(words):
        before = words[place - 1] if place else ""
        hyphenated = "-" in (before, *words[place + 1 : place + 2])  # "mother - in - law"
        if head is not None and not hyphenated and _starts_modifier(word, lists):
            # "a mill owned by Ada"
            participle = head == place - 1 and word in lists.connectors and _is_participle(before)
            return previous if participle and previous == head - 1 else head
        possessive = word[0] in _APOSTROPHES or (word == "s" and before in _APOSTROPHES)
        leading = word in lists.determiners or (head is None and word in lists.connectors)
        if any(map(str.isalnum, word)) and not possessive and not leading:
            head, previous = place, head
    if head is None:
        return next((place for place, word in enumerate(words) if word[0].isalnum()), 0)
    return head


def _starts_modifier(word: str, lists: CommonWords) -> bool:
    """A determiner or pronoun after a noun does so too: "the mill she bought"."""
    kinds = _SEPARATORS, lists.connectors, lists.determiners, lists.pronouns, lists.participants
    return any(word in kind for kind in kinds)


def _is_participle(word: str) -> bool:
    return len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
