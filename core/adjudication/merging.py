"""Write a grouping of several annotators' mentions down as one snapshot."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot, SpeechRole
from corefmap.core.document import Mention
from corefmap.core.document.messages import quote
from corefmap.core.errors import Problem
from corefmap.core.evaluation.label_values import distinct_labels, uncontradicted
from corefmap.core.evaluation.opinions import Opinions, TeamMention, TeamRelation

_QUOTED = 80  # code points that are enough to show where a quotation starts


@dataclass(eq=False)
class MergedChain:
    """A chain of the result, made of the team's mentions."""

    mentions: list[TeamMention]
    settled: bool = True
    notes: dict[str, str] = field(default_factory=dict)  # its name, type, cast id and attributes

    def entities(self, opinions: Opinions) -> dict[str, Entity]:
        """For each annotator who has one, their entity that holds most of this chain."""
        found = {}
        for who, name in enumerate(opinions.annotators):
            chains = [chain for m in self.mentions if (chain := m.opinions[who].chain) >= 0]
            if chains:
                most = chains[0] if len(chains) == 1 else Counter(chains).most_common(1)[0][0]
                found[name] = opinions.entity(who, most)
        return found


def merged_snapshot(
    opinions: Opinions,
    chains: Sequence[MergedChain],
    non_referring: Sequence[TeamMention],
    relations: Iterable[TeamRelation],
    problems: Iterable[Problem] = (),
    voted: Mapping[TeamMention, dict[str, str]] | None = None,
) -> Snapshot:
    """Everybody's notes come along, each under its author's name.

    The first annotator's mentions keep their ids, by which a writer finds their other attributes.
    A mention gets the attributes that were `voted` for it, or else those that nobody contradicts.
    """
    kept = {*non_referring, *(mention for chain in chains for mention in chain.mentions)}
    unused = max((m.id for v in opinions.versions for m in v.snapshot.mentions), default=-1) + 1
    ids, mentions = {}, []
    for number, each in enumerate(opinions.mentions, unused):
        if each in kept:
            ids[each] = each.opinions[0].id if each.opinions[0].spans else number
            mentions.append(_commonest_mention(each, ids[each]))
    mentions.sort(key=lambda mention: mention.order)
    row = {mention.id: row for row, mention in enumerate(mentions)}

    def in_order(some: Iterable[TeamMention]) -> list[int]:
        return sorted(map(ids.__getitem__, some), key=row.__getitem__)

    entities = [Entity.with_notes(tuple(in_order(c.mentions)), c.settled, c.notes) for c in chains]
    notes = {mention: by_annotator(said) for mention, said in opinions.notes.items()}
    lost_notes = [
        problem_at(opinions, mention, f"is left out, with the note {note}")
        for mention, note in notes.items()
        if mention not in kept
    ]
    given = {each: uncontradicted(each.attributes) for each in ids} if voted is None else voted
    voices, lost_voices = _voices(opinions, ids)
    schemes = distinct_labels(version.snapshot.scheme for version in opinions.versions)
    return Snapshot(
        opinions.document,
        mentions,
        sorted(entities, key=lambda entity: row[entity.mentions[0]]),
        non_referring=in_order(non_referring),
        relations=[Relation(r.kind, ids[r.anaphor], ids[r.antecedent], r.label) for r in relations],
        unsure={ids[mention]: note for mention, note in notes.items() if mention in kept},
        scheme=schemes[0] if len(schemes) == 1 else "",
        adjudicated=True,
        problems=[*problems, *lost_notes, *lost_voices, *_unplaced(opinions)],
        attributes={ids[mention]: values for mention, values in given.items() if values},
        voices=voices,
    )


def by_annotator(said: Mapping[str, str]) -> str:
    """What each annotator says, on one line."""
    return "; ".join(f"{name}: {words or 'unsure'}" for name, words in said.items())


def problem_at(opinions: Opinions, mention: TeamMention, message: str) -> Problem:
    document = opinions.document
    return Problem(
        f"{document.name}: {quote(document.wording(Mention(0, mention.spans)))} {message}"
    )


def _commonest_mention(mention: TeamMention, id: int) -> Mention:
    spans = mention.spans
    heads = [o.head for o in mention.opinions if o.spans == spans and o.head is not None]
    return Mention(id, spans, max(heads, key=heads.count, default=None))


def _voices(
    opinions: Opinions, ids: Mapping[TeamMention, int]
) -> tuple[dict[tuple[int, SpeechRole], int], list[Problem]]:
    """The speakers and addressees on which more than half of those who name one agree."""
    voices, problems = {}, []
    for (start, role), named in opinions.voices.items():
        support = {
            mention: sum(mention.chains[who] == own.chains[who] for who, own in named.items())
            for mention in named.values()
            if mention in ids
        }
        if 2 * max(support.values(), default=0) > len(named):
            voices[start, role] = ids[max(support, key=support.__getitem__)]
        else:
            document = opinions.document
            words = quote(" ".join(document.text[start : start + _QUOTED].split()))
            message = f"{words} gets no {role}, for want of a majority"
            problems.append(Problem(f"{document.name}: {message}"))
    return voices, problems


def _unplaced(opinions: Opinions) -> list[Problem]:
    return [
        Problem(
            f"{opinions.document.name}: "
            f"{quote(version.snapshot.document.wording(version.mentions[id]))}"
            f" of {name} is left out, since the text of the result lacks it"
        )
        for name, version in zip(opinions.annotators, opinions.versions, strict=True)
        for id, spans in version.spans.items()
        if not spans
    ]
