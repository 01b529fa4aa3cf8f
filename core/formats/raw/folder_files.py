"""Which of a folder's tables and formatted documents are not there to be annotated."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.containers import CONTAINERS
from corefmap.core.formats.description import Format
from corefmap.core.formats.recognition import listed_format
from corefmap.core.formats.registry import FORMATS, stem

_BEST_FIRST = (FORMATS["text"], *CONTAINERS)
_ABOUT = re.compile(
    r"(?i)(?:.*[\W_])?(?:guidelines?|codebook|data[\W_]?(?:card|sheet))(?:[\W_].*)?"
    r"|contributing|code_of_conduct|citation|authors|changes|todo"
)


def unwanted_containers(
    sources: Sequence[Path], text_column: Callable[[Path], str]
) -> Iterator[tuple[Path, str]]:
    """Each with the reason for which it is passed over."""
    namesakes: dict[tuple[Path, str], list[tuple[Path, Format]]] = defaultdict(list)
    for path in sources:
        format = listed_format(path)
        if format is None or not format.raw:
            continue
        if format.name == "table":
            try:
                format.reader.require_texts(path, text_column(path))
            except CorefmapError as error:
                if error.line is None:  # else it has texts, and reading it reports the fault
                    yield path, f"{error.cause}; {error.remedy}"
        elif format.name != "text" and _ABOUT.fullmatch(stem(path)):
            yield path, "about the folder, by the name"
        else:
            namesakes[path.parent, stem(path)].append((path, format))
    for group in namesakes.values():
        best = min((format for _, format in group), key=_BEST_FIRST.index)
        for path in (path for path, format in group if format is not best):
            yield path, f"taken for a copy of the {best.title} file of the same name"
