"""The one optional TOML file of keys, theme and defaults. See docs/reference/configuration.md."""

import difflib
import locale
import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
from textual.keys import Keys

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES
from corefmap.core.resolvers import NAMES
from corefmap.tui.actions.table import all_commands, load_keymap
from corefmap.tui.render.theme import Theme, theme_names

_TYPES = "person organization place object event time animal plant substance abstract"
_LISTED = 9  # choices from which a message names only the closest


class Defaults(msgspec.Struct, frozen=True):
    """For the options of the app that the command line leaves out."""

    annotator: str | None = None
    lang: str | None = None
    pipeline: str | None = None
    scheme: str = DEFAULT_SCHEME
    resolver: str = "default"
    model: str | None = None
    blind: bool = False
    proposals: bool | None = None  # false: raw text gets no proposed mentions


class Config(msgspec.Struct, frozen=True):
    """What the configuration file says."""

    theme: str | None = None
    ascii: bool | None = None
    mouse: bool = False
    entity_types: list[str] = msgspec.field(default_factory=_TYPES.split)
    defaults: Defaults = Defaults()
    keys: dict[str, list[str]] = {}

    def chosen_theme(self) -> Theme:
        ascii = self.ascii if self.ascii is not None else "utf" not in locale.getencoding().lower()
        return Theme(self.theme or _terminal_theme(), ascii)


def _terminal_theme() -> str:
    if os.environ.get("NO_COLOR"):
        return "mono"
    colourful = re.search("256|kitty|direct", os.environ.get("TERM", "256"))
    if not colourful and not os.environ.get("COLORTERM"):
        return "16-colour"
    return "light" if os.environ.get("COLORFGBG", "").endswith((";7", ";15")) else "dark"


def load(path: Path | None = None) -> Config:
    """From the given file, or else from the user's own if there is one."""
    if path is None:
        path = platformdirs.user_config_path("corefmap") / "config.toml"
        if not path.exists():
            return Config()
    return _ConfigReader(path).config()


class _ConfigReader:
    """Checks a configuration file, and names the line of each mistake."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = read_text(path)

    def config(self) -> Config:
        try:
            raw = tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            number = int(line[1]) if line else len(self._text.splitlines())
            raise CorefmapError(
                f"this is not TOML: {error}", "mend it", self._path, number
            ) from None
        for name in raw:
            self._require(name, Config.__struct_fields__, "setting", name)
        for name in self._table(raw, "defaults"):
            self._require(name, Defaults.__struct_fields__, "default", name)
        raw["keys"] = self._keys(self._table(raw, "keys"))
        try:
            config = msgspec.convert(raw, Config)
        except msgspec.ValidationError as error:
            name = re.findall(r"\.(\w+)", str(error))[-1]
            raise self._error(f"{name} has the wrong kind of value", str(error), name) from None
        self._require(config.theme or "dark", theme_names(), "theme", "theme")
        self._require(config.defaults.scheme, SCHEMES, "scheme", "scheme")
        self._require(config.defaults.resolver, NAMES, "resolver", "resolver")
        for key, *both in load_keymap(config.keys).clashes():
            own = next(each.id for each in reversed(both) if each.id in config.keys)
            cause = f"the key {key} is given to both {both[0].id} and {both[1].id}"
            raise self._error(cause, "give one of them another", own)
        return config

    def _table(self, raw: dict[str, Any], name: str) -> dict[str, Any]:
        if not isinstance(found := raw.get(name, {}), dict):
            raise self._error(f"{name} must be a table", f"write [{name}] on a line above it", name)
        return found

    def _keys(self, raw: dict[str, Any]) -> dict[str, list[str]]:
        """`text.next = "n"`, `"text.next" = "n"` and `next = "n"` in `[keys.text]` are alike."""
        flat = {name: value for name, value in raw.items() if not isinstance(value, dict)}
        for place in raw.keys() - flat.keys():
            flat |= {f"{place}.{name}": value for name, value in raw[place].items()}
        named = [key.value for key in Keys]
        for id, value in flat.items():
            self._require(id, all_commands(), "command", id)
            keys = map(str, value if isinstance(value, list) else str(value).split() or ["space"])
            flat[id] = [key if len(key) == 1 else key.lower() for key in keys]
            for key in flat[id]:
                if len(key) != 1:
                    self._require(key, named, "key", id)
        return flat

    def _require(self, value: str, known: Collection[str], kind: str, setting: str) -> None:
        if value in known:
            return
        if len(known) < _LISTED:
            remedy = f"choose from {', '.join(known)}"
        elif close := difflib.get_close_matches(value, known, 3, 0.4):
            remedy = f"perhaps {' or '.join(close)}"
        else:
            remedy = "see the manual"
        raise self._error(f"there is no {kind} {value!r}", remedy, setting)

    def _error(self, cause: str, remedy: str, setting: str) -> CorefmapError:
        """On the line that sets `setting`, whose first part may stand in a heading above it."""
        heading, wanted = "", re.escape(setting)
        for number, line in enumerate(self._text.splitlines(), 1):
            name = re.sub(r"""["'\s]""", "", re.split("[=#]", line)[0])
            if name.startswith("["):
                heading, name = name.strip("[]"), ""
            if re.search(rf"(^|\.){wanted}(\.|$)", f"{heading}.{name}"):
                return CorefmapError(cause, remedy, self._path, number)
        return CorefmapError(cause, remedy, self._path)
