"""Several annotators' work on the same documents."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from corefmap.core.adjudication.merging import by_annotator
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.edits import Flag, How, Judge, Place
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.document.messages import counted
from corefmap.core.errors import Problem
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.evaluation.unread import UnreadText
from corefmap.core.formats.journal.replay import LoadedJournal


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

    @classmethod
    def of_journal(cls, loaded: LoadedJournal) -> "AnnotatorWork":
        snapshot, facts = loaded.snapshot(), loaded.annotation.facts
        decided = _last_decisions(loaded.annotation)
        proposed = {id for id, mention in facts.mentions.items() if mention.proposed}
        if loaded.header.machine_made and loaded.stamps:
            proposed |= facts.mentions.keys() - _placed(loaded.annotation)
            if not facts.finished:
                snapshot = _unreviewed_as_proposals(snapshot, decided)
        return cls(
            loaded.path,
            snapshot,
            UnreadText() if facts.finished else _unread(loaded, snapshot),
            Counter(decided.values()),
            loaded.blind,
            frozenset(proposed),
            hashlib.sha256(loaded.readable).hexdigest(),
        )


SharedDocument = dict[str, AnnotatorWork]
"""One document, by annotator."""


def opinions_on(shared: SharedDocument, base: Document | None = None) -> Opinions:
    snapshots = {name: work.snapshot for name, work in shared.items()}
    return Opinions(snapshots, {name: work.unread for name, work in shared.items()}, base)


def _last_decisions(annotation: Annotation) -> dict[int, How]:
    """A judgement decides its later mention, and a mark the mention that carries it."""
    mentions = annotation.facts.mentions
    last: dict[int, How] = {}
    for action, _ in annotation.history.done:
        for edit in action.edits:
            if isinstance(edit, Flag) and edit.on:
                last[edit.id] = action.stamp.how
            elif isinstance(edit, Judge) and edit.same and {edit.a, edit.b} <= mentions.keys():
                last[annotation.in_text_order((edit.a, edit.b))[1]] = action.stamp.how
    return {id: how for id, how in last.items() if id in mentions}


def _placed(annotation: Annotation) -> set[int]:
    """The mentions that the annotator added or resized."""
    edits = (edit for action, _ in annotation.history.done for edit in action.edits)
    return {edit.mention.id for edit in edits if isinstance(edit, Place)}


def _unreviewed_as_proposals(snapshot: Snapshot, decided: Collection[int]) -> Snapshot:
    """A machine's chain is not the reviewer's opinion until they have decided something in it."""
    unsettled = (entity.mentions for entity in snapshot.entities if not entity.settled)
    unseen = {id for ids in unsettled if not any(id in decided for id in ids) for id in ids}
    unseen -= snapshot.unsure.keys()
    mentions = [structs.replace(each, proposed=each.id in unseen) for each in snapshot.mentions]
    return replace(snapshot, mentions=mentions, machine_made=False)


def _unread(loaded: LoadedJournal, snapshot: Snapshot) -> UnreadText:
    """Without proposals, an unfinished document has been read up to its last mention."""
    gone = loaded.annotation.facts.ever_marked - {mention.spans for mention in snapshot.mentions}
    stop = 0 if loaded.analysed_with.get("proposals") == "off" else loaded.document.analysed
    deleted = [(spans[0][0], spans[-1][1]) for spans in gone]
    return UnreadText.of(snapshot, deleted, None if loaded.imported else stop)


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
