"""Target phrases that a detector leaves out, or cuts otherwise than the source's annotators did."""

from collections.abc import Collection, Iterator

from corefmap.core.document import Document
from corefmap.core.document.heads import NOMINAL
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.tree import Tree

_INSIDE = ("det", "amod", "nummod", "compound", "flat", "nmod", "appos", "acl", "conj")
_NEVER_FIRST = ("ADP", "CCONJ", "SCONJ", "PUNCT")
_NEVER_LAST = (*_NEVER_FIRST, "DET")
_REACH = 50  # tokens either side of a head


def is_pronoun(document: Document, token: int) -> bool:
    """Anything may be one in a language without tags."""
    tags = document.trees.pos
    listed = document.words[token].lower() in lexicon(document.lang).pronouns
    return listed or not tags or tags[token] in ("PRON", "DET")


def headed_by(document: Document, token: int) -> Iterator[range]:
    """A noun with what depends on it to its left, and with ever more of that to its right."""
    if not document.trees.pos or document.trees.pos[token] not in NOMINAL:
        return
    sentence = document.tokens.sentence_around(token)
    tree = Tree(
        document, range(max(sentence.start, token - _REACH), min(sentence.stop, token + _REACH))
    )
    head, (left, right) = token - tree.offset, tree.reach
    inner = [child for child in tree.children[head] if tree.deps[child] in _INSIDE]
    first = min((left[child] for child in inner if child < head), default=head)
    for last in (head, *(right[child] for child in inner if child > head)):
        yield trimmed(document, range(tree.offset + first, tree.offset + last + 1))


def phrase_around(document: Document, tokens: Collection[int], head: int) -> range:
    """The run of those tokens that holds `head`, with gaps of a word or two, and with its article.

    It does not use the tree, so it helps where the parser is wrong.
    """
    first = last = head
    while near := [token for token in range(first - 3, first) if token in tokens]:
        first = near[0]
    while near := [token for token in range(last + 1, last + 4) if token in tokens]:
        last = near[-1]
    run = trimmed(document, range(first, last + 1))
    return range(article_before(document, run.start), run.stop)


def article_before(document: Document, token: int) -> int:
    """The determiner that only adjectives part from a token; else that token itself."""
    tags, first = document.trees.pos, token
    if not tags or tags[token] in ("DET", "PRON"):
        return token
    while first and tags[first - 1] in ("ADJ", "NUM"):
        first -= 1
    return first - 1 if first and tags[first - 1] == "DET" else token


def trimmed(document: Document, tokens: range) -> range:
    tags = document.trees.pos
    while tags and len(tokens) > 1 and tags[tokens[0]] in _NEVER_FIRST:
        tokens = tokens[1:]
    while tags and len(tokens) > 1 and tags[tokens[-1]] in _NEVER_LAST:
        if document.words[tokens[-1]] in ')"“”':
            break
        tokens = tokens[:-1]
    return tokens
