"""What the likely links say of the chains: which mentions stray, and which chains may be one."""

from dataclasses import replace

import numpy as np

from corefmap.core.annotation.rows import ChainRows
from corefmap.core.document import IntArray
from corefmap.core.session.links import LinkSet
from corefmap.core.session.odd_links import same_in

_LIKELY, _MARGIN = 0.6, 0.4  # of a stray's link out of its chain, and over its best link inside
_SUREST = 0.99


def strays(likely: LinkSet, rows: ChainRows) -> LinkSet:
    """For each annotated mention that fits another chain far better, its link there.

    The clearest case comes first.
    """
    inside = rows.number[likely.earlier] == rows.number[likely.later]
    own = np.zeros(len(rows.chain), np.float32)
    np.maximum.at(own, likely.later[inside], likely.confidence[inside])
    # A mention that later ones of its chain point to is less out of place.
    held = np.zeros(len(rows.chain), np.float32)
    np.maximum.at(held, likely.earlier[inside], likely.confidence[inside])
    margin = likely.confidence - own[likely.later]
    found = np.flatnonzero(~inside & (likely.confidence >= _LIKELY) & (margin >= _MARGIN))
    later = likely.later[found]
    annotated = rows.marked[later] | (rows.chain[later] < later)
    found = found[annotated & (rows.chain[likely.earlier[found]] >= 0)]
    found = found[np.argsort(held[likely.later[found]] / 4 - margin[found], kind="stable")]
    return likely.at(found[np.sort(np.unique(likely.later[found], return_index=True)[1])])


def against_key(links: LinkSet, rows: ChainRows, key: IntArray) -> LinkSet:
    """For each mention that a response links otherwise than its key, one such link."""
    ends = links.earlier, links.later
    found = np.flatnonzero(same_in(key, *ends) != same_in(rows.chain, *ends))
    return links.at(found[np.unique(links.later[found], return_index=True)[1]])


def between_chains(likely: LinkSet, rows: ChainRows) -> LinkSet:
    """One link for each two chains that may be one entity, the likeliest two first.

    Its confidence is that of the chains. Either the later chain begins with a likely link to the
    other, or much of the smaller chain has such links.
    """
    one, other = rows.chain[likely.earlier], rows.chain[likely.later]
    crossing = np.flatnonzero((one != other) & (one >= 0) & (other >= 0))
    crossing = crossing[np.argsort(-likely.confidence[crossing], kind="stable")]
    # Each mention speaks once for each other chain, with its likeliest link.
    voices = likely.later[crossing].astype(np.int64) << 32 | one[crossing]
    crossing = crossing[np.sort(np.unique(voices, return_index=True)[1])]
    links, one, other = likely.at(crossing), one[crossing], other[crossing]
    pairs = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    _, best, pair = np.unique(pairs, return_index=True, return_inverse=True)
    smaller = np.minimum(rows.size[one[best]], rows.size[other[best]])
    confidence = (np.bincount(pair, links.confidence, len(best)) / smaller).astype(np.float32)
    begins = links.later == other
    np.maximum.at(confidence, pair[begins], links.confidence[begins])
    chosen = replace(links.at(best), confidence=np.minimum(confidence, np.float32(_SUREST)))
    return chosen.at(np.argsort(-confidence, kind="stable"))
