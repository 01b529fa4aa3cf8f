"""What the entity head is told about an entity: what its latest mentions were like."""

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import (
    Animacy,
    Definiteness,
    Gender,
    Kind,
    Number,
    Role,
    Semantic,
)
from corefmap.core.language.features.table import MentionTable
from corefmap.core.resolvers.arrays import Floats, LazyRows

_WINDOW = 256  # rows; of the mentions before it, only candidates count
_TALLIES = 29
_FADING = np.array([4, 16, 64], np.float32)  # rows after which a mention counts for 1/e
_FADES = np.exp(-np.arange(_WINDOW + 1, dtype=np.float32)[:, None] / _FADING)
PROFILE_WIDTH = 2 * _TALLIES + len(_FADING) + 21


class EntityProfiles:
    """Sums up the entities that a mention may belong to, by the chains so far."""

    def __init__(self, table: MentionTable) -> None:
        self.table = table
        self._tallies = LazyRows.by_mention(table, "tallies", _TALLIES, self._tallies_of, page=128)

    def of(self, row: int, candidates: IntArray, chains: IntArray) -> tuple[np.ndarray, Floats]:
        """Which candidates each entity holds, and its profile of values from 0 to 1.

        Candidates and entities are both nearest first.
        """
        table, theirs = self.table, chains[candidates]
        entities = np.array(list(dict.fromkeys(theirs.tolist())), np.int32)[:, None]
        start = max(0, row - _WINDOW)
        rows = np.concatenate([candidates[candidates < start], np.arange(start, row)])
        members = (chains[rows] == entities).astype(np.float32)
        tallies, speakers, around = self._tallies[rows], table.speaker[rows], table.enclosing[rows]
        same_voice, (me, you) = speakers == table.speaker[row], tallies.T[1:3] > 0
        outer, kinds = table.enclosing[row], table.kind[rows]
        same_head = table.lemma[rows] == table.lemma[row]
        relations = [
            same_head,
            table.string[rows] == table.string[row],
            table.sentence[rows] == table.sentence[row],
            (chains[around] == chains[outer]) & (np.minimum(around, outer) >= 0),
            me & (speakers == table.addressee[row]),
            me & same_voice,
            me & ~same_voice,
            you & same_voice,
            you & ~same_voice,
            (table.sex[rows] & table.sex[row]) == 0,
            ((table.gender[rows] & table.gender[row]) == 0) & (kinds == Kind.PRONOUN.value),
            (table.number[rows] & table.number[row]) == 0,
            (table.animacy[rows] & table.animacy[row]) == 0,
            ~same_head & (kinds == Kind.NAME.value) & (kinds == table.kind[row]),
        ]
        related, counts = members @ np.array(relations, np.float32).T, members @ tallies
        # A head, or a wording, that has named many entities is likely to name yet another.
        alike = related[:, :2] > 0
        rivals = alike.cumsum(0, np.float32)
        totals = np.concatenate([rivals[-1], related[:, :2].sum(0)])
        profile = [
            related,
            counts,
            counts * self._tallies[np.array([row])],
            members @ _FADES.take(row - rows, 0, mode="clip"),
            (rivals - alike) * 4,
            totals[None].repeat(len(entities), 0) * 2,
            np.arange(len(entities), dtype=np.float32)[:, None],
        ]
        squeezed = np.minimum(np.log1p(np.concatenate(profile, 1)) / 4, 1)
        return (theirs == entities).astype(np.float32), squeezed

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
