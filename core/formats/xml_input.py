"""Parsing XML. No entity is expanded, and no other file is opened."""

import re
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat

from corefmap.core.errors import CorefmapError

_CONFLICT_MARKER = re.compile(rb"\n(?:<{7} |>{7} )")


class XmlParser:
    """Calls back for each tag and each piece of text, and knows where it is meanwhile."""

    def __init__(self, data: bytes, path: Path | None, encoding: str | None = None) -> None:
        """`encoding` overrides the one that the data declares."""
        self._data, self._path = data, path
        self._skipped = len(data) - len(data.lstrip())  # nothing may stand before a declaration
        self._skipped_lines = data.count(b"\n", 0, self._skipped)
        self._parser = expat.ParserCreate(encoding)

    @property
    def line(self) -> int:
        return self._skipped_lines + self._parser.CurrentLineNumber

    @property
    def byte(self) -> int:
        """Where the present tag starts."""
        return self._skipped + self._parser.CurrentByteIndex

    def parse(
        self,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None],
        text: Callable[[str], None],
    ) -> None:
        data, parser = self._data, self._parser
        if marker := _CONFLICT_MARKER.search(b"\n" + data):
            cause, line = (
                "a merge conflict is left in the file",
                data.count(b"\n", 0, marker.start()),
            )
            raise CorefmapError(cause, "settle it first", self._path, line + 1)
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.buffer_text = text, True
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        try:
            parser.Parse(data[self._skipped :], True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            cause = f"this is not well-formed XML ({str(error).partition(': line')[0]})"
            remedy = "mend the line, or save the file in the encoding that it declares"
            raise CorefmapError(cause, remedy, self._path, self.line) from error

    def _refuse_entity(self, name: str, *_: object) -> None:
        cause = f"the XML entity '{name}' is not expanded"
        raise CorefmapError(cause, "write its text in place", self._path, self.line)
