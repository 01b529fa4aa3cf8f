"""What a project has laid down for all its documents. See docs/reference/project.md."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corefmap.core.annotation.attributes import Attribute
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text

PROJECT_FILE = "corefmap.toml"
ASSIGNMENTS_FILE = "assignments.toml"  # beside it


@dataclass(frozen=True)
class TeamSettings:
    """Who annotates, and how the documents are shared out."""

    annotators: tuple[str, ...] = ()
    overlap: int = 1  # people a document
    blind: tuple[str, ...] = ()  # those who get no suggestions


@dataclass(frozen=True)
class ProjectSettings:
    """The content of a `corefmap.toml`. What the file leaves out is None or empty."""

    root: Path | None = None  # the folder of the file; None outside a project
    lang: str | None = None
    scheme: str | None = None
    model: str | None = None  # as for --model, with a path made absolute
    pipeline: str | None = None  # likewise
    guidelines: Path | None = None
    text_column: str = ""  # of a table with a text a row
    types: tuple[str, ...] = ()  # the entity types; with none, any is allowed
    mention_types: tuple[str, ...] = ()  # only mentions of these types count; with none, all do
    singletons: bool | None = None  # whether an entity with one mention counts
    proposals: bool | None = None  # whether raw text gets proposed mentions
    cast: bool = True  # whether its documents share their entities
    attributes: tuple[Attribute, ...] = ()
    team: TeamSettings = TeamSettings()

    @property
    def file(self) -> Path | None:
        return self.root / PROJECT_FILE if self.root else None

    @property
    def guidelines_digest(self) -> str:
        """Of their words as they are now, so that spacing and encoding do not change it."""
        with suppress(OSError, CorefmapError):
            if self.guidelines:
                words = " ".join(read_text(self.guidelines).split())
                return hashlib.sha256(words.encode()).hexdigest()[:12]
        return ""

    def attribute(self, name: str) -> Attribute | None:
        return next((each for each in self.attributes if each.name == name), None)


NO_PROJECT = ProjectSettings()
