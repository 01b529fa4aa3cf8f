"""Find and read `corefmap.toml`, which holds for everything below its folder."""

import os
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from corefmap.core.annotation.attributes import Attribute
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.fingerprint import Signature, signature
from corefmap.core.formats.journal.naming import check_annotator
from corefmap.core.formats.mention_fields import ENTITY_PREFIX
from corefmap.core.formats.toml_file import TomlFile
from corefmap.core.language.languages import checked_code
from corefmap.core.language.project_settings import (
    NO_PROJECT,
    PROJECT_FILE,
    ProjectSettings,
    TeamSettings,
)
from corefmap.core.language.schemes import SCHEMES

_TOP = (
    *("lang", "scheme", "model", "pipeline", "guidelines", "types", "cast", "text_column"),
    *("mentions", "attributes", "team"),
)
_MENTIONS = ("types", "singletons", "proposals")
_ATTRIBUTE = ("on", "values", "required", "types", "help")
_TEAM = ("annotators", "overlap", "blind")
_EXAMPLES: dict[type, str] = {
    str: "text in quotation marks",
    bool: "true or false, with no quotation marks",
    int: "a whole number, with no quotation marks",
    list: 'a list such as ["one", "two"]',
}
# Every format that has a place for attributes can hold such a name as it is.
_ATTRIBUTE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# Formats use these for fields of their own.
_RESERVED = (
    "eid",
    "etype",
    "head",
    "other",
    "identity",
    "name",
    "type",
    "cast",
    "unsure",
    "minspan",
    "custom_type",
)
_Value = TypeVar("_Value")


def project_root(path: Path) -> Path | None:
    """The nearest folder, at or above a path, that has a project file."""
    start = Path(os.path.normpath(path.absolute()))  # a link belongs where it stands
    for folder in (start, *start.parents):
        with suppress(OSError):
            if (folder / PROJECT_FILE).is_file():
                return folder
    return None


def project_of(path: Path) -> ProjectSettings:
    """The settings that hold for a file or folder. Each state of the file is read once."""
    root = project_root(path)
    return _read(root / PROJECT_FILE, signature(root / PROJECT_FILE)) if root else NO_PROJECT


@lru_cache(maxsize=64)
def _read(path: Path, _: Signature) -> ProjectSettings:
    return _ProjectReader(path).settings()


