"""The entities of a document as a page lists them, with the app's letters and colours."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import IntArray, Mention
from corefmap.core.document.messages import quote
from corefmap.core.session import Session
from corefmap.core.session.entities import best_wording
from corefmap.core.session.letters import COLOURS, EntityLetters, SharedLetters

_WORDINGS = 4
_CANDIDATES = 12  # wordings among which a name is chosen
_TICKS = 100  # places on an entity's timeline


@dataclass(frozen=True)
class ShownChain:
    """An entity that has a letter."""

    entity: Entity
    letter: str
    colour: int
    name: str
    wordings: list[str]  # the commonest, besides the name
    ticks: list[int]  # where it is mentioned, in hundredths of the text


def name_of(session: Session, entity: Entity) -> str:
    """As in the app, but a long chain is named after one of its commonest wordings.

    In a novel, a character's first mentions may all be "a gentleman" and "he".
    """
    if entity.name:
        return entity.name
    rows: list[int] = session.annotation.order.row_of[list(entity.mentions)].tolist()
    if len(rows) > _CANDIDATES:
        wordings = list(map(session.wording, rows))
        rows = [rows[wordings.index(w)] for w, _ in Counter(wordings).most_common(_CANDIDATES)]
    return best_wording(session, rows)


class ShownAnnotation:
    """One annotation of a text: a document's, or one side of a diff."""

    def __init__(self, snapshot: Snapshot, shared: SharedLetters | None = None) -> None:
        self.snapshot = snapshot
        self.session = Session(snapshot.document, Annotation.imported(snapshot))
        self.letters = EntityLetters(self.session, shared)
        self.mentions = {mention.id: mention for mention in snapshot.mentions}
        self.entity_of = {id: entity for entity in snapshot.entities for id in entity.mentions}
        self._lone_chains = shared is not None  # they may stand for a chain of the key
        self._text = snapshot.document.text
        chains = filter(None, map(self._chain, snapshot.entities))
        self.chains = sorted(chains, key=lambda chain: -len(chain.entity.mentions))
        self.chain_of = {id: chain for chain in self.chains for id in chain.entity.mentions}
        self.singletons = [e for e in snapshot.entities if e.mentions[0] not in self.chain_of]
        self._relations: dict[int, list[str]] = {}
        for each in snapshot.relations:
            verb = "includes" if each.kind == "split" else "bridges to"
            words = f"{verb} {quote(self.name_at(each.antecedent))}"
            self._relations.setdefault(each.anaphor, []).append(words)

    def wording(self, id: int) -> str:
        return self.snapshot.document.wording(self.mentions[id])

    def name_at(self, id: int) -> str:
        return self.chain_of[id].name if id in self.chain_of else self.wording(id)

    def notes(self, id: int) -> list[str]:
        """What is said of a mention, apart from what its chain's line in the list says."""
        snapshot, entity = self.snapshot, self.entity_of.get(id)
        notes = [] if entity else ["non-referring"]
        if entity and id not in self.chain_of:
            notes += filter(None, [entity.name, entity.type, *map(": ".join, entity.attributes)])
        if id in snapshot.unsure:
            notes.append(": ".join(filter(None, ["unsure", snapshot.unsure[id]])))
        values = snapshot.attributes.get(id)
        return [
            *notes,
            *self._relations.get(id, ()),
            *map(": ".join, values.items() if values else ()),
        ]

    def chain_numbers(self, mentions: list[Mention]) -> IntArray:
        """For each of some mentions, the number of its chain here, or -1."""
        numbers = {id: n for n, chain in enumerate(self.chains) for id in chain.entity.mentions}
        return np.array([numbers.get(mention.id, -1) for mention in mentions], np.int32)

    def _chain(self, entity: Entity) -> ShownChain | None:
        ids = entity.mentions
        if len(ids) == 1 and not self._lone_chains:
            return None
        row = int(self.session.annotation.order.row_of[ids[0]])
        if (letter := self.letters.letter(row)) is None:
            return None
        name, spellings = name_of(self.session, entity), dict[str, str]()
        counts = Counter(spellings.setdefault(w.lower(), w) for w in map(self.wording, ids))
        wordings = [w for w, _ in counts.most_common(_WORDINGS + 1) if w.lower() != name.lower()]
        ticks = sorted({self.mentions[id].start * _TICKS // len(self._text) for id in ids})
        colour = letter.colour % COLOURS
        return ShownChain(entity, letter.text, colour, name, wordings[:_WORDINGS], ticks)
