"""Getting documents ready for another format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.registry import stem
from corefmap.core.formats.write_back import distinct_names
from corefmap.core.progress import ProgressReporter, silently
from corefmap.core.resolvers.interface import ResolverSettings


@dataclass(frozen=True)
class Preparation:
    """The analysis that documents need before they are written in the target format."""

    target: str  # the name of a format, "pairs" or "resolved"
    settings: ResolverSettings  # with the language, if one is asked for, and the scheme
    pipeline: str | None
    analyse: bool  # add trees to documents that have their tokens

    def analyses(self, snapshot: Snapshot) -> bool:
        document = snapshot.document
        raw = document.format == "text" and self.target not in ("text", "brat", "json")
        return (raw or (self.analyse and not len(document.trees))) and not document.fully_analysed

    def ready(
        self,
        snapshot: Snapshot,
        jobs: int = 1,
        progress: ProgressReporter = silently,
    ) -> Snapshot:
        """Raw text is analysed for its tokens. Only a journal keeps the proposals."""
        document, analyses = snapshot.document, self.analyses(snapshot)
        if not (analyses or self.settings.lang or self.target in ("pairs", "resolved")):
            return snapshot
        from corefmap.core.language.languages import language_of

        document = replace(document, lang=(lang := language_of(document, self.settings.lang)))
        if not analyses:
            return replace(snapshot, document=document)
        from corefmap.core.resolvers.resolving import analyser_for

        proposes = self.target == "journal" and (document.format == "text" or not snapshot.mentions)
        analyser = analyser_for(
            replace(self.settings, lang=lang), self.pipeline, proposes, encodes=False
        )
        document, proposals = analyser.analyse(document, jobs, progress)
        document = replace(document, vectors=None)
        if not proposes:
            return replace(snapshot, document=document)
        annotation = Annotation.imported(snapshot)
        annotation.propose(mention.spans[0] for mention in proposals)
        proposed = annotation.snapshot(document, snapshot.machine_made)
        return replace(proposed, made_with=snapshot.made_with, scheme=self.settings.scheme)


def stems(sources: Sequence[Path], folder: Path) -> list[str]:
    """For each document, the place of its source in a folder, so that a copy keeps the layout."""
    files = list(dict.fromkeys(sources))
    places = [f.with_name(stem(f)) for f in files]
    names = [str(p.relative_to(folder) if p.is_relative_to(folder) else p.name) for p in places]
    unique = dict(zip(files, distinct_names(names), strict=True))
    return [unique[source] for source in sources]
