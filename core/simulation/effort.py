"""What a way of working cost, as counts that add up over documents."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corefmap.core.evaluation.additive import Additive

_BINS = 10


@dataclass(frozen=True)
class Purity(Additive):
    """Counts of links on the map, which add up over documents."""

    links: int = 0
    same: int = 0
    in_majority: int = 0  # with the label that most of their node has
    same_in_pure: int = 0  # coreferent, in a node where nine in ten are

    def as_json(self) -> dict[str, float]:
        """The baseline is the purity of a map of one node."""
        links = max(self.links, 1)
        return {
            "purity": self.in_majority / links,
            "baseline": max(self.same, self.links - self.same) / links,
            "same_in_pure_nodes": self.same_in_pure / max(self.same, 1),
        }


@dataclass
class Effort:
    """The keys that one way of working took, and how good the suggestions were."""

    mentions: int = 0
    keys: Counter[str] = field(default_factory=Counter)  # by what they were pressed for
    pressed: list[str] = field(default_factory=list)  # the reading pass's keys, in order
    places: Counter[int | None] = field(default_factory=Counter)  # of the right choice, from 0
    firsts: list[tuple[float, bool]] = field(default_factory=list)  # confidence, and whether right
    purity: Purity = Purity()

    def __iadd__(self, other: "Effort") -> "Effort":
        self.mentions += other.mentions
        self.keys += other.keys
        self.places += other.places
        self.firsts += other.firsts
        self.purity += other.purity
        return self

    def saw(self, place: int | None, confidence: float | None) -> None:
        """Note a list of choices: where the right one stood, and the confidence of the first."""
        self.places[place] += 1
        if confidence is not None:
            self.firsts.append((confidence, place == 0))

    @property
    def keys_per_mention(self) -> float:
        return self.keys.total() / max(self.mentions, 1)

    @property
    def top1(self) -> float:
        return self.places[0] / max(self.places.total(), 1)

    @property
    def top9(self) -> float:
        return (self.places.total() - self.places[None]) / max(self.places.total(), 1)

    @property
    def calibration_error(self) -> float:
        """Of the first choice, expected over ten bins of equal width."""
        confidence, right = np.array(self.firsts, np.float64).reshape(-1, 2).T
        bins = np.minimum((confidence * _BINS).astype(np.intp), _BINS - 1)
        return float(np.abs(np.bincount(bins, confidence - right)).sum() / max(len(bins), 1))

    def as_json(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "mentions": self.mentions,
            "keys_per_mention": self.keys_per_mention,
            "keys": dict(self.keys.most_common()),
        }
        if self.places:
            figures |= {"top1": self.top1, "top9": self.top9, "ece": self.calibration_error}
        if self.purity.links:
            figures["map"] = self.purity.as_json()
        return figures
