"""Annotated documents as a resolver will meet them: a table, and the right chain for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray, Mention
from corefmap.core.language.features.categories import Kind
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable, describe

UNKNOWN_LANGUAGE = "und"
_SLIPS, _SLIP_REACH = 0.35, 12  # most of those drawn are implausible, or right after all


@dataclass(frozen=True)
class Example:
    table: MentionTable
    chains: IntArray  # NONE for a non-referring mention
    scheme: str
    slips: float = 0  # the share of pronouns for which a wrong chain is drawn

    def history(self) -> IntArray:
        """The chains as later mentions see them. With no annotator, some earlier choices err."""
        table, random = self.table, np.random.default_rng(len(self.table))
        rows = np.arange(len(table))
        others = np.maximum(rows - random.integers(1, _SLIP_REACH, len(rows)), 0)
        agreeing = (table.number, table.gender, table.animacy)
        plausible = np.all([column[others] & column for column in agreeing], 0)
        slipped = (table.kind == Kind.PRONOUN) & plausible & (random.random(len(rows)) < self.slips)
        return np.where(slipped, self.chains[others], self.chains)


def given(snapshot: Snapshot, scheme: str, singletons: bool = True) -> Example:
    """With its own mentions. Those that nobody has settled teach nothing, and are left out."""
    chains = dict.fromkeys(snapshot.non_referring if singletons else (), NONE)
    for number, entity in enumerate(snapshot.entities):
        if entity.settled and (singletons or len(entity.mentions) > 1):
            chains.update(dict.fromkeys(entity.mentions, number))
    mentions = [mention for mention in snapshot.mentions if mention.id in chains]
    right = np.array([chains[mention.id] for mention in mentions], np.int32)
    return Example(describe(snapshot.document, mentions), right, scheme)


def detected(example: Example, proposals: Sequence[Mention]) -> Example:
    """With the app's proposals. Each takes the chain of the mention with its span, or its head."""
    known = example.table
    table = describe(known.document, proposals)
    spans = {mention.spans: row for row, mention in enumerate(known.mentions)}
    rows = np.array([spans.get(mention.spans, NONE) for mention in proposals], np.int32)
    by_head = known.rows_headed_by(table.head)
    rows = np.where((rows == NONE) & ~np.isin(by_head, rows), by_head, rows)
    alone = np.arange(len(table), dtype=np.int32) + example.chains.max(initial=0) + 1
    chains = np.where(rows == NONE, alone, np.append(example.chains, NONE)[rows])
    return Example(table, chains.astype(np.int32), example.scheme, _SLIPS)


def foreign(example: Example) -> Example:
    """As if in a language with no word lists, no vectors and no word that the model knows."""
    document = replace(example.table.document, lang=UNKNOWN_LANGUAGE)
    return replace(example, table=describe(document, example.table.mentions))


def opening(example: Example, size: int) -> Example:
    """Only its first mentions, as in a short text."""
    table = example.table
    return Example(
        describe(table.document, table.mentions[:size], table),
        example.chains[:size],
        example.scheme,
    )
