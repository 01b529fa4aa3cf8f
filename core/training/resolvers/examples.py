"""Annotated documents as a resolver will meet them: a table, and the right chain for each row."""

from dataclasses import dataclass

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable, describe


@dataclass(frozen=True)
class AnnotatedTable:
    """The settled mentions of a document, with their chains."""

    table: MentionTable
    chains: IntArray  # NONE for a non-referring mention
    scheme: str


def settled_chains(snapshot: Snapshot) -> dict[int, int]:
    """By mention id. Those that nobody has settled teach nothing, and are left out."""
    chains = dict.fromkeys(snapshot.non_referring, NONE)
    for number, entity in enumerate(snapshot.entities):
        if entity.settled:
            chains.update(dict.fromkeys(entity.mentions, number))
    return chains


def annotated_table(snapshot: Snapshot, scheme: str) -> AnnotatedTable:
    chains = settled_chains(snapshot)
    mentions = [mention for mention in snapshot.mentions if mention.id in chains]
    right = np.array([chains[mention.id] for mention in mentions], np.int32)
    return AnnotatedTable(describe(snapshot.document, mentions), right, scheme)
