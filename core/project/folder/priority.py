"""Which documents to annotate next."""

import msgspec

from corefmap.core.project.index.result_cache import ResultCache

_OPENING_EFFORT = 20  # in mentions; it also keeps a tiny document from leading by chance


class Priority(msgspec.Struct, frozen=True):
    """How much the resolvers disagree about one document. A finished one scores 0."""

    name: str
    unsettled: int  # mentions
    disputed: float  # the sum over those of the voters' disagreement, each from 0 to 1

    @property
    def score(self) -> float:
        """Disagreement per unit of effort."""
        return self.disputed / (self.unsettled + _OPENING_EFFORT)


_CACHE = ResultCache("ranking", list[Priority])  # those of each source's documents
cached_priorities, cache_priorities = _CACHE.get, _CACHE.put
