"""What every call does so as to behave well inside another program."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from corefmap.core.errors import CorefmapError

PathName = str | os.PathLike[str]
NO_FILE = Path(os.devnull)
"""The source of a document that a program made. Like a pipe, it lies in no project."""

_LOG = logging.getLogger("corefmap")
_MOST_NOTICES = 20
_TURN = RLock()
# Messages name the options of the command line, and a program passes these arguments instead.
_ARGUMENTS = {
    "analyse": "analyse=True",
    "as": "annotator",
    "force": "force=True",
    "from": "format",
    "given-mentions": "given_mentions=True",
    "to": "format",
    **{name: name for name in ("lang", "model", "pipeline", "resolver", "scheme")},
}
_OPTION = re.compile(
    rf"(?<!\S)--({'|'.join(_ARGUMENTS)})(?![\w-])(?: (?!(?:and|for|or|to)\b)([\w:]+))?"
)


def as_path(name: PathName) -> Path:
    """`~` is the home folder, as in a shell."""
    return Path(name).expanduser()


def report(notices: Iterable[object]) -> None:
    """What a command would print on standard error."""
    notices = list(notices)
    for notice in notices[:_MOST_NOTICES]:
        fact, semicolon, remedy = str(notice).partition("; ")
        _LOG.warning("%s", fact + semicolon + _for_programs(remedy))
    if (more := len(notices) - _MOST_NOTICES) > 0:
        _LOG.warning("and %d more problems, which corefmap check lists", more)


@contextmanager
def public_call() -> Iterator[None]:
    """No worker process is started, and an error names arguments."""
    from corefmap.core.parallel import in_this_process

    try:
        with in_this_process():
            yield
    except CorefmapError as error:
        path = None if error.path == NO_FILE else error.path
        raise CorefmapError(error.cause, _for_programs(error.remedy), path, error.line) from None


@contextmanager
def using_models() -> Iterator[None]:
    """Threads take turns, since loaded pipelines and their caches are shared."""
    with _TURN:
        yield


def _for_programs(remedy: str) -> str:
    """The options of a command that the remedy spells out stay as they are."""

    def argument(match: re.Match[str]) -> str:
        name, word = _ARGUMENTS[match[1]], match[2]
        if "=" in name:
            return f"{name} {word}" if word else name
        return f'{name}="{word}"' if word else f"{name}="

    advice, *command = remedy.partition("corefmap ")
    return "".join([_OPTION.sub(argument, advice), *command])
