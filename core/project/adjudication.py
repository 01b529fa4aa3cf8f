"""The files in which a team's documents are adjudicated. The annotators' own are only read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefmap.core import formats
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.majority import majority
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.formats import journal
from corefmap.core.formats.export import file_names, refuse_conflicts
from corefmap.core.formats.journal import naming
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.formats.registry import by_extension
from corefmap.core.project.team import SharedDocument, opinions_on


@dataclass(frozen=True)
class AdjudicationCase:
    """One document before the adjudicator."""

    journal: Path
    works: SharedDocument

    def opinions(self) -> Opinions:
        return _opinions(self.works)

    def begun(self) -> Snapshot:
        """The adjudication so far. A new journal starts with what all agree on."""
        first = next(iter(self.works.values()))
        if not naming.exists(self.journal):
            ground = common_ground(self.opinions())
            write_bytes(self.journal, journal.dumps(ground), overwrite=True, like=first.file)
            return ground
        loaded = journal.load(self.journal)
        if loaded.header.source or loaded.document.text != first.snapshot.document.text:
            cause = f"this journal is no adjudication of {first.file}"
            remedy = "name the same annotator first as before, or choose another --out"
            raise CorefmapError(cause, remedy, self.journal)
        return loaded.snapshot()


def _opinions(works: SharedDocument) -> Opinions:
    for work in works.values():
        try:
            refuse_conflicts(work.snapshot)
        except CorefmapError as error:
            remedy = "have its annotator open it and press c to go to each one"
            raise CorefmapError(error.cause, remedy, work.file) from None
    return opinions_on(works)


def cases(documents: Sequence[SharedDocument], out: Path) -> list[AdjudicationCase]:
    """`out` is a folder for the journals, or the journal itself if there is one document."""
    if out.name.endswith(journal.SUFFIX) and len(documents) == 1:
        paths = [out]
    elif by_extension(out) or out.is_file():
        remedy = f"give --out a folder, or for one document a name that ends in {journal.SUFFIX}"
        raise CorefmapError("adjudication goes on in journals", remedy, out)
    else:
        paths = [out / f"{name}{journal.SUFFIX}" for name in _names(documents)]
    _refuse_annotators_files(documents, paths)
    return [AdjudicationCase(path, works) for path, works in zip(paths, documents, strict=True)]


def write_majority(
    documents: Sequence[SharedDocument], out: Path, format: str | None, overwrite: bool
) -> list[Problem]:
    """A name with no format's extension is a folder: of journals, unless `format` is given."""
    _refuse_annotators_files(documents, [out])
    results = [majority(_opinions(works)) for works in documents]
    stems = None if by_extension(out) else _names(documents)
    format = format or ("journal" if stems else None)
    like = next(iter(documents[0].values())).file
    problems = [problem for result in results for problem in result.problems]
    return problems + formats.write(results, out, format, overwrite, stems, like)


def _names(documents: Sequence[SharedDocument]) -> list[str]:
    return file_names([next(iter(works.values())).snapshot for works in documents])


def _refuse_annotators_files(documents: Sequence[SharedDocument], targets: Sequence[Path]) -> None:
    """Even with --force, and also for a folder that holds their files."""
    theirs = {work.file.resolve() for works in documents for work in works.values()}
    theirs |= {file.parent for file in theirs}
    for target in targets:
        if target.resolve() in theirs:
            raise CorefmapError("this is an annotator's own work", "choose another --out", target)
