"""The strings by which mentions are matched with each other."""

from corefmap.core.document import Mention
from corefmap.core.language.features.categories import Kind
from corefmap.core.language.features.traits import name_tokens
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.tree import Tree

WORDS = 6  # content words kept of each mention
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB", "X", "SYM", ""})


def wording(
    tree: Tree, mention: Mention, tokens: range, head: int, kind: int, words: Lexicon
) -> tuple[dict[str, str], list[str]]:
    """The string fields of a `Phrase` by name, and up to `WORDS` content stems, the head first."""
    first, stop = tokens.start, tokens.stop
    written = dict(zip(tokens, _written(tree, mention, tokens), strict=True))
    # A title that governs its name describes the person too: "de burgemeester" may follow.
    titled = kind == Kind.NAME and tree.heads[head] == head - 1 >= first
    office = [words.stem(tree.lemma(head - 1))] if titled else []
    if kind == Kind.NAME:
        name = name_tokens(tree, head, first, stop)[::-1]
        head = next(
            (t for t in name if tree.lower[t].rstrip(".") not in words.designators), name[0]
        )
    word = written[head]
    inflected = kind in (Kind.NOUN, Kind.OTHER) and word == tree.lower[head]
    lemma = tree.lemma(head) if inflected else word
    content = [
        token
        for token in (*range(head, first - 1, -1), *range(head + 1, stop))[: 4 * WORDS]
        if tree.pos[token] in _CONTENT
        and written[token] not in words.stopwords
        and written[token][:1].isalnum()
        and (token == head or written[token].rstrip(".") not in words.titles)
    ]
    stems = [words.stem(lemma if token == head else tree.lemma(token)) for token in content]
    content.sort()
    modifiers = [written[token] for token in content if token < head]
    capitals = [tree.lower[token][0] for token in content if tree.words[token][0].isupper()]
    letters = tree.words[head].replace(".", "")
    strings = {
        "string": " ".join(filter(None, written.values())),
        "core": " ".join([*modifiers, words.stem(lemma) if words.endings else word]),
        "lemma": lemma if kind == Kind.PRONOUN else words.stem(lemma),
        "word": word,
        "opening": written[first],
        "initials": "".join(capitals) if len(capitals) > 1 else "",
        "acronym": letters.lower() if len(letters) > 1 and letters.isupper() else "",
    }
    return strings, list(dict.fromkeys(stems + office))[:WORDS]


def _written(tree: Tree, mention: Mention, tokens: range) -> list[str]:
    """Each token's part inside the mention, whose edges may cut one and whose gaps skip some."""
    whole = tree.starts[tokens[0]] >= mention.start and tree.ends[tokens[-1]] <= mention.end
    if whole and len(mention.spans) == 1:
        return tree.lower[tokens.start : tokens.stop]
    return [
        "".join(
            tree.lower[token][max(0, start - tree.starts[token]) : max(0, end - tree.starts[token])]
            for start, end in mention.spans
        )
        for token in tokens
    ]
