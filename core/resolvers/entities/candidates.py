"""The earlier mentions that the network weighs for a mention: few, at any length of text."""

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Kind, Role
from corefmap.core.language.features.phrases import NONE
from corefmap.core.resolvers.antecedents import last_alike
from corefmap.core.resolvers.entities.comparisons import Columns, Comparisons

COUNT = 40
_WINDOW = 300  # rows in which any mention may be chosen; beyond it, only one with shared words
_PAGE = 1024  # rows whose distant matches are looked up together

# What each sign adds to the promise of a link to a pronoun, and to any other mention: the rounded
# weights of a softmax regression. On its training data they keep an antecedent 99.4% of the time.
_WEIGHTS = {
    "distance": (-0.9, -0.7),
    "same sentence": (0.7, 0.6),
    "opening": (0.6, 0.7),
    "same words": (1.4, 2.3),
    "same head": (-1.2, 1.6),
    "shared word": (1.1, 1.0),
    "initials": (0.0, 3.1),
    "similar": (2.3, 2.4),
    "same class": (1.1, 0.6),
    "number": (1.6, 1.0),
    "gender": (1.1, 1.1),
    "animacy": (1.4, 0.4),
    "person": (0.9, 0.9),
    "pronoun": (-0.9, 0.3),
    "name": (0.2, 0.2),
    "subject": (0.4, 0.2),
    "repeated since": (-0.6, -1.2),
    "same voice": (1.0, 0.0),
    "is meant": (2.0, 0.0),
}


class Candidates:
    def __init__(self, comparisons: Comparisons) -> None:
        self.comparisons, self.table = comparisons, comparisons.table
        self._distant: dict[int, IntArray] = {}

    def of(self, rows: IntArray) -> IntArray:
        """[row, COUNT], nearest first and then NONE. The rows are consecutive, within one page."""
        pool = self._pool(rows)
        nominal = (self.table.kind[rows] != Kind.PRONOUN).astype(np.intp)[:, None]
        promise = np.where(pool == NONE, np.float32(-np.inf), np.float32(0))
        for name, values in self._signs(pool, rows).items():
            promise += np.array(_WEIGHTS[name], np.float32)[nominal] * values
        best = np.argpartition(-promise, COUNT)[:, :COUNT]
        return np.sort(np.take_along_axis(pool, best, 1))[:, ::-1]

    def _pool(self, rows: IntArray) -> IntArray:
        page = int(rows[0]) // _PAGE
        if page not in self._distant:
            self._distant[page] = self._matches(range(len(self.table))[page * _PAGE :][:_PAGE])
        window = rows[:, None] - np.arange(1, _WINDOW + 1, dtype=np.int32)
        return np.hstack([np.maximum(window, NONE), self._distant[page][rows % _PAGE]])

    def _matches(self, rows: range) -> IntArray:
        """Rows before the window with the same words, head, initials or speaker; none twice."""
        table = self.table
        speaking = np.where(table.person == 1, table.speaker + 1, 0)
        meant = np.where(table.person == 2, table.addressee + 1, speaking)
        searches = [
            (table.string, table.string, 2),
            (table.lemma, table.lemma, 4),
            (table.words[:, 1], table.words[:, 0], 1),
            (table.words[:, 0], table.words[:, 1], 1),
            (table.initials, table.acronym, 1),
            (speaking, meant, 2),
            (table.string + 1, meant, 1),
        ]
        found = np.sort(np.hstack([last_alike(a, b, rows, count) for a, b, count in searches]))
        found[:, 1:][found[:, 1:] == found[:, :-1]] = NONE
        return np.where(found < np.array(rows)[:, None] - _WINDOW, found, NONE)

    def _signs(self, pool: IntArray, rows: IntArray) -> Columns:
        """Cheap hints that a link holds, each shaped like `pool`."""
        table, comparisons, cues = self.table, self.comparisons, self.comparisons.cues
        earlier, later = pool.astype(np.intp), rows[:, None]

        def same(column: IntArray) -> np.ndarray:
            return column[earlier] == column[later]

        def agree(column: IntArray) -> np.ndarray:
            return column[earlier] & column[later] > 0

        near = np.arange(max(0, rows[0] - _WINDOW), rows[-1] + 1, dtype=np.int32)
        chosen = np.arange(len(rows))[:, None], np.maximum(earlier - near[0], 0)
        inside = earlier >= later - _WINDOW
        kinds, words = table.kind[earlier], table.words.T
        first, second = words[0][earlier], words[1][earlier]
        own = np.where(words[:2, later] == 0, NONE, words[:2, later])
        voiced = table.person[later] < 3
        meant = np.where(table.person[later] == 2, table.addressee[later], table.speaker[later])
        names_them = table.string[earlier] == meant
        speaks_as_them = (table.person[earlier] == 1) & (table.speaker[earlier] == meant)
        acronyms = table.acronym[later]
        return {
            "distance": np.log((later - earlier).clip(1, _WINDOW).astype(np.float32)),
            "same sentence": same(table.sentence),
            "opening": earlier < 8,
            "same words": same(table.string),
            "same head": same(table.lemma),
            "shared word": (first == own[1]) | (second == own[0]) | (second == own[1]),
            "initials": (table.initials[earlier] == acronyms) & (acronyms > 0),
            "similar": np.where(inside, (cues.phrases[rows] @ cues.phrases[near].T)[chosen], 0.5),
            "same class": same(table.semantic) & (table.semantic[later] > 0),
            "number": agree(table.number),
            "gender": agree(table.gender),
            "animacy": agree(table.animacy),
            "person": same(table.person),
            "pronoun": kinds == Kind.PRONOUN,
            "name": kinds == Kind.NAME,
            "subject": table.role[earlier] == Role.SUBJECT,
            "repeated since": comparisons.next_string[earlier] < later,
            "same voice": voiced & same(table.speaker) & same(table.person),
            "is meant": voiced & (meant > 0) & (names_them | speaks_as_them),
        }
