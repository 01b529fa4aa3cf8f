"""A TOML file of settings, whose mistakes are reported with their lines."""

import difflib
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text

_LISTED = 12  # choices from which a message names only the closest


class TomlFile:
    """The tables of a TOML file. A setting is named by its path, such as `team.overlap`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = re.sub(r"\r\n?", "\n", read_text(path))
        try:
            self.top: dict[str, Any] = tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None

    def table(self, setting: str) -> dict[str, Any]:
        """Empty if the file leaves it out."""
        outer, _, name = setting.rpartition(".")
        found = (self.table(outer) if outer else self.top).get(name, {})
        if not isinstance(found, dict):
            remedy = f"write [{setting}] on a line of its own, and its settings below it"
            raise self.error(f"{setting} must be a table", remedy, setting)
        return found

    def require(self, value: str, known: Collection[str], kind: str, setting: str) -> None:
        """Refuse a value, or the name of a setting, that is not among those known."""
        if value in known:
            return
        if len(known) < _LISTED:
            remedy = f"choose from {', '.join(known)}"
        elif close := difflib.get_close_matches(value, known, 3, 0.4):
            remedy = f"perhaps {' or '.join(close)}"
        else:
            remedy = "see the manual"
        raise self.error(f"there is no {kind} {value!r}", remedy, setting)

    def error(self, cause: str, remedy: str, setting: str) -> CorefmapError:
        return CorefmapError(cause, remedy, self.path, self._line_of(setting))

    def _line_of(self, setting: str) -> int | None:
        """The line that sets it, or else the one that begins the nearest table around it."""
        heading, names = "", []
        for line in self._text.split("\n"):
            name = re.sub(r"""["'\s]""", "", re.split("[=#]", line)[0])
            if name.startswith("["):
                heading, name = name.strip("[]"), ""
            names.append(f"{heading}.{name}".strip(".") + ".")
        setting = re.sub(r"""["'\s]""", "", setting)
        while setting:
            for number, name in enumerate(names, 1):
                if name.startswith(f"{setting}."):
                    return number
            setting = setting.rpartition(".")[0]
        return None

    def _syntax_error(self, message: str) -> CorefmapError:
        lines = self._text.rstrip().split("\n")
        place = re.search(r"at line (\d+)", message)
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line = lines[number - 1]
        if re.search("[“”„‘’]", line):
            remedy = 'use straight quotation marks: "text"'
        elif re.search(r"[^\S \t]|[\u200b\ufeff]", line):
            remedy = "this line has a no-break or invisible space: type it again with plain spaces"
        elif re.search("overwrite|twice", message):
            remedy = "keep only one of the two"
        elif re.search(r"=\s*(True|False|TRUE|FALSE|yes|no)\b", line):
            remedy = "write true or false, in lower case"
        elif "Invalid value" in message:
            remedy = 'put text in quotation marks, as in name = "text" or names = ["one", "two"]'
        elif "Unclosed array" in message:
            remedy = "put a comma between the items of the list, and ] after the last"
        else:
            remedy = 'write a setting as name = "text", and a heading as [name]'
        return CorefmapError(f"this is not TOML: {message}", remedy, self.path, number)
