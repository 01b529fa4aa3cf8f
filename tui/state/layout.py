"""How a person last arranged the screen. It is remembered for every document."""

from contextlib import suppress
from pathlib import Path

import msgspec

from corefmap.core.formats.journal.moves import rescue_folder


class Layout(msgspec.Struct, omit_defaults=True):
    """The choices of view that outlast a sitting."""

    maximised: bool = False  # the focused pane has the full screen
    brackets: bool = False  # every mention of the text has them, not only the current sentence's

    @classmethod
    def remembered(cls) -> "Layout":
        """A file that is missing or damaged holds nothing that is worth an error."""
        try:
            return msgspec.json.decode(_file().read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls()

    def remember(self) -> None:
        with suppress(OSError):
            _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _file().write_bytes(msgspec.json.encode(self))


def _file() -> Path:
    return rescue_folder() / "layout.json"
