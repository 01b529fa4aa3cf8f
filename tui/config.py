"""The one optional TOML file of keys, theme and defaults. See docs/reference/configuration.md."""

import locale
import os
import re
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
from textual.keys import Keys

from corefmap.core.formats.toml_file import TomlFile
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES
from corefmap.core.resolvers import NAMES
from corefmap.tui.actions.table import all_commands, load_keymap
from corefmap.tui.render.theme import Theme, theme_names

_TYPES = "person organization place object event time animal plant substance abstract"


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
    return _ConfigFile(path).config()


class _ConfigFile(TomlFile):
    """The configuration file, which names the line of each mistake."""

    def config(self) -> Config:
        for name in self.top:
            self.require(name, Config.__struct_fields__, "setting", name)
        for name in self.table("defaults"):
            self.require(name, Defaults.__struct_fields__, "default", f"defaults.{name}")
        try:
            config = msgspec.convert(self.top | {"keys": self._keys(self.table("keys"))}, Config)
        except msgspec.ValidationError as error:
            names = re.findall(r"\.(\w+)", str(error))
            cause = f"{names[-1]} has the wrong kind of value"
            raise self.error(cause, str(error), ".".join(names)) from None
        self.require(config.theme or "dark", theme_names(), "theme", "theme")
        self.require(config.defaults.scheme, SCHEMES, "scheme", "defaults.scheme")
        self.require(config.defaults.resolver, NAMES, "resolver", "defaults.resolver")
        for key, *both in load_keymap(config.keys).clashes():
            own = next(each.id for each in reversed(both) if each.id in config.keys)
            cause = f"the key {key} is given to both {both[0].id} and {both[1].id}"
            raise self.error(cause, "give one of them another", f"keys.{own}")
        return config

    def _keys(self, raw: dict[str, Any]) -> dict[str, list[str]]:
        """`text.next = "n"`, `"text.next" = "n"` and `next = "n"` in `[keys.text]` are alike."""
        flat = {name: value for name, value in raw.items() if not isinstance(value, dict)}
        for place in raw.keys() - flat.keys():
            flat |= {f"{place}.{name}": value for name, value in raw[place].items()}
        named = [key.value for key in Keys]
        for id, value in flat.items():
            self.require(id, all_commands(), "command", f"keys.{id}")
            keys = map(str, value if isinstance(value, list) else str(value).split() or ["space"])
            flat[id] = [key if len(key) == 1 else key.lower() for key in keys]
            for key in flat[id]:
                if len(key) != 1:
                    self.require(key, named, "key", f"keys.{id}")
        return flat
