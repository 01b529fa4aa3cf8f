"""What the network is told about a single mention: named cues, word vectors and a few numbers."""

from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.entity_types import TYPES, type_likelihoods
from corefmap.core.language.features.categories import Kind
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.lexicon.word_vectors import DIMENSIONS
from corefmap.core.language.lexicon.wordnet import wordnet
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.language.tree import Tree
from corefmap.core.resolvers.arrays import Floats, LazyRows
from corefmap.core.resolvers.meanings import Meanings, places

_CLASSES = (
    *("kind", "pronoun", "person", "number", "gender", "sex", "animacy", "semantic"),
    *("definiteness", "role", "coordinated"),
)
_WORDS = ("lemma", "opening", "label", "preposition", "governor_lemma")
_WORDED = (
    *("lemma=", "opening=", "preposition=", "governor_lemma="),
    *("before=", "after=", "modifier="),
)
_PHRASE_DIMENSIONS, _GOVERNOR_DIMENSIONS = 32, 16
_AROUND = 100  # mentions on each side that show how densely a text is marked
_VECTORS = DIMENSIONS + _PHRASE_DIMENSIONS + _GOVERNOR_DIMENSIONS
_SUMMARY_DIMENSIONS = 6
NUMBERS = _VECTORS + len(TYPES) + 7
SUMMARY = len(_CLASSES) + 12 + _SUMMARY_DIMENSIONS + NUMBERS - _VECTORS


class Cues(Meanings):
    def __init__(self, table: MentionTable, scheme: str) -> None:
        super().__init__(table)
        self.scheme = scheme
        self.types = LazyRows((len(table), len(TYPES)), self._types)

    def _types(self, rows: IntArray) -> Floats:
        if not self.has_vectors:
            return np.zeros((len(rows), len(TYPES)), np.float32)
        return type_likelihoods(self.table, rows)

    def numbers(self, rows: IntArray) -> Floats:
        """[row, NUMBERS]"""
        table = self.table
        low, high = np.maximum(rows - _AROUND, 0), np.minimum(rows + _AROUND, len(table) - 1)
        pronouns, lone = (sums[high + 1] - sums[low] for sums in self._running_counts)
        others = high + 1 - low - pronouns
        # The constants pull a short text towards what is usual.
        plain = [
            (others + 2) / (table.first[high] - table.first[low] + 10) * 10 - 2,
            (lone + 4) / (others + 10) * 5 - 2,
            (pronouns + 2) / (others + pronouns + 10) * 2,
            np.log(self.lemma_counts[table.lemma[rows]].clip(1, 30)) / 2,
            np.log(self._string_counts[table.string[rows]].clip(1, 30)) / 2,
            np.log1p(rows.clip(0, 100)) / 2 - 2,
            np.log((table.stop[rows] - table.first[rows]).clip(1, 40)) / 2,
        ]
        vectors = [
            self.heads(rows),
            self.phrases[rows][:, :_PHRASE_DIMENSIONS],
            self.governors(rows)[:, :_GOVERNOR_DIMENSIONS],
        ]
        return np.hstack(
            [np.hstack(vectors) * 3, self.types[rows], np.transpose(plain)], dtype=np.float32
        )

    def summaries(self, rows: IntArray, numbers: Floats) -> Floats:
        """What trees can use of the cues and `numbers`: a few values, from 0 to 1."""
        table = self.table
        plain = [
            *(getattr(table, name)[rows] / 16 for name in _CLASSES),
            *self._flags(rows).values(),
            [table.mentions[row].proposed for row in rows.tolist()],
            np.full(len(rows), list(SCHEMES).index(self.scheme) / 16),
        ]
        chosen = [numbers[:, :_SUMMARY_DIMENSIONS], numbers[:, _VECTORS:]]
        return np.hstack([np.transpose(plain), (np.hstack(chosen) + 2) / 6], dtype=np.float32).clip(
            0, 1
        )

    @cached_property
    def _speaks(self) -> np.ndarray:
        return np.bincount(self.table.speaker_row + 1, minlength=len(self.table) + 1)[1:] > 0

    @cached_property
    def _string_counts(self) -> IntArray:
        return np.bincount(self.table.string).astype(np.int32)

    @cached_property
    def _running_counts(self) -> list[IntArray]:
        """Of pronouns, and of the other mentions whose head does not recur nearby."""
        table = self.table
        pronouns = table.kind == Kind.PRONOUN
        following = next_alike(table.lemma)
        recurs = following - np.arange(len(table)) < 2 * _AROUND
        recurs[following[recurs]] = True
        return [np.append(0, np.cumsum(flags)) for flags in (pronouns, ~pronouns & ~recurs)]

    def keys(self, rows: IntArray) -> list[Hashable]:
        """Within one document, rows with equal keys have the same named cues."""
        flags = zip(*(column.tolist() for column in self._flags(rows).values()), strict=True)
        return list(zip((self.table.mentions[row] for row in rows.tolist()), flags, strict=True))

    def named(self, rows: IntArray) -> Iterator[list[str]]:
        """For each row, such as "role=0" and "before=said"."""
        table, flags = self.table, self._flags(rows)
        columns = (
            np.transpose([getattr(table, name)[rows] for name in _CLASSES]),
            np.transpose([getattr(table, name)[rows] for name in _WORDS]),
            np.transpose(list(flags.values())),
            table.sense[rows],
            rows,
        )
        for place, classes, codes, flagged, sense, row in zip(
            places(table, rows), *(column.tolist() for column in columns), strict=True
        ):
            found = [
                f"scheme={self.scheme}",
                f"proposed={table.mentions[row].proposed} {self.scheme}",
                *_classes(tuple(classes), self.scheme),
                *(f"{n}={table.strings[code]}" for n, code in zip(_WORDS, codes, strict=True)),
                *compress(flags, flagged),
                *_hypernyms(sense),
                *_syntax(*place),
            ]
            # In a language that the model has not met, a word that it knows is a false friend.
            yield found if self.has_vectors else [c for c in found if not c.startswith(_WORDED)]

    def _flags(self, rows: IntArray) -> dict[str, np.ndarray]:
        table = self.table
        return {
            "first sentence": table.sentence[rows] == 0,
            "second sentence": table.sentence[rows] == 1,
            "subordinate": table.depth[rows] > 0,
            "quoted": table.quotation[rows] > 0,
            "spoken": table.speaker[rows] > 0,
            "speaks": self._speaks[rows],
            "nested": table.enclosing[rows] != NONE,
            "apposed": table.apposition[rows] != NONE,
            "predicated": table.subject[rows] != NONE,
            "acronym": table.acronym[rows] > 0,
        }


