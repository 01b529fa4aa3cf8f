"""A rule of a resolver, and how often each has proved right."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import msgspec
import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Definiteness
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.languages import MODELS
from corefmap.core.language.schemes import DEFAULT_SCHEME, Scheme
from corefmap.core.resolvers.entity_ranking import Weights
from corefmap.core.resolvers.rules.comparison import LinkComparison, Mask
from corefmap.core.resolvers.rules.name_index import NameIndex

MEASURED = MODELS / "rules"


class RuleLinks(LinkComparison):
    """Links as rules see them: with the comparisons of their mentions and of their names."""

    def __init__(
        self,
        table: MentionTable,
        scheme: Scheme,
        names: NameIndex,
        earlier: IntArray,
        later: IntArray,
    ) -> None:
        super().__init__(table, scheme, earlier, later)
        self.names = names

    @cached_property
    def name_rules(self) -> IntArray:
        return np.where(self.apart, self.names.rules(self.earlier, self.later), -1)

    @cached_property
    def unnamed(self) -> Mask:
        """Not two names, which are left to the orthomatcher."""
        return (self.names.codes[self.earlier] == 0) | (self.names.codes[self.later] == 0)

    @cached_property
    def exact(self) -> Mask:
        """The same words but for their inflection, as in "der Hund" and "des Hundes"."""
        shared, earlier, later = self.word_counts
        stems = self.same_head & (shared == earlier) & (shared == later) & self.same_owner
        return self.unnamed & (self.same_words | (stems & self.same(self.table.definiteness)))

    @cached_property
    def compatible_heads(self) -> Mask:
        """A definite phrase with the same head, and no other numeral or owner."""
        numerals = self.ends(self.table.numeral)
        counted = (numerals[0] == numerals[1]) | (numerals[1] == 0)
        alike = self.same_head & self.same(self.table.coordinated) & self.same_owner
        return alike & counted & self.unnamed & ~self.indefinite

    @cached_property
    def same_owner(self) -> Mask:
        """False for "her mill" after "his mill"."""
        owned = np.equal(self.ends(self.table.definiteness), int(Definiteness.POSSESSED))
        return ~owned.all(axis=0) | self.same(self.table.opening)


@dataclass(frozen=True)
class Rule:
    """A condition under which two mentions are linked."""

    reason: str  # shown to the annotator, and the key to its confidence
    holds: Callable[[RuleLinks], Mask]
    preference: Callable[[RuleLinks], Weights] | None = None  # among antecedents; else the nearest
    checked: bool = True  # whether the two chains must agree in sex, number and animacy
    forward: bool = False  # the earlier mention is the anaphor, as in "I know," said Ada


class RuleAccuracy(msgspec.Struct, frozen=True):
    """By reason: how often a rule's choice was right, and how many of its links were."""

    choices: dict[str, float] = {}
    links: dict[str, float] = {}


@cache
def confidences(lang: str, scheme: str) -> Mapping[str, RuleAccuracy]:
    """By resolver, as measured on the corpus that is closest in language and then in scheme."""
    measured = {path.stem: path for path in MEASURED.glob("*.json")}
    closest = (f"{code}-{name}" for code in (lang, "en") for name in (scheme, DEFAULT_SCHEME))
    path = next(measured[stem] for stem in closest if stem in measured)
    return msgspec.json.decode(path.read_bytes(), type=dict[str, RuleAccuracy])
