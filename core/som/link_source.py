"""Which links of a document go on a map, and how likely each is to be coreferent."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Kind
from corefmap.core.resolvers.interface import Ranking, ResolverSettings
from corefmap.core.som.som import Vectors

if TYPE_CHECKING:
    from corefmap.core.language.features.table import MentionTable
    from corefmap.core.resolvers.linear.resolver import LinearRanking

LinkScope = Literal["likely", "candidate", "all"]

_NEAR = 20  # the mentions just before one that are all among its candidates
_ASKED = 8  # candidates of each mention that the resolver is asked about
_KEPT, _LEAST = 3, 0.1  # links of a mention, and the confidence that they need
_WEIGHED = 0.5  # a mention's entities are ranked if one of its links has this confidence
_LEAST_SHARE = 1e-4
_TEMPERATURE = 1.8  # the ranker's odds are against "new entity", and too sure for a single link
_WITHOUT_CONTEXT = 0.92  # features alone never make sure who "he" is


def encoded(table: "MentionTable", rows: IntArray) -> NDArray[np.bool_]:
    """False for each mention whose word vector is still to come."""
    vectors = table.document.vectors
    if vectors is None:
        return np.ones(len(rows), np.bool_)
    return np.count_nonzero(vectors.of(table.head[rows]), axis=1) > 0


class ScoredLinks(NamedTuple):
    """Links as rows, each with the confidence that it is coreferent."""

    earlier: IntArray
    later: IntArray
    confidence: Vectors  # 0 where there are no suggestions

    def chosen(self, mask: NDArray[np.bool_]) -> "ScoredLinks":
        return ScoredLinks(self.earlier[mask], self.later[mask], self.confidence[mask])

    def places(self) -> NDArray[np.intp]:
        """Of each link among those of its later mention: 0 for the likeliest."""
        order = np.lexsort((-self.earlier, -self.confidence, self.later))
        later, places = self.later[order], np.empty(len(order), np.intp)
        places[order] = np.arange(len(order)) - later.searchsorted(later)
        return places


@dataclass(frozen=True, eq=False)
class LinkSource:
    """The links of one table, a block of later mentions at a time.

    The linear ranker estimates every link, which is cheap. The resolver is asked about the best.
    """

    table: "MentionTable"
    scope: LinkScope
    scheme: str | None = None  # without one, no link has a confidence
    ranking: Ranking | None = None  # of the document's resolver
    chains: Sequence[IntArray] = ()  # annotations, by row, whose own links are wanted too
    undecided: NDArray[np.bool_] | None = None  # the rows that the first of those leaves open
    report: Callable[[float], object] = lambda share: None  # is told how far the work has come

    def blocks(self, fresh: NDArray[np.bool_] | None = None) -> Iterator[ScoredLinks]:
        """With `fresh`, only the links that have an end among those rows."""
        guessed = None if self.undecided is None else self.chains[0].astype(np.int32)
        for earlier, later in self._candidates():
            if fresh is not None:
                wanted = np.isin(later, later[fresh[earlier] | fresh[later]])
                earlier, later = earlier[wanted], later[wanted]
            if len(later):
                links = self._scored(earlier, later)
                if guessed is not None:
                    self._weigh_entities(links, guessed)
                    self.report(later.item(-1) / len(self.table))
                links = self._chosen(links)
                if fresh is not None:
                    links = links.chosen(fresh[links.earlier] | fresh[links.later])
                yield links

    def _candidates(self) -> Iterator[tuple[IntArray, IntArray]]:
        from corefmap.core.resolvers.antecedents import Antecedents  # too slow for the first paint

        if self.scope == "all":
            below = np.tril_indices(len(self.table), -1)
            yield below[1].astype(np.int32), below[0].astype(np.int32)
            return
        for earlier, later in Antecedents(self.table, _NEAR).blocks():
            rows = np.unique(later)
            for previous in self._previous:
                absent = np.setdiff1d(rows[previous[rows] >= 0], later[previous[later] == earlier])
                earlier, later = np.hstack([earlier, previous[absent]]), np.hstack([later, absent])
            order = np.argsort(later, kind="stable")
            yield earlier[order], later[order]

    @cached_property
    def _previous(self) -> list[IntArray]:
        """For each annotation and row, the mention before it in its chain, or -1."""
        found = []
        for chains in self.chains:
            order = np.argsort(chains, kind="stable")
            follows = (chains[order[1:]] == chains[order[:-1]]) & (chains[order[1:]] >= 0)
            found.append(np.full(len(chains), -1, np.int32))
            found[-1][order[1:][follows]] = order[:-1][follows]
        return found

    @cached_property
    def _ranker(self) -> "LinearRanking":
        from corefmap.core.resolvers.linear import ranker

        assert self.scheme
        settings = ResolverSettings("ranker", self.table.discourse.lang, self.scheme)
        return ranker.load(settings).prepare(self.table)

    def _scored(self, earlier: IntArray, later: IntArray) -> ScoredLinks:
        if self.scheme is None:
            return ScoredLinks(earlier, later, np.zeros(len(later), np.float32))
        odds = np.exp(self._ranker.feature_scores(earlier, later).clip(-20, 20) / _TEMPERATURE)
        links = ScoredLinks(earlier, later, odds / (1 + odds))
        third = (self.table.kind[later] == Kind.PRONOUN) & (self.table.person[later] == 3)
        links.confidence[third] *= _WITHOUT_CONTEXT
        if self.ranking:
            asked = links.places() < _ASKED
            for previous in self._previous:
                asked |= previous[later] == earlier
            if self.scope == "likely":
                links.confidence[~asked] = 0
            rows, place = np.unique(later, return_inverse=True)
            asked &= encoded(self.table, rows)[place]
            links.confidence[asked] = self.ranking.link_confidence(earlier[asked], later[asked])
        return links

    def _weigh_entities(self, links: ScoredLinks, guessed: IntArray) -> None:
        """Average the log odds of an undecided mention's links with those of their entities.

        Two mentions may suit each other well although another entity suits better. `guessed`
        holds the chains so far, and each such mention joins its likeliest one there. The model
        is too sure of pronouns that lie far apart, so their odds fall with each sentence between.
        """
        assert self.ranking and self.undecided is not None
        earlier, later, confidence = links
        rows = np.unique(later[confidence >= _WEIGHED])
        rows = rows[self.undecided[rows]]
        rows = rows[encoded(self.table, rows)]
        asked = np.flatnonzero(np.isin(later, rows) & (confidence >= _LEAST))
        asked = asked[np.argsort(later[asked], kind="stable")]
        of_entities = []
        parts = np.split(asked, later[asked].searchsorted(rows))[1:]
        for row, own in zip(rows.tolist(), parts, strict=True):
            ranked = self.ranking.rank(row, guessed)
            shares = {
                guessed.item(each.antecedent): each.confidence
                for each in ranked
                if each.antecedent is not None
            }
            of_entities += [shares.get(chain, 0) for chain in guessed[earlier[own]].tolist()]
            if ranked[0].antecedent is not None:
                guessed[row] = guessed[ranked[0].antecedent]
        both = np.array([confidence[asked], of_entities]).clip(_LEAST_SHARE, 1 - _LEAST_SHARE)
        odds = np.sqrt((both / (1 - both)).prod(axis=0))
        table, earlier, later = self.table, earlier[asked], later[asked]
        sentences = np.maximum(1, table.sentence[later] - table.sentence[earlier])
        odds /= np.where(table.kind[later] == Kind.PRONOUN, sentences, 1)
        confidence[asked] = odds / (1 + odds)

    def _chosen(self, links: ScoredLinks) -> ScoredLinks:
        """A mention's likeliest links. If none leads into its chain, the link that does."""
        if self.scope != "likely":
            return links
        earlier, later, confidence = links
        likely = (links.places() < _KEPT) & (confidence >= _LEAST)
        kept = likely.copy()
        for chains, previous in zip(self.chains, self._previous, strict=True):
            served = later[likely & (chains[earlier] == chains[later])]
            kept |= (previous[later] == earlier) & ~np.isin(later, served)
        return links.chosen(kept)
