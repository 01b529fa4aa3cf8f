"""What is known of a whole chain, against which a rule's choice is checked."""

from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Animacy, Gender, Number
from corefmap.core.language.features.table import MentionTable
from corefmap.core.resolvers.rules.name_index import NameIndex

# One group of bits each for sex, number and animacy. No bit of a group is set while it is unknown.
_NUMBER_SHIFT, _ANIMACY_SHIFT = 3, 5
_GROUPS = int(Gender.ANY), Number.ANY << _NUMBER_SHIFT, Animacy.ANY << _ANIMACY_SHIFT
_MOST_NAMES = 12  # spellings of one chain that are checked


class ChainTraits(NamedTuple):
    """The sex, number and animacy of a chain's mentions as bits, and the codes of its names."""

    traits: int
    names: frozenset[int]

    def joined(self, other: "ChainTraits") -> "ChainTraits":
        return ChainTraits(self.traits | other.traits, self.names | other.names)


class ChainChecker:
    """Checks whether a mention agrees with a whole chain."""

    def __init__(self, table: MentionTable, names: NameIndex) -> None:
        self._table, self._names = table, names

    @cached_property
    def _traits(self) -> IntArray:
        table = self._table
        return (
            table.sex * (table.sex != Gender.ANY)
            | table.number * (table.number != Number.ANY) << _NUMBER_SHIFT
            | table.animacy * (table.animacy != Animacy.ANY) << _ANIMACY_SHIFT
        )

    def of_each_row(self) -> list[ChainTraits]:
        """Rows that are alike share one object, which spares the garbage collector."""
        alone = cache(lambda traits, code: ChainTraits(traits, frozenset([code]) - {0}))
        return list(map(alone, self._traits.tolist(), self._names.codes.tolist()))

    def of_rows(self, rows: np.ndarray) -> ChainTraits:
        names = frozenset(self._names.codes[rows].tolist()) - {0}
        return ChainTraits(int(np.bitwise_or.reduce(self._traits[rows])), names)

    def disagree(self, ours: ChainTraits, theirs: ChainTraits) -> bool:
        a, b = ours.traits, theirs.traits
        return any(a & group and b & group and not a & b & group for group in _GROUPS)

    def admit(self, row: int, antecedent: int, chain: ChainTraits) -> bool:
        """Whether a name may join the antecedent's chain, given all the names in it."""
        spellings, codes = self._names.spellings, self._names.codes
        code, matched = codes.item(row), codes.item(antecedent)
        if not code or not matched or code in chain.names:
            return True
        others = [spellings.names[each] for each in islice(sorted(chain.names), _MOST_NAMES)]
        return spellings.matcher.admits(spellings.names[code], spellings.names[matched], others)
