"""Writing documents in another format, for `corefmap convert` and `corefmap.write`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.errors import Problem
from corefmap.core.formats.export import refuse_open_disputes
from corefmap.core.formats.losses import Losses, without_mentions, without_proposals
from corefmap.core.formats.output_files import atomic, refuse_existing
from corefmap.core.formats.protection import refuse_sources
from corefmap.core.language.project_settings import PROJECT_FILE
from corefmap.core.output.preparation import Preparation
from corefmap.core.output.target import OutputTarget, files_of, most_private_of
from corefmap.core.progress import ProgressReporter, silently
from corefmap.core.project.files import InputDocument
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.project.settings.project_options import asked_settings

_TABLES = ("parquet", "csv")


@dataclass(frozen=True)
class ConversionOptions:
    """What may be asked for besides the format. None leaves it to a document's project."""

    lang: str | None = None
    pipeline: str | None = None
    scheme: str | None = None
    analyse: bool = False  # add trees where a file has none
    window: int | None = None  # of training pairs


class Conversion:
    """One output. Making it refuses a wrong name or option, before anything is read."""

    def __init__(
        self,
        named: str,
        to: str | None,
        force: bool,
        options: ConversionOptions,
        progress: ProgressReporter = silently,
    ) -> None:
        """A name that ends in a slash is a folder."""
        asked_settings(lang=options.lang, scheme=options.scheme)
        self._named, self._path, self._force = named, Path(named), force
        self._options, self._progress = options, progress
        self._table = (to or self._path.suffix).lower().removeprefix(".")
        self._output = None if self._table in _TABLES else OutputTarget(self._path, to, force)
        if self._output is None:
            refuse_existing(self._path, force)

    def write(self, opened: Sequence[InputDocument], source: Path | None = None) -> list[Problem]:
        """Returns what was left out or changed. A folder gets the layout of `source`."""
        output, path = self._output, self._path
        if output is None:
            return self._write_pairs(opened)
        if self._named.endswith("/") or (output.format.name == "brat" and not path.suffix):
            path.mkdir(parents=True, exist_ok=True)
        output.plan(source, opened)
        target = "resolved" if output.rewrites else output.format.name
        snapshots = self._prepared(opened, target)
        if target == "journal":
            return output.write(snapshots)
        snapshots, count = _without_singletons(opened, snapshots)
        message = f"left out {counted(count, 'singleton')}, as {PROJECT_FILE} asks"
        return [Problem(message, path)] * bool(count) + output.write(snapshots)

    def _prepared(self, opened: Sequence[InputDocument], target: str) -> list[Snapshot]:
        """Each as its project has it. Analysis uses every core, also within one document."""
        asked, jobs = self._options, []
        analyse = asked.analyse or bool(asked.pipeline) or target == "resolved"
        for each in opened:
            project, snapshot = project_of(each.source), each.snapshot
            if scheme := asked.scheme or project.scheme:
                snapshot = replace(snapshot, scheme=snapshot.scheme or scheme)
            if target != "journal":  # only the proposals in a journal need a model
                project = replace(project, model=None)
            settings = asked_settings(project, lang=asked.lang, scheme=asked.scheme)
            pipeline = asked.pipeline or project.pipeline
            jobs.append((Preparation(target, settings, pipeline, analyse), snapshot))
        if not any(preparation.analyses(snapshot) for preparation, snapshot in jobs):
            return list(map(_ready, jobs))
        from corefmap.core.parallel import cores, spread

        if len(jobs) == 1:
            return [jobs[0][0].ready(jobs[0][1], cores(), self._progress)]
        return list(self._progress(spread(_ready, jobs, cores()), "Analysing", len(jobs)))

    def _write_pairs(self, opened: Sequence[InputDocument]) -> list[Problem]:
        from corefmap.core.annotation import Annotation
        from corefmap.core.session.training_pairs import AnnotatedDocument, pair_blocks, write_pairs

        refuse_sources([self._path], files_of(opened))
        snapshots = self._prepared(opened, "pairs")
        for snapshot in snapshots:
            refuse_open_disputes(snapshot)
        losses, window = Losses(self._table), self._options.window
        documents = [
            AnnotatedDocument(
                snapshot.document,
                # Only a journal knows which links were judged, and how.
                each.journal.load().annotation if each.journal else Annotation.imported(snapshot),
                snapshot.machine_made,
            )
            for each, snapshot in zip(opened, snapshots, strict=True)
        ]
        unparsed = sum(not len(each.document.trees) for each in documents)
        sentence = "took features from words alone in {}; --analyse adds trees"
        losses.note(unparsed, "document", sentence)
        blocks = (block for each in documents for block in pair_blocks(each, window, losses))
        with atomic(self._path, self._force, most_private_of(opened)) as draft:
            write_pairs(self._progress(blocks, "Writing pairs"), draft, self._table)
        return [Problem(message, self._path) for message in losses.messages()]


def _ready(job: tuple[Preparation, Snapshot]) -> Snapshot:
    return job[0].ready(job[1])


def _without_singletons(
    opened: Sequence[InputDocument], snapshots: Sequence[Snapshot]
) -> tuple[list[Snapshot], int]:
    """Of a project that wants none; and how many there were."""
    from corefmap.core.session.violations import singletons

    kept, count = [], 0
    for each, snapshot in zip(opened, snapshots, strict=True):
        if alone := singletons(without_proposals(snapshot), project_of(each.source)):
            refuse_open_disputes(snapshot)  # the unsettled mentions that show them may be alone
        kept.append(without_mentions(snapshot, alone))
        count += len(alone)
    return kept, count
