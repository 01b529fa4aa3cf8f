"""The networks at work on a table, a few rows at a time and only where they are asked."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np

from core.document import IntArray
from core.language.attributes import MentionTable
from core.language.phrases import NONE
from core.language.setting import Setting
from core.resolvers import ranking, weights
from core.resolvers.arrays import Floats, LazyRows, chance
from core.resolvers.entities import network
from core.resolvers.entities.candidates import Candidates
from core.resolvers.entities.comparisons import Comparisons, matrix
from core.resolvers.entities.cues import Cues
from core.resolvers.entities.profiles import Profiles
from core.resolvers.interface import Settings, Suggestion
from core.resolvers.reasons import reason_for_link, reason_for_new

_FEW, _MANY = 8, 64  # rows at a time: for a key, and for a whole text
_BLOCKS_KEPT, _SUMS_KEPT = 32, 8192
_LINKS_AT_A_TIME = 4096
_STRETCH = 8192  # rows after which `resolve` lets go of what it has worked out
_TEMPERATURE = 1.1  # softens the confidences to what held-back training documents bore out


class EntityRanker:
    def __init__(self, model: weights.Model, scheme: str) -> None:
        self.model, self.scheme = model, scheme
        self._cue_rows = {name: row for row, name in enumerate(model.names["cues"])}
        self._cue_weights = np.hstack(list(model.arrays["cues"]))
        self._recent: tuple[Setting | None, dict[Hashable, Floats]] = None, {}

    def prepare(self, table: MentionTable) -> "EntityRanking":
        return EntityRanking(self, table)

    def cue_sums(self, cues: Cues, rows: IntArray) -> Floats:
        """[network, row, width]. Recent ones outlive their table, which makes edits quick."""
        setting, known = self._recent
        if setting is not cues.table.setting or len(known) > _SUMS_KEPT:
            setting, known = self._recent = cues.table.setting, {}
        keys = cues.keys(rows)
        missing = [place for place, key in enumerate(keys) if key not in known]
        for place, named in zip(missing, cues.named(rows[missing]), strict=True):
            found = [row for row in map(self._cue_rows.get, named) if row is not None]
            known[keys[place]] = self._cue_weights.take(found, 0).sum(0)
        return _by_network(np.array([known[key] for key in keys]))


def _by_network(mentions: Floats) -> Floats:
    return mentions.reshape(len(mentions), -1, network.MENTION).swapaxes(0, 1)


def load(settings: Settings) -> EntityRanker:
    return EntityRanker(weights.chosen(settings), settings.scheme)


class _Block(NamedTuple):
    start: int
    candidates: IntArray
    weighed: network.Weighed


class _Choices(NamedTuple):
    antecedents: IntArray  # each entity's likeliest one
    scores: Floats  # of each entity, and last of "new entity"


class EntityRanking:
    def __init__(self, ranker: EntityRanker, table: MentionTable) -> None:
        self._ranker, self._table, self._weights = ranker, table, ranker.model.arrays
        self._cues = Cues(table, ranker.scheme)
        self._comparisons = Comparisons(self._cues)
        self._candidates = Candidates(self._comparisons)
        self._profiles = Profiles(table)
        self._networks = len(self._weights["cues"])
        self._encoded = LazyRows((len(table), self._networks * network.MENTION), self._encode)
        self._blocks: dict[int, _Block] = {}

    def rank(self, row: int, chains: IntArray, barred: Collection[int] = ()) -> list[Suggestion]:
        start = row - row % _FEW
        if (block := self._blocks.get(start)) is None:
            if len(self._blocks) >= _BLOCKS_KEPT:
                self._blocks.clear()
            block = self._blocks[start] = self._block(start, _FEW)
        antecedents, scores = self._choices(block, row, chains, barred)

        def reason(entity: int | None) -> str:
            if entity is None:
                return reason_for_new(self._table, row)
            return reason_for_link(self._table, antecedents.item(entity), row)

        odds = np.exp((scores - scores.max()) / _TEMPERATURE)
        return ranking.suggestions(row, chains, (), antecedents, odds[:-1], odds.item(-1), reason)

    def link_confidence(self, earlier: IntArray, later: IntArray) -> Floats:
        earlier, later = np.minimum(earlier, later), np.maximum(earlier, later)
        logits = np.empty(len(earlier), np.float32)
        for start in range(0, len(earlier), _LINKS_AT_A_TIME):
            part = slice(start, start + _LINKS_AT_A_TIME)
            links = self._weigh(earlier[part, None], later[part]).links[:, :, 0]
            logits[part] = (links @ self._weights["coreferent"]).mean(0).ravel()
        return chance(logits)

    def resolve(self) -> IntArray:
        chains = np.arange(len(self._table), dtype=np.int32)
        for start in range(0, len(chains), _STRETCH):
            EntityRanking(self._ranker, self._table)._decide(chains, start)
        return chains

    def _decide(self, chains: IntArray, start: int) -> None:
        for row in range(start, min(start + _STRETCH, len(chains))):
            if row % _MANY == 0:
                block = self._block(row, _MANY)
            antecedents, scores = self._choices(block, row, chains, ())
            if (best := scores.argmax()) < len(antecedents):
                chains[row] = chains[antecedents[best]]

    def _choices(
        self, block: _Block, row: int, chains: IntArray, barred: Collection[int]
    ) -> _Choices:
        place = row - block.start
        candidates = block.candidates[place]
        kept = ((candidates != NONE) & ranking.offered(candidates, chains, barred)).nonzero()[0]
        candidates = candidates[kept]
        links, odds, context, new = (each[:, place] for each in block.weighed)
        if not len(kept):
            return _Choices(candidates, np.zeros(1, np.float32))
        members, profile = self._profiles.of(row, candidates, chains)
        links, odds = links.take(kept, 1), odds.take(kept, 1)
        scores = network.entity_scores(self._weights, links, odds, context, members, profile)
        summed = np.concatenate([scores[:, :, 0], new], 1).sum(0)
        return _Choices(candidates[(members * odds[0].T).argmax(1)], summed / self._networks)

    def _block(self, start: int, size: int) -> _Block:
        rows = np.arange(start, min(start + size, len(self._table)), dtype=np.int32)
        candidates = self._candidates.of(rows)
        return _Block(start, candidates, self._weigh(np.maximum(candidates, 0), rows))

    def _weigh(self, earlier: IntArray, later: IntArray) -> network.Weighed:
        rows, places = np.unique(np.append(later, earlier), return_inverse=True)
        columns = self._comparisons.of(earlier, later)
        return network.weigh(
            self._weights,
            _by_network(self._encoded[rows]),
            places[len(later) :].reshape(earlier.shape),
            places[: len(later)],
            matrix(columns, self._ranker.model.names["comparisons"]),
        )

    def _encode(self, rows: IntArray) -> Floats:
        sums = self._ranker.cue_sums(self._cues, rows)
        return np.hstack(list(network.encode(self._weights, sums, self._cues.numbers(rows))))
