"""What an export leaves out or changes, counted over all of its documents."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

from msgspec import structs

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.formats.mention_fields import count_values

_EXTRAS: dict[str, Callable[[Snapshot], int]] = {
    "'different' judgement": lambda snapshot: len(snapshot.different),
    "non-referring mention": lambda snapshot: len(snapshot.non_referring),
    "unsure note": lambda snapshot: len(snapshot.unsure),
    "bridging link": lambda snapshot: sum(r.kind == "bridge" for r in snapshot.relations),
    "split antecedent": lambda snapshot: sum(r.kind == "split" for r in snapshot.relations),
    "entity name": lambda snapshot: sum(bool(entity.name) for entity in snapshot.entities),
    "entity type": lambda snapshot: sum(bool(entity.type) for entity in snapshot.entities),
    "attribute value": count_values,
    "cast id": lambda snapshot: sum(bool(entity.cast) for entity in snapshot.entities),
}
FIELDS = ("attribute value", "cast id")  # held by a format with named values on its mentions


class Losses:
    """The counts of what one export has dropped or changed."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._counts: Counter[tuple[str, str]] = Counter()

    def note(self, count: int, noun: str, sentence: str) -> None:
        """`sentence` has `{}` where the counted noun goes."""
        self._counts[noun, sentence] += count

    def drop(self, count: int, noun: str) -> None:
        self.note(count, noun, f"dropped {{}}, which {self._format} cannot hold")

    def respell(self, noun: str, given: str, written: str) -> None:
        """Count one label that the format cannot hold as it is."""
        if given != written:
            self.note(1, noun, f"changed {{}} from '{given}' to '{written}' for {self._format}")

    def drop_extras(self, snapshot: Snapshot, held: Collection[str] = ()) -> None:
        """Count all that a snapshot has besides its chains, but for the kinds in `held`."""
        for noun, count in _EXTRAS.items():
            if noun not in held:
                self.drop(count(snapshot), noun)

    def drop_speakers(self, snapshot: Snapshot) -> None:
        """Those of `Name:` turns are not lost, since they stand in the text."""
        if not snapshot.document.turns:
            self.drop(len({*snapshot.document.speakers} - {""}), "speaker")

    def messages(self) -> list[str]:
        return [
            text.replace("{}", counted(n, noun), 1) for (noun, text), n in self._counts.items() if n
        ]


def without_mentions(snapshot: Snapshot, ids: Collection[int]) -> Snapshot:
    """A snapshot less some mentions, with nothing left that names them."""
    if not ids:
        return snapshot
    gone = set(ids)
    position = {mention.id: number for number, mention in enumerate(snapshot.mentions)}
    entities = [
        structs.replace(entity, mentions=kept)
        for entity in snapshot.entities
        if (kept := tuple(id for id in entity.mentions if id not in gone))
    ]
    return replace(
        snapshot,
        mentions=[mention for mention in snapshot.mentions if mention.id not in gone],
        entities=sorted(entities, key=lambda entity: position[entity.mentions[0]]),
        different=[pair for pair in snapshot.different if gone.isdisjoint(pair)],
        non_referring=[id for id in snapshot.non_referring if id not in gone],
        relations=[r for r in snapshot.relations if gone.isdisjoint((r.anaphor, r.antecedent))],
        unsure={id: note for id, note in snapshot.unsure.items() if id not in gone},
        attributes={id: values for id, values in snapshot.attributes.items() if id not in gone},
        voices={key: id for key, id in snapshot.voices.items() if id not in gone},
        letters={k: given for k, given in snapshot.letters.items() if given[0] not in gone},
    )


def writable_mentions(snapshot: Snapshot, losses: Losses, most: float = 1) -> Snapshot:
    """The referring mentions that have at most so many spans. Those with more count as lost."""
    snapshot = without_mentions(snapshot, snapshot.non_referring)
    broken = [mention.id for mention in snapshot.mentions if len(mention.spans) > most]
    losses.drop(len(broken), "discontinuous mention")
    return without_mentions(snapshot, broken)


def without_proposals(snapshot: Snapshot) -> Snapshot:
    """What the app proposed and nobody touched is not yet an annotation. A machine's output is."""
    if snapshot.machine_made:
        return snapshot
    return without_mentions(
        snapshot, [mention.id for mention in snapshot.mentions if mention.proposed]
    )
