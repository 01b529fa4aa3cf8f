"""What each journal has taught, kept in the user's cache so that its text need not be read again.

A file may be lost at any time: the journal is all that is needed to make it anew.
"""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import msgspec
import numpy as np
from platformdirs import user_cache_path

from corefmap.core.formats.journal.fingerprint import Signature
from corefmap.core.learning.learner import Evidence, EvidenceKey, TrustVote, WordingVerdict
from corefmap.core.learning.ridge import Observations

_MOST_BYTES = 300_000_000  # of all files; the oldest go first


class CachedEvidence(NamedTuple):
    """The evidence of one journal, oldest first."""

    signature: Signature | None  # of the journal, if all its work is in the evidence
    evidence: Mapping[EvidenceKey, Evidence]


class _StoredSentence(msgspec.Struct, array_like=True):
    """The evidence under one key, with its arrays as bytes."""

    part: str
    sentence: int
    digest: int
    width: int
    features: bytes
    targets: bytes
    values: list[str]
    corrected: bool
    verdicts: list[WordingVerdict]
    vote: TrustVote


class EvidenceCache:
    """Only its owner can read it. `conditions` names all else that the evidence depends on."""

    def __init__(self, conditions: str) -> None:
        self._conditions = conditions
        self._folder = user_cache_path("corefmap") / "learning"

    def read(self, journal: Path, document: str) -> CachedEvidence:
        """The keys name the `document`. A missing or damaged file has no evidence."""
        kind = tuple[Signature | None, list[_StoredSentence]]
        try:
            signature, stored = msgspec.msgpack.decode(self._path(journal).read_bytes(), type=kind)
            evidence = {EvidenceKey(document, s.part, s.sentence): _evidence(s) for s in stored}
        except (OSError, ValueError, msgspec.DecodeError):
            return CachedEvidence(None, {})
        return CachedEvidence(signature, evidence)

    def write(self, journal: Path, cached: CachedEvidence) -> None:
        stored = [_stored(*each) for each in cached.evidence.items()]
        with suppress(OSError):  # a full disk costs only time
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                draft.write(msgspec.msgpack.encode((cached.signature, stored)))
            Path(draft.name).replace(self._path(journal))
            self._prune()

    def _path(self, journal: Path) -> Path:
        name = ascii((str(journal.resolve()), self._conditions))
        return self._folder / sha256(name.encode()).hexdigest()[:32]

    def _prune(self) -> None:
        files, total = [(path.stat(), path) for path in self._folder.iterdir()], 0
        for status, path in sorted(files, key=lambda each: -each[0].st_mtime_ns):
            if (total := total + max(status.st_size, _MOST_BYTES // 1000)) > _MOST_BYTES:
                path.unlink()


def _stored(key: EvidenceKey, evidence: Evidence) -> _StoredSentence:
    features, targets, values = evidence.observations
    arrays = features.shape[1], features.tobytes(), targets.tobytes()
    outcome = evidence.corrected, list(evidence.verdicts), evidence.vote
    return _StoredSentence(key.part, key.sentence, evidence.digest, *arrays, values, *outcome)


def _evidence(stored: _StoredSentence) -> Evidence:
    features = np.frombuffer(stored.features, np.float16).reshape(len(stored.values), stored.width)
    targets = np.frombuffer(stored.targets, np.float32).reshape(len(features))
    observations = Observations(features, targets, stored.values)
    return Evidence(stored.digest, observations, stored.corrected, stored.verdicts, stored.vote)
