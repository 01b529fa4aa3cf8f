"""Several documents as one, and the chains found in that as the chains of each."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from msgspec import structs

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Mention, Tokens, Trees

_BETWEEN = "\n\n"


class JoinedText:
    """Documents in one language that have their tokens, one after another."""

    def __init__(self, parts: Sequence[Snapshot]) -> None:
        self._parts = parts
        documents = [each.document for each in parts]
        self._offsets = list(
            accumulate((len(d.text) + len(_BETWEEN) for d in documents), initial=0)
        )
        self._tokens = list(accumulate((len(each.tokens) for each in documents), initial=0))

    def whole(self) -> Snapshot:
        """With the mentions of all parts."""
        if len(self._parts) == 1:
            return self._parts[0]
        mentions, apart = list[Mention](), []
        for part, offset in zip(self._parts, self._offsets, strict=False):
            ids = {each.id: id for id, each in enumerate(part.mentions, len(mentions))}
            mentions += (_moved(each, ids[each.id], offset) for each in part.mentions)
            apart += [ids[id] for id in part.non_referring]
        return Snapshot(
            self._document(), mentions, non_referring=apart, scheme=self._parts[0].scheme
        )

    def divided(self, resolved: Snapshot) -> list[Snapshot]:
        """The result for each part. The pieces of one entity keep its `cast`."""
        if len(self._parts) == 1:
            return [resolved]
        mentions: list[list[Mention]] = [[] for _ in self._parts]
        # Writers take a mention with one of the source's ids for that very mention.
        firsts = [max((m.id + 1 for m in part.mentions), default=0) for part in self._parts]
        places: dict[int, tuple[int, int]] = {}
        for mention in resolved.mentions:
            part = bisect_right(self._offsets, mention.start) - 1
            places[mention.id] = _, id = part, firsts[part] + len(mentions[part])
            mentions[part].append(_moved(mention, id, -self._offsets[part]))
        entities, apart = defaultdict(list), defaultdict(list)
        for entity in resolved.entities:
            pieces = defaultdict(list)
            for part, id in map(places.__getitem__, entity.mentions):
                pieces[part].append(id)
            for part, ids in pieces.items():
                entities[part].append(structs.replace(entity, mentions=tuple(ids)))
        for part, id in map(places.__getitem__, resolved.non_referring):
            apart[part].append(id)
        scores = resolved.document.head_scores
        return [
            replace(
                resolved,
                document=replace(
                    given.document, head_scores=scores[self._tokens[part] : self._tokens[part + 1]]
                ),
                mentions=mentions[part],
                entities=sorted(entities[part], key=lambda entity: entity.mentions[0]),
                non_referring=apart[part],
            )
            for part, given in enumerate(self._parts)
        ]

    def _document(self) -> Document:
        documents = [each.document for each in self._parts]
        placed = list(zip(documents, self._offsets, self._tokens, strict=False))
        tokens = Tokens(
            np.concatenate([each.tokens.starts + offset for each, offset, _ in placed]),
            np.concatenate([each.tokens.ends + offset for each, offset, _ in placed]),
            np.concatenate([each.tokens.sentences + first for each, _, first in placed]),
        )
        speakers = [s for d in documents for s in d.speakers or [""] * len(d.tokens.sentences)]
        text, parsed = _BETWEEN.join(d.text for d in documents), all(d.trees for d in documents)
        return Document(
            documents[0].name,
            text,
            tokens,
            Trees.joined([each.trees for each in documents]) if parsed else Trees(),
            len(text),
            documents[0].lang,
            speakers if any(speakers) else (),
            [first + zero for each, _, first in placed for zero in each.zeros],
            documents[0].format,
        )


def _moved(mention: Mention, id: int, by: int) -> Mention:
    spans = tuple((start + by, end + by) for start, end in mention.spans)
    return Mention(id, spans, None if mention.head is None else mention.head + by, mention.proposed)
