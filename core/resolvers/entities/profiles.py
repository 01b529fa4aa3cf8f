"""What the network is told about an entity: what its recent mentions were like, and how recent."""

import numpy as np

from core.document import IntArray
from core.language.attributes import MentionTable
from core.language.categories import Animacy, Definiteness, Gender, Kind, Number, Role, Semantic
from core.resolvers.arrays import Floats, LazyRows

_WINDOW = 256  # rows; of the mentions before it, only candidates count
_TALLIES = 29
_FADING = np.array([4, 16, 64], np.float32)  # rows after which a mention counts for 1/e
_FADES = np.exp(-np.arange(_WINDOW + 1, dtype=np.float32)[:, None] / _FADING)
WIDTH = 2 * _TALLIES + len(_FADING) + 5


class Profiles:
    def __init__(self, table: MentionTable) -> None:
        self.table = table
        self._tallies = LazyRows((len(table), _TALLIES), self._tallies_of)

    def of(self, row: int, candidates: IntArray, chains: IntArray) -> tuple[np.ndarray, Floats]:
        """Which candidates each entity holds, and its profile of values from 0 to 1.

        Candidates and entities are both nearest first.
        """
        theirs = chains[candidates]
        entities = np.array(list(dict.fromkeys(theirs.tolist())), np.int32)[:, None]
        start = max(0, row - _WINDOW)
        rows = np.append(candidates[candidates < start], np.arange(start, row + 1))
        tallies = self._tallies[rows]
        speakers = self.table.speaker[rows]
        same_voice = (speakers == speakers[-1])[:, None]
        answered = (speakers == self.table.addressee[row])[:, None]
        speaking = tallies[:, 1:3]
        counted = [
            tallies,
            tallies * tallies[-1],
            _FADES.take(row - rows, 0, mode="clip"),
            speaking * same_voice,
            speaking * ~same_voice,
            speaking[:, :1] * answered,
        ]
        members = (chains[rows[:-1]] == entities).astype(np.float32)
        counts = members @ np.concatenate(counted, 1)[:-1]
        return theirs == entities, np.minimum(np.log1p(counts) / 4, 1)

    def _tallies_of(self, rows: IntArray) -> Floats:
        table = self.table
        kind, person, role = table.kind[rows], table.person[rows], table.role[rows]
        gender, semantic = table.gender[rows], table.semantic[rows]
        plural = table.number[rows] == Number.PLURAL
        third = (kind == Kind.PRONOUN) & (person == 3)
        tallies = [
            kind >= 0,
            (person == 1) & ~plural,
            person == 2,
            (person == 1) & plural,
            third & (gender == Gender.MASCULINE),
            third & (gender == Gender.FEMININE),
            third & (gender == Gender.NEUTER),
            third & plural,
            kind == Kind.NAME,
            kind == Kind.NOUN,
            table.sex[rows] == Gender.MASCULINE,
            table.sex[rows] == Gender.FEMININE,
            table.animacy[rows] == Animacy.ANIMATE,
            table.animacy[rows] == Animacy.INANIMATE,
            table.number[rows] == Number.SINGULAR,
            plural,
            role == Role.SUBJECT,
            role == Role.POSSESSOR,
            role == Role.COMPOUND,
            role == Role.VOCATIVE,
            table.definiteness[rows] == Definiteness.DEFINITE,
            table.definiteness[rows] == Definiteness.BARE,
            semantic == Semantic.PERSON,
            semantic == Semantic.GROUP,
            (semantic == Semantic.PLACE) | (semantic == Semantic.FACILITY),
            semantic == Semantic.TIME,
            semantic >= Semantic.EVENT,
            table.quotation[rows] > 0,
            table.sentence[rows] < 2,
        ]
        return np.array(tallies, np.float32).T