def next_alike(codes: IntArray) -> IntArray:
    """The next row with each row's code, or a number past any row."""
    keys = np.sort(codes.astype(np.int64) << 32 | np.arange(len(codes)))
    rows, alike = keys & 0xFFFFFFFF, keys[1:] >> 32 == keys[:-1] >> 32
    found = np.full(len(codes), 1 << 30, np.int32)
    found[rows[:-1][alike]] = rows[1:][alike]
    return found


@lru_cache(4096)
def _classes(values: tuple[int, ...], scheme: str) -> list[str]:
    named = dict(zip(_CLASSES, values, strict=True))
    return [
        *(f"{name}={value}" for name, value in named.items()),
        "form={kind} {pronoun} {person} {number} {gender}".format_map(named),
        "use={kind} {definiteness} {number} ".format_map(named) + scheme,
        "place={kind} {role} ".format_map(named) + scheme,
    ]


@lru_cache(4096)
def _hypernyms(sense: int) -> list[str]:
    found = []
    while sense and (depth := wordnet().depths[sense]) > 2:
        if depth <= 8:
            found.append(f"sense={sense}")
        sense = int(wordnet().parents[sense])
    return found


def _syntax(tree: Tree, first: int, stop: int, head: int) -> list[str]:
    before, after = first - 1, stop
    governor = tree.heads[head]
    found = [f"pos={tree.pos[head]}", f"governor={tree.pos[governor]}", f"ending={tree.lower[-1]}"]
    found += (
        [f"before={tree.lower[before]}", f"pos before={tree.pos[before]}"]
        if before >= 0
        else ["opens its sentence"]
    )
    found += (
        [f"after={tree.lower[after]}", f"pos after={tree.pos[after]}"]
        if after < len(tree)
        else ["ends its sentence"]
    )
    if len(tree) < 12 and "VERB" not in tree.pos and "AUX" not in tree.pos:
        found.append("heading")
    if head and tree.words[head][:1].isupper():
        found.append("capital")
    for child in tree.children[head][:8]:
        if not first <= child < stop:
            found.append(f"outside={tree.deps[child]}")
        elif tree.deps[child] in ("amod", "det"):
            found += [f"inside={tree.deps[child]}", f"modifier={tree.lower[child]}"]
        else:
            found.append(f"inside={tree.deps[child]}")
    if governor != head and tree.pos[head] == "PRON":
        found += [f"beside={tree.deps[child]}" for child in tree.children[governor][:8]]
    return list(dict.fromkeys(found))
