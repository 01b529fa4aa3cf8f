"""Write a grouping of several annotators' mentions down as one snapshot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot
from corefmap.core.document import Mention
from corefmap.core.errors import Problem
from corefmap.core.evaluation.opinions import Item, Opinions


def mention_of(opinions: Opinions, item: Item, who: int, id: int) -> Mention:
    """An annotator's mention in the common offsets, with the head if they name one."""
    version, opinion = opinions.versions[who], item.opinions[who]
    head = version.mentions[opinion.id].head
    return Mention(id, opinion.spans, None if head is None else version.alignment.offset(head))


def merged(
    opinions: Opinions,
    settled: Sequence[Sequence[Item]],
    unsettled: Sequence[Sequence[Item]],
    non_referring: Sequence[Item],
) -> Snapshot:
    """Names, types and relations come along by majority.

    The first annotator's mentions keep their ids, by which a writer finds their other attributes.
    """
    kept = {item for chain in (*settled, *unsettled, non_referring) for item in chain}
    unused = max((m.id for v in opinions.versions for m in v.snapshot.mentions), default=-1) + 1
    mentions: dict[Item, Mention] = {}
    for number, item in enumerate(opinions.items, unused):
        if item in kept:
            who = [opinion.spans for opinion in item.opinions].index(item.spans)
            id = item.opinions[0].id if item.opinions[0].spans else number
            mentions[item] = mention_of(opinions, item, who, id)
    in_order = sorted(mentions.values(), key=lambda mention: mention.order)
    row = {mention.id: row for row, mention in enumerate(in_order)}

    def entity(chain: Sequence[Item], is_settled: bool) -> Entity:
        ids = tuple(sorted((mentions[item].id for item in chain), key=row.__getitem__))
        theirs = [
            version.snapshot.entities[opinion.chain]
            for item in chain
            for version, opinion in zip(opinions.versions, item.opinions, strict=True)
            if opinion.chain >= 0
        ]
        name = _commonest(e.name for e in theirs) if is_settled else ""
        return Entity(ids, is_settled, name, _commonest(e.type for e in theirs))

    entities = [entity(c, True) for c in settled] + [entity(c, False) for c in unsettled]
    relations, lost = _relations(opinions, mentions, [*settled, *unsettled])
    return Snapshot(
        opinions.document,
        in_order,
        sorted(entities, key=lambda entity: row[entity.mentions[0]]),
        non_referring=sorted((mentions[item].id for item in non_referring), key=row.__getitem__),
        relations=relations,
        problems=[*lost, *_unplaced(opinions)],
    )


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")


def _relations(
    opinions: Opinions, mentions: dict[Item, Mention], chains: Sequence[Sequence[Item]]
) -> tuple[list[Relation], list[Problem]]:
    """Two annotators agree on a relation if it ties the same two merged chains."""
    chain_of = {item: number for number, chain in enumerate(chains) for item in chain}
    votes: dict[tuple[str, int, int], dict[int, Relation]] = defaultdict(dict)
    left_out = 0
    for who, version in enumerate(opinions.versions):
        for relation in version.snapshot.relations:
            spans = (version.spans.get(id, ()) for id in (relation.anaphor, relation.antecedent))
            one, other = map(opinions.at.get, spans)
            if one in chain_of and other in chain_of and chain_of[one] != chain_of[other]:
                moved = Relation(
                    relation.kind, mentions[one].id, mentions[other].id, relation.label
                )
                anaphor = chain_of[one] if relation.kind == "split" else moved.anaphor
                votes[relation.kind, anaphor, chain_of[other]][who] = moved
            else:
                left_out += 1
    agreed = [next(iter(v.values())) for v in votes.values() if 2 * len(v) > len(opinions.versions)]
    left_out += len(votes) - len(agreed)
    message = f"bridges and split antecedents left out for want of a majority: {left_out}"
    return agreed, [Problem(f"{opinions.document.name}: {message}")] if left_out else []


def _unplaced(opinions: Opinions) -> list[Problem]:
    return [
        Problem(
            f'{opinions.document.name}: "{version.snapshot.document.wording(version.mentions[id])}"'
            f" of {name} is left out, since the text of {opinions.annotators[0]} lacks it"
        )
        for name, version in zip(opinions.annotators, opinions.versions, strict=True)
        for id, spans in version.spans.items()
        if not spans
    ]
