"""The rows of a file with tabs between its columns, and their names in its first line."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corefmap.core.errors import CorefmapError


def named_rows(
    content: str, path: Path, needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """Each line's number, and its cells in those columns. A cell that it lacks is empty."""
    lines = ((n, line) for n, line in enumerate(content.split("\n"), 1) if line.strip())
    key = needed[1].lower()  # a title may stand above the header
    first, header = next(((n, line) for n, line in lines if key in line.lower()), (1, ""))
    names = [name.strip().strip('"').lower() for name in header.split("\t")]
    if missing := [name for name in needed if name.lower() not in names]:
        cause, remedy = (
            f"there is no column {missing[0]}",
            "keep the header, and tabs between cells",
        )
        raise CorefmapError(cause, remedy, path, first)
    wanted = [name.lower() for name in (*needed, *optional)]
    places = [names.index(name) if name in names else -1 for name in wanted]
    padding = [""] * len(names)
    for number, line in lines:
        if line != header:  # as in files that were joined
            cells = line.removesuffix("\r").split("\t") + padding
            yield number, [cells[place] for place in places]


def whole_number(cell: str) -> int:
    """-1 for anything else. A spreadsheet may have added a point."""
    digits = cell.strip(' "').removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else -1


def unquoted(cell: str) -> str:
    """As it was before a spreadsheet put it in quotation marks."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
