"""Several annotators' work on the same documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.edits import Flag, How, Judge
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.pairing import pair_documents
from corefmap.core.errors import Problem
from corefmap.core.formats import journal
from corefmap.core.formats.journal import naming
from corefmap.core.formats.losses import counted, without_proposals
from corefmap.core.formats.registry import stem
from corefmap.core.project.files import journal_of

UNNAMED = "unnamed"  # whoever worked without --as


@dataclass(frozen=True)
class Work:
    """One annotator's annotation of one document. Only a journal tells how it was made."""

    file: Path
    snapshot: Snapshot
    decided: Counter[How] = field(default_factory=Counter)  # mentions, by their last decision
    blind: bool = False  # in every sitting

    @classmethod
    def of_journal(cls, path: Path) -> "Work":
        loaded = journal.load(path)
        snapshot = loaded.snapshot()
        if loaded.annotation.facts.finished:
            snapshot = without_proposals(snapshot)
        blind = bool(loaded.sittings) and all(sitting.blind for sitting in loaded.sittings)
        return cls(path, snapshot, _decided(loaded.annotation), blind)


Shared = dict[str, Work]
"""One document, by annotator."""


def _decided(annotation: Annotation) -> Counter[How]:
    """A judgement decides its later mention, and a mark the mention that carries it."""
    mentions = annotation.facts.mentions
    last: dict[int, How] = {}
    for action, _ in annotation.history.done:
        for edit in action.edits:
            if isinstance(edit, Flag) and edit.on:
                last[edit.id] = action.stamp.how
            elif isinstance(edit, Judge) and edit.same and {edit.a, edit.b} <= mentions.keys():
                last[annotation.in_text_order((edit.a, edit.b))[1]] = action.stamp.how
    return Counter(how for id, how in last.items() if id in mentions)


def journals_in(folder: Path) -> list[dict[str, Path]]:
    """For each document, its journals by annotator. One that was only looked at is no work."""
    found: dict[Hashable, dict[str, Path]] = defaultdict(dict)
    for path in sorted(folder.rglob(f"*{journal.SUFFIX}")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or stem(path).endswith(".recovered") or not (latest := journal_of(path)):
            continue
        source = Path(naming.read_header(path).source)
        if source.name and not journal.has_edits(latest):
            continue
        document, name = _document_and_annotator(path, source)
        found[path.parent, source, document.removesuffix(source.suffix)][name] = latest
    return list(found.values())


def _document_and_annotator(path: Path, source: Path = Path()) -> tuple[str, str]:
    """By the file's name, not its header: people copy a journal to go on under their own name."""
    document, dot, name = stem(path).rpartition(".")
    named = dot and stem(path) not in (source.stem, source.name)
    return (document, name) if named else (stem(path), UNNAMED)


def short_names(paths: Sequence[Path]) -> list[str]:
    """The parts in which paths differ: `ana` and `bo` for `ana/act1.conll` and `bo/act1.conll`."""
    files = [path.resolve().name if path.is_dir() else stem(path) for path in paths]
    folders = [str(path.absolute().parent) for path in paths]
    for names in (_differing(files), files, _differing(folders), [str(path) for path in paths]):
        if all(names) and len(set(names)) == len(paths):
            return names
    return [f"{path} ({number})" for number, path in enumerate(paths, 1)]


def _differing(names: Sequence[str]) -> list[str]:
    parts = [re.findall(r"[^\W_]+", name) for name in names]
    common = set.intersection(*map(set, parts))
    return ["-".join(part for part in own if part not in common) for own in parts]


def match_up(works: Mapping[str, Sequence[Work]]) -> list[Shared]:
    """Gather each document's annotations. Not everybody need have done every document."""
    if all(len(own) == 1 for own in works.values()):
        return [{name: own[0] for name, own in works.items()}]
    documents: list[Shared] = []
    for name, own in works.items():
        known = [next(iter(shared.values())).snapshot.document for shared in documents]
        pairs = pair_documents([work.snapshot.document for work in own], known)
        for position, work in enumerate(own):
            if position in pairs:
                documents[pairs[position]][name] = work
            else:
                documents.append({name: work})
    return documents


def lone_documents(documents: Sequence[Shared]) -> list[Problem]:
    lone = [work.file for shared in documents if len(shared) == 1 for work in shared.values()]
    message = f"left out {counted(len(lone), 'document')} that only one person annotated"
    return [Problem(f"{message}, such as {lone[0]}")] if lone else []
