"""Several annotators' work on the same documents."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from msgspec import structs

from corefmap.core.adjudication.merging import by_annotator
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.edits import Flag, How, Judge, Place
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.document.messages import counted
from corefmap.core.errors import Problem
from corefmap.core.evaluation.label_values import Labels
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.evaluation.unread import UnreadText
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.project.settings.project_cast import cast_of
from corefmap.core.project.settings.project_file import project_of


@dataclass(frozen=True)
class AnnotatorWork:
    """One annotator's annotation of one document. Only a journal tells how it was made."""

    file: Path
    snapshot: Snapshot
    unread: UnreadText = field(default_factory=UnreadText)
    decided: Counter[How] = field(default_factory=Counter)  # mentions, by their last decision
    blind: bool = False  # in every sitting
    proposed: frozenset[int] = frozenset()  # ids of the mentions that a machine found
    digest: str = ""  # of a journal, as it was read
    found_in: Path | None = None  # the folder or source that was named, if not the file itself
    found_as: str = ""  # the value of --as that finds it there
    left_out: tuple[str, ...] = ()  # others who have work there, but were not asked for
    finished: bool = False

    @classmethod
    def of_journal(cls, loaded: LoadedJournal) -> "AnnotatorWork":
        snapshot, facts = loaded.snapshot(), loaded.annotation.facts
        if facts.notes["cast"] and (cast := cast_of(loaded.path)):
            snapshot = cast.applied(snapshot)
        decided = last_decisions(loaded)
        if loaded.header.machine_made and loaded.stamps and not facts.finished:
            snapshot = _unreviewed_as_proposals(snapshot, loaded.annotation, decided)
        return cls(
            loaded.path,
            snapshot,
            UnreadText() if facts.finished else _unread(loaded, snapshot),
            Counter(decided.values()),
            loaded.blind,
            frozenset(found_by_machine(loaded)),
            hashlib.sha256(loaded.readable).hexdigest(),
            finished=facts.finished,
        )


SharedDocument = dict[str, AnnotatorWork]
"""One document, by annotator."""


def opinions_on(shared: SharedDocument, base: Document | None = None) -> Opinions:
    """Attributes that the project does not list are not compared: the first annotator's stay."""
    snapshots = {name: work.snapshot for name, work in shared.items()}
    file = next(iter(shared.values())).file
    if listed := {each.name for each in project_of(file).attributes}:
        snapshots |= {name: _only_with(listed, own) for name, own in [*snapshots.items()][1:]}
    unread = {name: work.unread for name, work in shared.items()}
    return Opinions(snapshots, unread, base, cache(partial(_describe_member, file)))


def _describe_member(file: Path, id: str) -> str:
    """So that two members of the cast with one name can be told apart."""
    cast = cast_of(file)
    if not (cast and (member := cast.member(id))):
        return id
    documents = cast.usage(id).documents
    first = min(documents, default="no document")
    more = f" and {len(documents) - 1:,} more" * (len(documents) > 1)
    return f"{member.letter}, in {first}{more}"


def _only_with(attributes: Collection[str], snapshot: Snapshot) -> Snapshot:
    def kept(values: Iterable[tuple[str, str]]) -> Labels:
        return tuple(each for each in values if each[0] in attributes)

    return replace(
        snapshot,
        entities=[structs.replace(e, attributes=kept(e.attributes)) for e in snapshot.entities],
        attributes={id: dict(kept(own.items())) for id, own in snapshot.attributes.items()},
    )


def last_decisions(loaded: LoadedJournal) -> dict[int, How]:
    """A judgement decides its later mention, and a mark the mention that carries it."""
    annotation, earlier = loaded.annotation, loaded.carried.decided if loaded.carried else {}
    mentions = annotation.facts.mentions
    last = {id: how for how, ids in earlier.items() for id in ids}
    for action, _ in annotation.history.done:
        for edit in () if loaded.carried and action.number == 1 else action.edits:
            if isinstance(edit, Flag) and edit.on:
                last[edit.id] = action.stamp.how
            elif isinstance(edit, Judge) and edit.same and {edit.a, edit.b} <= mentions.keys():
                last[annotation.in_text_order((edit.a, edit.b))[1]] = action.stamp.how
    return {id: how for id, how in last.items() if id in mentions}


def found_by_machine(loaded: LoadedJournal) -> set[int]:
    """The mentions that were proposed to the annotator, or came with a system's output."""
    mentions, placed = loaded.annotation.facts.mentions, _placed(loaded.annotation)
    found = {id for id, mention in mentions.items() if mention.proposed}
    if loaded.carried:
        return found | (mentions.keys() & loaded.carried.proposed) - placed
    return (
        found | mentions.keys() - placed if loaded.header.machine_made and loaded.stamps else found
    )


def _placed(annotation: Annotation) -> set[int]:
    """The mentions that the annotator added or resized."""
    edits = (edit for action, _ in annotation.history.done for edit in action.edits)
    return {edit.mention.id for edit in edits if isinstance(edit, Place)}


def _unreviewed_as_proposals(
    snapshot: Snapshot, annotation: Annotation, decided: Collection[int]
) -> Snapshot:
    """A machine's link is not the reviewer's opinion until they have settled that very mention."""
    unsettled = annotation.order.ids[~annotation.rows.settled].tolist()
    machine = annotation.facts.machine_mentions
    unseen = {id for id in unsettled if id in machine or id not in decided}
    unseen -= snapshot.unsure.keys()
    mentions = [structs.replace(each, proposed=each.id in unseen) for each in snapshot.mentions]
    return replace(snapshot, mentions=mentions, machine_made=False)


def _unread(loaded: LoadedJournal, snapshot: Snapshot) -> UnreadText:
    """Without proposals, an unfinished document has been read up to its last mention."""
    gone = loaded.annotation.facts.ever_marked - {mention.spans for mention in snapshot.mentions}
    stop = 0 if loaded.analysed_with.get("proposals") == "off" else loaded.document.analysed
    deleted = [(spans[0][0], spans[-1][1]) for spans in gone]
    return UnreadText.of(snapshot, deleted, stop if loaded.takes_proposals else None)


def lone_documents(documents: Sequence[SharedDocument]) -> list[Problem]:
    lone = [work.file for shared in documents if len(shared) == 1 for work in shared.values()]
    message = f"left out {counted(len(lone), 'document')} that only one person annotated"
    return [Problem(f"{message}, such as {lone[0]}")] if lone else []


def unread_parts(shared: SharedDocument) -> list[Problem]:
    """Who has stopped before the end, and so has no vote on the rest."""
    shares = {
        name: 1 - len(work.unread) / len(work.snapshot.document.text)
        for name, work in shared.items()
        if work.unread.stretches
    }
    return [
        Problem(
            f"{name} has read {int(100 * share)}% of it, and has no vote on the rest",
            shared[name].file,
        )
        for name, share in shares.items()
    ]


def mixed_schemes(documents: Sequence[SharedDocument]) -> list[Problem]:
    """One notice for each way in which the annotators' schemes differ."""
    mixes: dict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)
    for shared in documents:
        schemes = {name: own for name, work in shared.items() if (own := work.snapshot.scheme)}
        if len(set(schemes.values())) > 1:
            mixes[tuple(schemes.items())].append(next(iter(shared.values())).snapshot.document.name)
    return [
        Problem(
            f"the schemes differ in {counted(len(names), 'document')}, such as {names[0]} "
            f"({by_annotator(dict(mix))}), so the annotators do not mark the same kinds of mention"
        )
        for mix, names in mixes.items()
    ]
