"""Which documents are parts of one text, by the names that they share."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from math import sqrt

from corefmap.core.document import Document
from corefmap.core.formats.links import UnionFind
from corefmap.core.language.lexicon import word_vectors
from corefmap.core.language.lexicon.word_lists import given_names, lexicon

# The likeness that makes two documents parts of one text, if they are next to each other, or not.
_NEIGHBOURS, _APART = 0.15, 0.35
_LATEST = 3  # earlier documents with a name, to which a document with that name is compared
_PASSIVE = 0.15  # what a name counts after a preposition or article, or before a noun
_RARE, _COMMON = 2.0, 0.6  # what a name counts that no word list has, and a usual given name
_BY_SHARED_NAMES = 0.0, 0.6, 1.0, 1.25
_FEW_NAMES = 5

NameWeights = dict[str, float]
"""For each word of a name, the root of its share of a document's names."""


def related_groups(documents: Sequence[Document]) -> list[list[int]]:
    """The places of the documents of each text, in order. They must have their tokens."""
    known = word_vectors.bundled()
    counted = list(map(_names, documents))
    names, texts = [weights for weights, _ in counted], UnionFind()

    def join(a: int, b: int) -> None:
        if (documents[a].lang, documents[a].raw) == (documents[b].lang, documents[b].raw):
            texts.join(a, b)

    latest: dict[str, list[int]] = defaultdict(list)
    for place, own in enumerate(names):
        for other in sorted({each for name in own for each in latest[name][-_LATEST:]}):
            if _likeness(names[other], own, known) >= (
                _NEIGHBOURS if other == place - 1 else _APART
            ):
                join(other, place)
        for name in own:
            latest[name].append(place)
    for place in range(1, len(documents) - 1):  # a chapter in which hardly anybody is named
        if counted[place][1] < _FEW_NAMES and texts.root(place - 1) == texts.root(place + 1):
            join(place - 1, place)
    groups = defaultdict(list)
    for place in range(len(documents)):
        groups[texts.root(place)].append(place)
    return list(groups.values())


def _likeness(a: NameWeights, b: NameWeights, known: Container[str]) -> float:
    """One usual name is no evidence: many stories have a John."""
    shared = a.keys() & b.keys()
    if len(shared) == 1 and all(name in known for name in shared):
        return 0.0
    worth = {n: _COMMON if n in given_names() else 1.0 if n in known else _RARE for n in shared}
    return sum(a[n] * b[n] * worth[n] for n in shared) * _BY_SHARED_NAMES[min(len(shared), 3)]


def _names(document: Document) -> tuple[NameWeights, int]:
    """With the number of their occurrences. Those of people weigh most: they stand alone."""
    words, listed = document.words, lexicon(document.lang)
    tags = document.trees.pos or _tags_by_capitals(document)
    lower = Counter(filter(str.islower, words))
    counts, weights = Counter[str](), defaultdict[str, float](float)
    start = 0
    for end, tag in enumerate([*tags, ""]):
        if tag == "PROPN":
            continue
        passive = tag == "NOUN" or (start > 0 and tags[start - 1] in ("ADP", "DET"))
        for word in words[start:end]:
            name = word_vectors.key(word)
            usual = (
                name.rstrip(".") in listed.titles or name in listed.classes or name in listed.sexes
            )
            if len(word) > 2 and not word[0].islower() and not usual:
                counts[name] += 1
                weights[name] += _PASSIVE if passive else 1
        start = end + 1
    names = [name for name, count in counts.items() if lower[name] < count]
    total = sum(counts[name] for name in names)
    return {name: sqrt(weights[name] / total) for name in names}, total


def _tags_by_capitals(document: Document) -> list[str]:
    """Without a parser, a name is a word that has a capital in the middle of a sentence."""
    words, firsts = document.words, set(document.tokens.sentences.tolist())
    inside = (w for n, w in enumerate(words) if n not in firsts and words[n - 1][-1].isalpha())
    names = {word for word in inside if word[0].isupper()}
    return ["PROPN" if word in names else "" for word in words]
