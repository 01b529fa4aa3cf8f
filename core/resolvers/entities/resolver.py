"""The network at work on a table, a few rows at a time and only where it is asked."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.document import IntArray
from core.language.attributes import MentionTable
from core.language.phrases import NONE
from core.resolvers import ranking, weights
from core.resolvers.arrays import Floats, LazyRows, chance
from core.resolvers.entities import network
from core.resolvers.entities.candidates import Candidates
from core.resolvers.entities.comparisons import Columns, Comparisons, matrix
from core.resolvers.entities.cues import Cues
from core.resolvers.entities.profiles import Profiles
from core.resolvers.interface import Settings, Suggestion
from core.resolvers.reasons import reason_for_link, reason_for_new

_FEW, _MANY = 8, 128  # rows at a time: for a key, and for a whole text
_BLOCKS_KEPT = 16
_LINKS_AT_A_TIME = 8192
_STRETCH = 8192  # rows after which `resolve` lets go of what it has worked out
_NEW_BIAS = 0.0


@dataclass(frozen=True)
class EntityRanker:
    model: weights.Model
    scheme: str

    def prepare(self, table: MentionTable) -> "EntityRanking":
        return EntityRanking(self, table)

    @cached_property
    def cue_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.model.names["cues"])}


def load(settings: Settings) -> EntityRanker:
    return EntityRanker(weights.chosen(settings), settings.scheme)


class _Block(NamedTuple):
    candidates: IntArray
    weighed: network.Weighed


class EntityRanking:
    def __init__(self, ranker: EntityRanker, table: MentionTable) -> None:
        self._ranker, self._table, self._weights = ranker, table, ranker.model.arrays
        self._cues = Cues(table, ranker.scheme)
        self._comparisons = Comparisons(self._cues)
        self._candidates = Candidates(self._comparisons)
        self._profiles = Profiles(table)
        self._encoded = LazyRows((len(table), network.MENTION), self._encode)
        self._block = lru_cache(_BLOCKS_KEPT)(self._new_block)

    def rank(self, row: int, chains: IntArray, barred: Collection[int] = ()) -> list[Suggestion]:
        block, place = self._block(row - row % _FEW, _FEW), row % _FEW
        candidates = block.candidates[place]
        offered = (candidates != NONE) & ranking.offered(candidates, chains, barred)
        places = np.flatnonzero(offered)
        members, scores = self._scores(row, block.weighed, place, candidates, places, chains)
        scores = np.append(scores, block.weighed.new[place])
        odds = np.exp(scores - scores.max())
        best = (
            candidates[places[(members * block.weighed.odds[place, places, 0]).argmax(1)]]
            if len(places)
            else places
        )

        def reason(entity: int | None) -> str:
            if entity is None:
                return reason_for_new(self._table, row)
            return reason_for_link(self._table, int(best[entity]), row)

        return ranking.suggestions(row, chains, (), best, odds[:-1], float(odds[-1]), reason)

    def link_confidence(self, earlier: IntArray, later: IntArray) -> Floats:
        earlier, later = np.minimum(earlier, later), np.maximum(earlier, later)
        logits = np.empty(len(earlier), np.float32)
        for start in range(0, len(earlier), _LINKS_AT_A_TIME):
            part = slice(start, start + _LINKS_AT_A_TIME)
            links = self._weigh(earlier[part, None], later[part]).links
            logits[part] = (links @ self._weights["coreferent"]).ravel()
        return chance(logits)

    def resolve(self) -> IntArray:
        chains = np.arange(len(self._table), dtype=np.int32)
        for start in range(0, len(chains), _MANY):
            if start % _STRETCH == 0:
                fresh = EntityRanking(self._ranker, self._table)
            fresh._extend(chains, start)
        return chains

    def _extend(self, chains: IntArray, start: int) -> None:
        block = self._new_block(start, _MANY)
        for place, candidates in enumerate(block.candidates):
            places, row = np.flatnonzero(candidates != NONE), start + place
            members, scores = self._scores(row, block.weighed, place, candidates, places, chains)
            if len(scores) and scores.max() > block.weighed.new[place, 0] + _NEW_BIAS:
                chains[row] = chains[candidates[members[scores.argmax()].argmax()]]

    def _scores(
        self,
        row: int,
        weighed: network.Weighed,
        place: int,
        candidates: IntArray,
        places: np.ndarray,
        chains: IntArray,
    ) -> tuple[np.ndarray, Floats]:
        """Of the entities that hold the candidates at `places`: their members, and their scores."""
        members, profile = self._profiles.of(row, candidates[places], chains)
        links, odds = weighed.links[place, places], weighed.odds[place, places]
        scores = network.entity_scores(
            self._weights, links, odds, weighed.context[place], members.astype(np.float32), profile
        )
        return members, scores[:, 0]

    def _new_block(self, start: int, size: int) -> _Block:
        rows = np.arange(start, min(start + size, len(self._table)), dtype=np.int32)
        candidates = self._candidates.of(rows)
        return _Block(candidates, self._weigh(np.maximum(candidates, 0), rows))

    def _weigh(self, earlier: IntArray, later: IntArray) -> network.Weighed:
        rows, places = np.unique(np.append(later, earlier), return_inverse=True)
        return network.weigh(
            self._weights,
            self._encoded[rows],
            places[len(later) :].reshape(earlier.shape),
            places[: len(later)],
            matrix(self._known(self._comparisons.of(earlier, later))),
        )

    def _known(self, columns: Columns) -> Columns:
        return {name: columns[name] for name in self._ranker.model.names["comparisons"]}

    def _encode(self, rows: IntArray) -> Floats:
        index, table = self._ranker.cue_rows, self._weights["cues"]
        sums = [
            table.take([index[cue] for cue in cues if cue in index], 0).sum(0)
            for cues in self._cues.named(rows)
        ]
        return network.encode(self._weights, np.array(sums), self._cues.numbers(rows))
