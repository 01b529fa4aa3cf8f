"""The networks at work on a table, a few rows at a time and only where they are asked."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.discourse import Discourse
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable
from corefmap.core.parallel import spread
from corefmap.core.resolvers import entity_ranking, weights
from corefmap.core.resolvers.arrays import Floats, LazyRows, chance
from corefmap.core.resolvers.entities import forest, network
from corefmap.core.resolvers.entities.candidates import Candidates
from corefmap.core.resolvers.entities.comparisons import Comparisons, matrix
from corefmap.core.resolvers.entities.cues import SUMMARY, Cues
from corefmap.core.resolvers.entities.profiles import Profiles
from corefmap.core.resolvers.interface import ResolverSettings, Suggestion
from corefmap.core.resolvers.reasons import reason_for_link, reason_for_new

_FEW, _MANY = 8, 64  # rows at a time: for a key, and for a whole text
_BLOCKS_KEPT, _SUMS_KEPT = 32, 8192
_LINKS_AT_A_TIME = 4096
# A long text is resolved in stretches that do not wait for each other. Each goes through some
# rows before it again, to learn who is there.
_STRETCH, _RUN_UP = 4096, 256
_LISTED, _RECENT = 9, 300  # entities, and the rows in which more are looked for
_SURE = 4.5  # the networks' lead, in log odds, beyond which the trees are not asked
_TEMPERATURE = 1.1  # softens the confidences to what held-back training documents bore out


class EntityRanker:
    def __init__(self, model: weights.Model, scheme: str, jobs: int = 1) -> None:
        self.model, self.scheme, self.jobs = model, scheme, jobs
        self.forest = forest.Forest(model.arrays)
        self._cue_rows = {name: row for row, name in enumerate(model.names["cues"])}
        self._cue_weights = np.hstack(list(model.arrays["cues"]))
        self._recent: tuple[Discourse | None, dict[Hashable, Floats]] = None, {}

    def prepare(self, table: MentionTable) -> "EntityRanking":
        return EntityRanking(self, table)

    def cue_sums(self, cues: Cues, rows: IntArray) -> Floats:
        """[network, row, width]. Recent ones outlive their table, which makes edits quick."""
        discourse, known = self._recent
        if discourse is not cues.table.discourse or len(known) > _SUMS_KEPT:
            discourse, known = self._recent = cues.table.discourse, {}
        keys = cues.keys(rows)
        missing = [place for place, key in enumerate(keys) if key not in known]
        for place, named in zip(missing, cues.named(rows[missing]), strict=True):
            found = [row for row in map(self._cue_rows.get, named) if row is not None]
            known[keys[place]] = self._cue_weights.take(found, 0).sum(0)
        return _by_network(np.array([known[key] for key in keys]))


def _by_network(mentions: Floats) -> Floats:
    return mentions.reshape(len(mentions), -1, network.MENTION).swapaxes(0, 1)


def load(settings: ResolverSettings) -> EntityRanker:
    return EntityRanker(weights.chosen(settings), settings.scheme, settings.jobs)


class _Block(NamedTuple):
    start: int
    candidates: IntArray
    weighed: network.Weighed
    comparisons: Floats  # [row, candidate, comparison]


class _Choices(NamedTuple):
    antecedents: IntArray  # each entity's likeliest one
    scores: Floats  # of each entity, and last of "new entity"


def _filled(choices: _Choices, row: int, chains: IntArray, barred: Collection[int]) -> _Choices:
    """In a dialogue a few entities may hold all candidates; other recent ones fill the list."""
    antecedents, scores = choices
    if len(antecedents) >= _LISTED:
        return choices
    recent = np.arange(row - 1, max(-1, row - _RECENT), -1, dtype=np.int32)
    recent = recent[
        entity_ranking.offered(recent, chains, [*barred, *chains[antecedents].tolist()])
    ]
    others = recent[np.sort(np.unique(chains[recent], return_index=True)[1])[:_LISTED]]
    unlikely = np.full(len(others), min(scores.min(), scores.max() - _SURE) - 1, np.float32)
    return _Choices(np.append(antecedents, others), np.insert(scores, -1, unlikely))


class EntityRanking:
    def __init__(self, ranker: EntityRanker, table: MentionTable) -> None:
        self._ranker, self._table, self._weights = ranker, table, ranker.model.arrays
        self._cues = Cues(table, ranker.scheme)
        self._comparisons = Comparisons(self._cues)
        self._candidates = Candidates(self._comparisons)
        self._profiles = Profiles(table)
        self._networks = len(self._weights["cues"])
        self._width = self._networks * network.MENTION
        self._encoded = LazyRows((len(table), self._width + SUMMARY), self._encode)
        self._blocks: dict[int, _Block] = {}

    def rank(self, row: int, chains: IntArray, barred: Collection[int] = ()) -> list[Suggestion]:
        start = row - row % _FEW
        if (block := self._blocks.get(start)) is None:
            if len(self._blocks) >= _BLOCKS_KEPT:
                self._blocks.clear()
            block = self._blocks[start] = self._block(start, _FEW)
        antecedents, scores = _filled(
            self._choices(block, row, chains, barred), row, chains, barred
        )

        def reason(entity: int | None) -> str:
            if entity is None:
                return reason_for_new(self._table, row)
            return reason_for_link(self._table, chains, antecedents.item(entity), row)

        odds = np.exp((scores - scores.max()) / _TEMPERATURE)
        return entity_ranking.suggestions(
            row, chains, (), antecedents, odds[:-1], odds.item(-1), reason
        )

    def link_confidence(self, earlier: IntArray, later: IntArray) -> Floats:
        earlier, later = np.minimum(earlier, later), np.maximum(earlier, later)
        logits = np.empty(len(earlier), np.float32)
        for start in range(0, len(earlier), _LINKS_AT_A_TIME):
            part = slice(start, start + _LINKS_AT_A_TIME)
            links = self._weigh(earlier[part, None], later[part])[0].links[:, :, 0]
            logits[part] = (links @ self._weights["coreferent"]).mean(0).ravel()
        return chance(logits)

    def resolve(self) -> IntArray:
        rows = range(len(self._table))
        stretches = [rows[:0], *(rows[start : start + _STRETCH] for start in rows[::_STRETCH])]
        return entity_ranking.chains_of(
            len(rows), spread(self._links, stretches, self._ranker.jobs)
        )

    def _links(self, rows: range) -> IntArray:
        """Rows of (earlier, later)."""
        fresh = EntityRanking(self._ranker, self._table)  # its memory goes with the stretch
        chains, links = np.arange(rows.stop, dtype=np.int32), []
        for row in range(max(0, rows.start - _RUN_UP), rows.stop):
            if row % _MANY == 0:
                block = fresh._block(row, _MANY)
            antecedents, scores = fresh._choices(block, row, chains, ())
            if (best := scores.argmax()) < len(antecedents):
                chains[row] = chains[antecedents[best]]
                if row in rows:
                    links.append((antecedents[best], row))
        return np.array(links, np.int32).reshape(-1, 2)

    def _choices(
        self, block: _Block, row: int, chains: IntArray, barred: Collection[int]
    ) -> _Choices:
        place = row - block.start
        candidates = block.candidates[place]
        kept = (
            (candidates != NONE) & entity_ranking.offered(candidates, chains, barred)
        ).nonzero()[0]
        candidates = candidates[kept]
        links, odds, context, new = (each[:, place] for each in block.weighed)
        if not len(kept):
            return _Choices(candidates, np.zeros(1, np.float32))
        members, profile = self._profiles.of(row, candidates, chains)
        links, odds = links.take(kept, 1), odds.take(kept, 1)
        scores = network.entity_scores(self._weights, links, odds, context, members, profile)
        scores = (scores[:, :, 0] - new).sum(0) / self._networks
        likeliest = kept[(members * odds[0].T).argmax(1)]
        antecedents = block.candidates[place, likeliest]
        order = (-scores).argsort()
        *_, second, first = sorted([0, *scores[order[:2]].tolist()])
        if first - second < _SURE:
            best = order[: forest.SHORTLIST]
            ends = self._encoded[np.array([antecedents[best], [row] * len(best)])]
            evidence = [
                block.comparisons[place, likeliest[best]],
                profile[best],
                *ends[..., self._width :],
            ]
            opinion = self._ranker.forest.scores(np.concatenate(evidence, 1) * 255)
            changes = forest.SHARE * (opinion - scores[best])
            scores[best] += changes
            scores[order[forest.SHORTLIST :]] += changes.min()  # the others stay behind
        return _Choices(antecedents, np.append(scores, 0))

    def _block(self, start: int, size: int) -> _Block:
        rows = np.arange(start, min(start + size, len(self._table)), dtype=np.int32)
        candidates = self._candidates.of(rows)
        weighed, comparisons = self._weigh(np.maximum(candidates, 0), rows)
        return _Block(start, candidates, weighed, comparisons.reshape(*candidates.shape, -1))

    def _weigh(self, earlier: IntArray, later: IntArray) -> tuple[network.Weighed, Floats]:
        rows, places = np.unique(np.append(later, earlier), return_inverse=True)
        columns = self._comparisons.of(earlier, later)
        comparisons = matrix(columns, self._ranker.model.names["comparisons"])
        mentions = _by_network(self._encoded[rows][:, : self._width])
        own, theirs = np.split(places, [len(later)])
        weighed = network.weigh(
            self._weights, mentions, theirs.reshape(earlier.shape), own, comparisons
        )
        return weighed, comparisons

    def _encode(self, rows: IntArray) -> Floats:
        """Each network's encoding, and then the summary for the trees."""
        sums, numbers = self._ranker.cue_sums(self._cues, rows), self._cues.numbers(rows)
        encoded = network.encode(self._weights, sums, numbers)
        return np.hstack([*encoded, self._cues.summaries(rows, numbers)])
