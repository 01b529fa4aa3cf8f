"""What an annotator has taught in the other documents of a folder, from their own journals.

Run as a module, this is the process that learns the journals which are not in the cache.
"""

import os
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import naming, read_header, replay
from corefmap.core.formats.journal.fingerprint import signature
from corefmap.core.language.pipeline.imports import leave_out_pytorch
from corefmap.core.learning.evidence_cache import CachedEvidence, EvidenceCache
from corefmap.core.learning.learner import ROOM, Evidence, EvidenceKey, Learner
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.folder import read_info
from corefmap.core.model.layer import LAYER_FORMAT
from corefmap.core.model.proposals import sentence_runs
from corefmap.core.project.index.listing import FolderListing, home_folder
from corefmap.core.session import Session, SessionOptions
from corefmap.core.session.learning import FIRST_DOCUMENT, Learning, starting_layer

_MOST_JOURNALS = 100

Taught = Mapping[EvidenceKey, Evidence]


@dataclass(frozen=True)
class EarlierWork:
    """For one open journal. Only documents in the same language and scheme count."""

    journal: Path
    options: SessionOptions  # with the document's language
    account: str  # as it stands in the stamps of the annotator's actions
    model: Path

    def learner(self, own: Taught | None = None) -> tuple[Learner, bool]:
        """From the cache, and whether that has all the other journals.

        `own` is what the open document has taught, where the cache is not to be asked for that.
        """
        found = list(self._gathered(rebuild=False))
        if own is None:
            own = self._cache.read(self.journal, FIRST_DOCUMENT).evidence
        return self._learner([own, *filter(None, found)]), None not in found

    def save(self, evidence: Taught, complete: bool) -> None:
        """What the open journal has taught, once it is closed."""
        with suppress(OSError):
            state = signature(self.journal) if complete else None
            self._cache.write(self.journal, CachedEvidence(state, evidence))

    def rebuilding(self) -> "subprocess.Popen[bytes]":
        """Start the process that fills the cache. Whatever it has done stays if it is stopped."""
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin as pipe:
            pickle.dump(replace(self), pipe)
        return process

    def rebuild(self) -> None:
        for _ in self._gathered(rebuild=True):
            pass

    @cached_property
    def _cache(self) -> EvidenceCache:
        settings, attributes = self.options.resolver, self.options.project.attributes
        proposing = settings.mention_types, settings.detector, self.options.pipeline
        notes = sorted(each.note for each in attributes if each.values)
        model = LAYER_FORMAT, read_info(self.model).label, settings.lang, settings.scheme
        return EvidenceCache(ascii((model, proposing, notes, self.account)))

    def _learner(self, latest_first: list[Taught]) -> Learner:
        evidence = (item for each in reversed(latest_first) for item in each.items())
        return Learner(starting_layer(self.options.resolver), evidence)

    def _gathered(self, rebuild: bool) -> Iterator[Taught | None]:
        """The latest first, until a learner is full. None is for one that is not cached."""
        found: list[Taught] = []
        rows: Counter[str] = Counter()
        for path in islice(own_journals(self.journal, self.options), _MOST_JOURNALS):
            try:
                state = signature(path)
            except OSError:
                continue
            cached = self._cache.read(path, str(path))
            if cached.signature != state and rebuild:
                cached = CachedEvidence(state, self._learned(path, self._learner(found)))
                self._cache.write(path, cached)
            if cached.signature != state:
                yield None
                continue
            found.append({k._replace(document=str(path)): v for k, v in cached.evidence.items()})
            yield found[-1]
            for key, evidence in cached.evidence.items():
                rows[key.part] += evidence.rows
            if max(rows.values(), default=0) >= ROOM:
                return

    def _learned(self, path: Path, learner: Learner) -> Taught:
        """The encoder reads only the stretches in which the latest work lies."""
        settings = self.options.resolver
        try:
            loaded = replay.load(path)
        except (OSError, CorefmapError):
            return {}
        alike = loaded.document.lang in (None, settings.lang)
        alike &= loaded.scheme in ("", settings.scheme)
        if not (alike and loaded.document.tokens) or loaded.snapshot().adjudicated:
            return {}
        session = Session(loaded.document, loaded.annotation, self.options)
        session.annotation.annotator, session.carried = self.account, loaded.carried
        session.proposes = loaded.takes_proposals and "proposals" not in loaded.analysed_with
        learning, tokens = Learning(session), session.document.tokens
        learning.go_on_from(learner)
        if not (wanted := learning.sentences_to_learn()):
            return {}
        runs = sentence_runs(tokens, len(tokens))
        # The run before holds most of the antecedents.
        places = {n - back for n, run in enumerate(runs) for back in (0, 1) if wanted & set(run)}
        analyser = Analyser(settings.lang or "", self.model)
        session.document = analyser.with_vectors(session.document, [runs[n] for n in places - {-1}])
        session.current_suggestions()
        while learning.learn():
            pass
        return learning.evidence


def own_journals(journal: Path, options: SessionOptions) -> Iterator[Path]:
    """The annotator's, for the other documents of the project or the folder. The latest first."""
    root, name = options.project.root, naming.own_name(options.annotator)
    listing = FolderListing.of_folder(root) if root else FolderListing.near(journal)
    home, changed = home_folder(journal), {}
    for path in listing.journals:
        with suppress(OSError):
            if root or home_folder(path) == home:
                changed[path.resolve()] = path.stat().st_mtime_ns
    documents = set()
    for path in [journal.resolve(), *sorted(changed, key=lambda each: -changed[each])]:
        with suppress(OSError, CorefmapError):
            header = read_header(path)
            document = path.parent, header.source, header.name  # its copies have the same
            if header.annotator == name and document not in documents:
                documents.add(document)
                if path != journal.resolve():
                    yield path


if __name__ == "__main__":
    os.nice(5)  # any nicer, and on a busy server it would never end
    leave_out_pytorch()
    pickle.load(sys.stdin.buffer).rebuild()
