"""A project's guidelines as paragraphs, and what is new in them since a person last read them."""

import hashlib
import os
import re
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from platformdirs import user_state_path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.session import Session

_OWN_LINE = re.compile(r"\s*([#>|]|[-*+•] |\d+[.)] |[-=_*]{3})")  # it continues no paragraph
_ONE_LINE = re.compile(r"\s*([#|]|[-=_*]{3,}$)| {4}|\t")  # and no line continues this one
_WRAPPED = 60  # columns; a shorter line was ended on purpose


def paragraphs(text: str) -> list[str]:
    """Lines, with those of hard-wrapped prose joined. Examples keep their lines and indentation."""
    found: list[str] = []
    fenced = continues = False
    for line in map(str.rstrip, text.strip("\r\n").splitlines()):
        if line.lstrip().startswith("```"):
            fenced, continues = not fenced, False
        elif fenced:
            found.append(f"    {line}".expandtabs(4))
        elif continues and line and not _OWN_LINE.match(line):
            found[-1] += f" {line.strip()}"
            continues = len(line) >= _WRAPPED
        elif line or found[-1:] != [""]:
            found.append(line.expandtabs(4))
            continues = len(line) >= _WRAPPED and not _ONE_LINE.match(line)
    return found


def changes(before: list[str], now: list[str]) -> list[tuple[str, str]]:
    """The paragraphs of both, marked "-" if they are gone and "+" if they are new."""
    old, new = ([" ".join(text.split()) for text in each] for each in (before, now))
    marked = []
    for kind, start, end, first, stop in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            marked += [("-", text) for text in before[start:end] if text]
        marked += [("+" * bool(kind != "equal" and text), text) for text in now[first:stop]]
    return marked


class ReadGuidelines:
    """The guidelines as one person last saw them. The copy lies in that account's own folder."""

    def __init__(self, guidelines: Path, annotator: str) -> None:
        self._guidelines = guidelines
        key = hashlib.sha256(os.fsencode(f"{guidelines.resolve()}\n{annotator}")).hexdigest()[:24]
        self._copy = user_state_path("corefmap") / "guidelines" / key

    def text(self) -> str | None:
        """None if the person has never seen them."""
        with suppress(OSError, CorefmapError):
            return read_text(self._copy)
        return None

    def have_changed(self) -> bool:
        """Since the person last saw them."""
        with suppress(OSError, CorefmapError):
            return (seen := self.text()) is not None and (
                seen.split() != read_text(self._guidelines).split()
            )
        return False

    def remember(self, text: str) -> None:
        with suppress(OSError, CorefmapError):  # the person is then told of the change once more
            self._copy.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._copy.parent.mkdir(mode=0o700, exist_ok=True)
            write_bytes(self._copy, text.encode(), overwrite=True, like=self._guidelines)


def guidelines_notices(session: Session) -> list[str]:
    """What a person who opens a document should know. A change is told until they have read it."""
    project = session.options.project
    if project.guidelines is None or session.locked:
        return []
    try:
        text = read_text(project.guidelines)
    except (OSError, CorefmapError):
        return [f"the guidelines, {project.guidelines.name}, cannot be read as text"]
    read = ReadGuidelines(project.guidelines, session.options.annotator or "")
    if read.text() is None:
        read.remember(text)
        return ["this project has guidelines: {text.guidelines} shows them"]
    changed = "the guidelines have changed: {text.guidelines} shows what is new"
    return [changed] if read.have_changed() else []
