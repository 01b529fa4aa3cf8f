"""The resolver's confidence in single links, remembered while the advice lasts."""

from collections.abc import Sequence

import numpy as np

from core.workbench.links import Link
from core.workbench.workbench import Advice, Workbench

_REMEMBERED = 30_000


class Confidences:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._advice: Advice | None = None
        self._known: dict[Link, float] = {}

    def of(self, links: Sequence[Link]) -> list[float]:
        """Empty in blind work, and while the advice is behind the document."""
        bench = self._bench
        if not bench.advice or not bench.advised or bench.options.blind:
            return []
        if self._advice is not bench.advice or len(self._known) > _REMEMBERED:
            self._advice, self._known = bench.advice, {}
        if missing := [link for link in links if link not in self._known]:
            found = bench.advice.ranking.link_confidence(*np.array(missing, np.int32).T)
            self._known.update(zip(missing, found.tolist(), strict=True))
        return [self._known[link] for link in links]
