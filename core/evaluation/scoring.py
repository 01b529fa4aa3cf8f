"""Score one annotation of a document against another."""

from core.annotation.snapshot import Snapshot
from core.document import Span
from core.evaluation.metrics import Scores, score_chains


def _chains(snapshot: Snapshot, singletons: bool) -> list[list[tuple[Span, ...]]]:
    spans = {mention.id: mention.spans for mention in snapshot.mentions}
    seen: set[tuple[Span, ...]] = set()
    chains = []
    for entity in snapshot.entities:
        chain = list(dict.fromkeys(spans[m] for m in entity.mentions if spans[m] not in seen))
        seen.update(chain)
        if len(chain) > (0 if singletons else 1):
            chains.append(chain)
    return chains


def score(key: Snapshot, response: Snapshot, singletons: bool = True) -> Scores:
    return score_chains(_chains(key, singletons), _chains(response, singletons))