class _ProjectReader(TomlFile):
    """Checks a project file, and names the line of each mistake."""

    def settings(self) -> ProjectSettings:
        self._known_keys("", _TOP)
        self._known_keys("mentions", _MENTIONS)
        if scheme := self._value("scheme", str):
            self.require(scheme := scheme.lower(), SCHEMES, "scheme", "scheme")
        types = self._names("types")
        return ProjectSettings(
            root=self.path.parent,
            lang=self._lang(),
            scheme=scheme or None,
            model=self._name_or_path("model"),
            pipeline=self._name_or_path("pipeline"),
            guidelines=self._guidelines(),
            text_column=self._value("text_column", str) or "",
            types=types,
            mention_types=self._among("mentions.types", types, "types"),
            singletons=self._value("mentions.singletons", bool),
            proposals=self._value("mentions.proposals", bool),
            cast=self._value("cast", bool) is not False,
            attributes=tuple(self._attribute(name, types) for name in self.table("attributes")),
            team=self._team(),
        )

    def _lang(self) -> str | None:
        tag = self._value("lang", str)
        try:
            return checked_code(tag) if tag else None
        except CorefmapError as error:
            raise self.error(error.cause, error.remedy, "lang") from None

    def _name_or_path(self, setting: str) -> str | None:
        if not (name := self._value(setting, str)):
            return None
        path = self.path.parent / name
        return str(path) if name not in ("small", "large") and path.exists() else name

    def _guidelines(self) -> Path | None:
        if not (name := self._value("guidelines", str)):
            return None
        if not (path := self.path.parent / name).is_file():
            remedy = f"name a text file, with a path that starts at the folder of {PROJECT_FILE}"
            raise self.error(f"there is no file {name!r}", remedy, "guidelines")
        return path

    def _attribute(self, name: str, types: Collection[str]) -> Attribute:
        at = f"attributes.{name}"
        if name in _ATTRIBUTE and not isinstance(self.table("attributes")[name], dict):
            remedy = "give it a name in its heading, such as [attributes.role]"
            raise self.error("this attribute has no name", remedy, "attributes")
        if not _ATTRIBUTE_NAME.fullmatch(name):
            remedy = "begin it with a letter, and use only a to z, digits and _"
            raise self.error(f"{name!r} cannot be the name of an attribute", remedy, at)
        if name.lower() in _RESERVED or name.startswith(ENTITY_PREFIX):
            cause = f"exports need the name {name!r} for a field of their own"
            raise self.error(cause, "give the attribute another name", at)
        self._known_keys(at, _ATTRIBUTE)
        on = self._value(f"{at}.on", str) or "mention"
        if on not in ("mention", "entity"):
            remedy = 'write on = "mention" or on = "entity"'
            raise self.error(f"an attribute cannot be on {on!r}", remedy, f"{at}.on")
        return Attribute(
            name,
            "entity" if on == "entity" else "mention",
            self._names(f"{at}.values"),
            bool(self._value(f"{at}.required", bool)),
            self._among(f"{at}.types", types, "types"),
            " ".join((self._value(f"{at}.help", str) or "").split()),
        )

    def _team(self) -> TeamSettings:
        self._known_keys("team", _TEAM)
        annotators = self._names("team.annotators")
        blind = self._among("team.blind", annotators, "annotators")
        for setting, names in (("team.annotators", annotators), ("team.blind", blind)):
            try:
                for name in names:
                    check_annotator(name)
            except CorefmapError as error:
                remedy = "use names made of letters, digits, - and _"
                raise self.error(error.cause, remedy, setting) from None
        overlap = self._value("team.overlap", int)
        if overlap is not None and not 1 <= overlap <= (len(annotators) or overlap):
            most = f"from 1 to {len(annotators)}, the number of annotators"
            remedy = f"give a number {most if annotators else 'from 1 up'}"
            raise self.error(f"{overlap} people cannot share a document", remedy, "team.overlap")
        return TeamSettings(annotators, overlap or 1, blind)

    def _known_keys(self, table: str, known: Collection[str]) -> None:
        for key in self.table(table) if table else self.top:
            setting = f"{table}.{key}".lstrip(".")
            if key not in known and table and key in _TOP:
                cause = f"{key} stands under [{table}], where it means nothing"
                raise self.error(cause, "move it above the first heading", setting)
            for heading, keys in (("mentions", _MENTIONS), ("team", _TEAM)):
                if key not in known and key in keys:
                    cause = f"{key} is a setting of [{heading}]"
                    raise self.error(cause, "move it under that heading", setting)
            self.require(key, known, "setting", setting)

    def _value(self, setting: str, kind: type[_Value]) -> _Value | None:
        table, _, key = setting.rpartition(".")
        value: Any = (self.table(table) if table else self.top).get(key)
        if value is None or type(value) is kind:
            return value
        raise self.error(f"{key} has the wrong kind of value", f"write {_EXAMPLES[kind]}", setting)

    def _names(self, setting: str) -> tuple[str, ...]:
        """A list of different labels. `[true, false]` is yes or no, and `[1, 2]` are labels too."""
        names: list[str] = []
        for item in self._value(setting, list) or []:
            label = ("no", "yes")[item] if isinstance(item, bool) else item
            name = unicodedata.normalize("NFC", " ".join(str(label).split()))
            if not isinstance(label, str | int) or not name or not name.isprintable():
                remedy = f"write {_EXAMPLES[list]}"
                raise self.error(f"{item!r} cannot be an item of this list", remedy, setting)
            if name in names:
                raise self.error(f"{name!r} is in this list twice", "keep one", setting)
            names.append(name)
        return tuple(names)

    def _among(self, setting: str, known: Collection[str], key: str) -> tuple[str, ...]:
        """A list whose items must be in the list of another key, if the file has that."""
        names = self._names(setting)
        for name in names:
            if known and name not in known:
                remedy = f"add it there, or choose from {', '.join(known)}"
                raise self.error(f"{name!r} is not among the project's {key}", remedy, setting)
        return names
