"""Names that mean the same though they look different, and the reverse."""

import tomllib
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text

_BUNDLED = Path(__file__).with_name("names.toml")


class NameLists(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Lists of names that do or do not belong together, whatever their spelling."""

    synonyms: tuple[tuple[str, ...], ...] = ()
    spurious: tuple[tuple[str, str], ...] = ()
    rival_titles: frozenset[str] = frozenset()


def _read(path: Path) -> NameLists:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), NameLists)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        remedy = 'write synonyms = [["IBM", "Big Blue"]] and spurious = [["BT", "BT Cellnet"]]'
        raise CorefmapError(f"not a list of names ({error})", remedy, path) from None


def name_lists(extra: Path | None = None) -> NameLists:
    """The bundled lists, extended by the user's own file and then by a project's."""
    own = user_config_path("corefmap") / _BUNDLED.name
    paths = (_BUNDLED, own if own.exists() else None, extra)
    parts = [_read(path) for path in paths if path]
    return NameLists(
        tuple(group for part in parts for group in part.synonyms),
        tuple(pair for part in parts for pair in part.spurious),
        frozenset(title.lower() for part in parts for title in part.rival_titles),
    )
