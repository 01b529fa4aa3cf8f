"""Reading GAP. A row is a passage with a pronoun and two names, and says which of them it means."""

from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import Draft, DraftMention, refuse_oversize, with_problems
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.plain_tokens import with_plain_tokens
from corefmap.core.formats.registry import stem
from corefmap.core.formats.tab_separated import named_rows, unquoted, whole_number

_COLUMNS = ("Pronoun", "Pronoun-offset", "A", "A-offset", "B", "B-offset", "Text")
_LABELS = ("A-coref", "B-coref")
_ANSWERS = {"true": True, "1": True, "false": False, "0": False, "": None}


def read(path: Path) -> list[Snapshot]:
    file = decode_lines(path)
    rows = named_rows(file.text, path, _COLUMNS, ("ID", *_LABELS))
    if not (snapshots := [_passage(cells, path, line) for line, cells in rows]):
        raise CorefmapError("the file holds no passage", "check the export that made it", path)
    return with_problems(snapshots, file.problems)


def _passage(cells: list[str], path: Path, line: int) -> Snapshot:
    *rest, text, name = cells[:-2]
    refuse_oversize(text, path)
    given = [(unquoted(rest[n]).strip(), whole_number(rest[n + 1])) for n in (0, 2, 4)]
    if not text.startswith(*given[0]):
        text = unquoted(text)
    draft, mentions = Draft(path, first_line=line), dict[int, DraftMention]()
    for chain, (words, start) in enumerate(given):
        if words and start >= 0 and text.startswith(words, start):
            mentions[chain] = DraftMention(((start, start + len(words)),), chain, line)
        else:
            draft.report(f'"{words[:40]}" is not at its offset; left out', line)
    if not mentions:
        cause = "neither the pronoun nor a name is at its offset"
        raise CorefmapError(cause, "mend this row, or remove it", path, line)
    for chain, label in enumerate((unquoted(cell).strip().lower() for cell in cells[-2:]), 1):
        if label not in _ANSWERS:
            cause = f"{_LABELS[chain - 1]} is '{label[:40]}'"
            raise CorefmapError(cause, "write TRUE or FALSE", path, line)
        if _ANSWERS[label] and chain in mentions:
            mentions[chain].chain = 0
        elif label and {0, chain} <= mentions.keys():
            first, second = sorted((mentions[0], mentions[chain]), key=lambda found: found.spans)
            draft.different.append((first, second))
    draft.found = list(mentions.values())
    name, source = unquoted(name).strip() or stem(path), {"content": "\t".join(cells)}
    return with_plain_tokens(draft.finish(Document(name, text, format="gap", source=source)))
