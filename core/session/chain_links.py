"""What the likely links say of the chains: which mentions stray, and which chains may be one."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import RowArray
from corefmap.core.annotation.rows import ChainRows
from corefmap.core.document import IntArray
from corefmap.core.session.links import LinkSet
from corefmap.core.session.odd_links import same_in

_STRAY = 2  # the least score of a stray, in log odds
_LEAST_LISTED, _MENTIONS_PER_STRAY = 12, 25  # more would no longer stand out
_FAINT = 0.3  # weaker links are most of the work, and make no two chains look alike
_SCATTERED = 0.6  # links from inside a chain may as well come from a few misplaced mentions
_POSSIBLE, _SUREST = 0.1, 0.99  # that two chains are one


def support(links: LinkSet, rows: ChainRows, ends: RowArray) -> NDArray[np.float32]:
    """For each mention, the likeliest link inside its chain in which it is one of the `ends`."""
    inside = rows.number[links.earlier] == rows.number[links.later]
    best = np.zeros(len(rows.chain), np.float32)
    np.maximum.at(best, ends[inside], links.confidence[inside])
    return best


def strays(likely: LinkSet, rows: ChainRows) -> tuple[LinkSet, RowArray]:
    """For each annotated mention that fits another chain far better, its link there; and its row.

    The clearest case comes first. Either end of a link may be the one that is out of place.
    """
    back, held = support(likely, rows, likely.later), support(likely, rows, likely.earlier)
    anaphor = rows.chain < np.arange(len(rows.chain))
    # A mention that later ones of its chain point to is less out of place. So is a first one,
    # which has no link back to lack.
    loose = -_log_odds(back) - _log_odds(held) / 3 - 2 * ~anaphor
    earlier, later, confidence = likely.earlier, likely.later, likely.confidence
    crossing = (rows.number[earlier] != rows.number[later]) & (rows.chain[earlier] >= 0)
    by_earlier = anaphor[earlier] & (loose[earlier] > loose[later] + 2) & (confidence >= 0.5)
    blamed = np.where(by_earlier, earlier, later)
    score = _log_odds(confidence) / 2 + loose[blamed]
    annotated = anaphor[blamed] | (rows.marked[blamed] & (confidence >= 0.5))
    found = np.flatnonzero(crossing & annotated & (score >= _STRAY) & (confidence > back[blamed]))
    found = found[np.argsort(-score[found], kind="stable")]
    found = found[np.sort(np.unique(blamed[found], return_index=True)[1])]
    found = found[: max(_LEAST_LISTED, len(rows.chain) // _MENTIONS_PER_STRAY)]
    return likely.at(found), blamed[found]


def _log_odds(confidence: NDArray[np.float32]) -> NDArray[np.float32]:
    inside = confidence.clip(0.03, 0.998)
    return np.log(inside / (1 - inside))


def against_key(links: LinkSet, rows: ChainRows, key: IntArray) -> LinkSet:
    """For each mention that a response links otherwise than its key, one such link."""
    ends = links.earlier, links.later
    found = np.flatnonzero(same_in(key, *ends) != same_in(rows.chain, *ends))
    return links.at(found[np.unique(links.later[found], return_index=True)[1]])


def between_chains(likely: LinkSet, rows: ChainRows) -> LinkSet:
    """One link for each two chains that may be one entity, the most promising two first.

    Its confidence is that of the chains. Either the later chain begins with a likely link to the
    other, or many mentions on both sides have such links.
    """
    one, other = rows.chain[likely.earlier], rows.chain[likely.later]
    crossing = np.flatnonzero((one != other) & ((one | other) >= 0) & (likely.confidence >= _FAINT))
    crossing = crossing[np.argsort(-likely.confidence[crossing], kind="stable")]
    links, one, other = likely.at(crossing), one[crossing], other[crossing]
    pairs = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    _, best, pair = np.unique(pairs, return_index=True, return_inverse=True)
    # A link of a mention that is out of place in its own chain says little about that chain.
    first = rows.chain == np.arange(len(rows.chain))
    belongs = np.where(first, 1, np.minimum(1, 0.3 + 1.4 * support(likely, rows, likely.later)))
    trusted = (links.confidence * belongs[links.earlier] * belongs[links.later]).astype(np.float32)
    # On each side, a mention counts once, with its likeliest link. The poorer side decides.
    sides = np.where(one < other, [links.earlier, links.later], [links.later, links.earlier])
    once = (np.unique(pair << 32 | side, return_index=True)[1] for side in sides)
    sums = [np.bincount(pair[each], trusted[each], len(best)) for each in once]
    smaller = np.minimum(rows.size[one[best]], rows.size[other[best]])
    confidence = (_SCATTERED * np.minimum(*sums) / smaller).astype(np.float32)
    begins = links.later == other
    np.maximum.at(confidence, pair[begins], trusted[begins])
    chosen = replace(links.at(best), confidence=np.minimum(confidence, np.float32(_SUREST)))
    # To merge two long chains mends more than to take in a single mention.
    promise = confidence * (3 - 1 / smaller)
    kept = np.flatnonzero(confidence >= _POSSIBLE)
    return chosen.at(kept[np.argsort(-promise[kept], kind="stable")])
