"""Comparing a snapshot with the file that it came from, so that only edits are written."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.draft import DraftMention


def model_name(snapshot: Snapshot) -> str:
    """On one line. Only a machine-made document has one."""
    return " ".join(snapshot.made_with.split()) if snapshot.machine_made else ""


_COMPARED: dict[str, Callable[[Any], object]] = {
    "mentions": lambda mentions: {each.id: (each.spans, each.head) for each in mentions},
    "entities": lambda entities: {frozenset(each.mentions): each.notes() for each in entities},
    "attributes": dict,
    "relations": set,
    "different": lambda pairs: set(map(frozenset, pairs)),
    "non_referring": set,
    "unsure": dict,
}


def unedited(snapshot: Snapshot, original: Snapshot) -> bool:
    def same(name: str) -> bool:
        own, other = getattr(snapshot, name), getattr(original, name)
        return own is other or _COMPARED[name](own) == _COMPARED[name](other)

    own, other = ((s.machine_made, model_name(s), len(s.mentions)) for s in (snapshot, original))
    return own == other and all(map(same, _COMPARED))


def inherited_ids(snapshot: Snapshot, found: Sequence[DraftMention]) -> dict[int, str]:
    """The file's chain ids by entity index. Each goes to the entity with most of its mentions."""
    shares = Counter(
        (index, chain)
        for index, entity in enumerate(snapshot.entities)
        for id in entity.mentions
        if id < len(found) and isinstance(chain := found[id].chain, str)
    )
    ids: dict[int, str] = {}
    given = set()
    for (index, chain), _ in shares.most_common():
        if index not in ids and chain not in given:
            ids[index] = chain
            given.add(chain)
    return ids


def retyped_mentions(
    snapshot: Snapshot, original: Snapshot, found: Sequence[DraftMention]
) -> set[int]:
    """The mentions that must be written with the type of their entity.

    Where a file's types differ within chains, as "name" and "pronoun" do, a mention takes its own
    type along to another chain.
    """
    uniform = all(found[id].type == e.type for e in original.entities for id in e.mentions)
    was = {id: entity.type for entity in original.entities for id in entity.mentions}
    result: set[int] = set()
    for entity in snapshot.entities:
        changed = [id for id in entity.mentions if was.get(id) != entity.type]
        chosen = entity.type and len(changed) == len(entity.mentions)
        result.update(changed if uniform or chosen else (id for id in changed if id not in was))
    return result


def fresh_ids(prefix: str, taken: set[str], first: int = 1) -> Iterator[str]:
    return (id for number in count(first) if (id := f"{prefix}{number}") not in taken)


def distinct_names(names: Sequence[str]) -> list[str]:
    """Names that differ even where case is ignored: a second `story` becomes `story-2`."""
    taken = {name.casefold() for name in names}
    suffixes: dict[str, Iterator[str]] = {}
    result = []
    for name in names:
        key = name.casefold()
        if key in suffixes:
            name += next(suffixes[key]).removeprefix(key)
        else:
            suffixes[key] = fresh_ids(f"{key}-", taken, 2)
        result.append(name)
    return result


def encode_as_source(content: str, snapshots: Sequence[Snapshot], format: str) -> bytes:
    """In the encoding of the source, if all documents are written back to one and it suffices."""
    codecs = {
        each.document.source["encoding"] if each.document.format == format else "utf_8"
        for each in snapshots
    }
    try:
        return content.encode(codecs.pop() if len(codecs) == 1 else "utf_8")
    except UnicodeEncodeError:
        return content.encode()
