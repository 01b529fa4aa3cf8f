"""The resolver's confidence in single links, remembered while the suggestions last."""

from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from corefmap.core.session.links import Link
from corefmap.core.session.session import Session, Suggestions

_REMEMBERED = 30_000


class Confidences:
    """What the matrix shades its open links by."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._suggestions: Suggestions | None = None
        self._known: LRUCache[Link, float] = LRUCache(_REMEMBERED)

    def of(self, links: Sequence[Link]) -> list[float]:
        """Empty in blind work, and while the suggestions are for other mentions."""
        session = self._session
        if not (session.suggestions and session.suggestions_usable) or session.options.blind:
            return []
        if session.suggestions.order is not session.annotation.order:
            return []
        if self._suggestions is not session.suggestions:
            self._suggestions, self._known = session.suggestions, LRUCache(_REMEMBERED)
        found = {link: self._known[link] for link in links if link in self._known}
        if missing := [link for link in links if link not in found]:
            new = session.suggestions.ranking.link_confidence(*np.array(missing, np.int32).T)
            for link, confidence in zip(missing, new.tolist(), strict=True):
                found[link] = self._known[link] = confidence
        return [found[link] for link in links]
