"""Score one annotation of a document against another."""

from dataclasses import dataclass

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.same_text import line_up
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.evaluation.matching import Match, Zeros, match_mentions
from corefmap.core.evaluation.metrics import Scores, score_chains


@dataclass(frozen=True)
class MatchedChains:
    """A key and a response, with the chains of both in the key's ids.

    An unmatched response mention is `~id`.
    """

    key: AlignedAnnotation
    response: AlignedAnnotation
    key_chains: list[list[int]]
    response_chains: list[list[int]]
    matched: dict[int, int]  # response ids to key ids

    @classmethod
    def of(
        cls,
        key: AlignedAnnotation,
        response: AlignedAnnotation,
        singletons: bool = True,
        match: Match = "exact",
        zeros: Zeros = "dependent",
    ) -> "MatchedChains":
        sides = [
            side.chains(singletons, side.zeros if zeros == "ignore" else ())
            for side in (key, response)
        ]
        ours, theirs = ([id for chain in chains for id in chain] for chains in sides)
        matched = match_mentions(key, response, ours, theirs, match, zeros)
        renamed = [[matched.get(id, ~id) for id in chain] for chain in sides[1]]
        return cls(key, response, sides[0], renamed, matched)

    def scores(self) -> Scores:
        return score_chains(self.key_chains, self.response_chains)

    def among_shared(self) -> "MatchedChains":
        """Without the mentions that only one side has."""
        shared = {id for chain in self.response_chains for id in chain if id >= 0}
        ours, theirs = (
            [kept for chain in chains if (kept := [id for id in chain if id in shared])]
            for chains in (self.key_chains, self.response_chains)
        )
        return MatchedChains(self.key, self.response, ours, theirs, self.matched)


def compare(
    key: Snapshot,
    response: Snapshot,
    singletons: bool = True,
    match: Match = "exact",
    zeros: Zeros = "dependent",
) -> MatchedChains:
    """Texts that do not line up are an error."""
    theirs = AlignedAnnotation(response, line_up(key.document, response.document))
    return MatchedChains.of(AlignedAnnotation(key), theirs, singletons, match, zeros)


def score(
    key: Snapshot, response: Snapshot, singletons: bool = True, match: Match = "exact"
) -> Scores:
    return compare(key, response, singletons, match).scores()
