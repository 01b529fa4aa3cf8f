"""Short texts of the kinds that the corpora lack: instructions, letters, chats, reviews, sport.

A language model wrote and labelled them for this project. The files in `everyday` start with their
language. Texts are parted by `---`, and `[Ada]a` is a mention of entity a. Most mentions that
corefer with nothing are left out.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.formats.draft import Draft, DraftMention

_FOLDER = Path(__file__).with_name("everyday")
_PIECE = re.compile(r"\[|\][a-z]|[^\[\]]+")


def everyday_texts(lang: str) -> Iterator[Snapshot]:
    for path in sorted(_FOLDER.glob(f"{lang}*.txt")):
        for number, text in enumerate(path.read_text(encoding="utf-8").split("\n---\n"), 1):
            yield _annotated(f"{path.stem} {number}", text, lang)


def _annotated(name: str, bracketed: str, lang: str) -> Snapshot:
    text, opened, draft = "", [], Draft(None)
    for piece in _PIECE.findall(bracketed):
        if piece == "[":
            opened.append(len(text))
        elif piece[0] == "]":
            draft.found.append(DraftMention(((opened.pop(), len(text)),), piece[1]))
        else:
            text += piece
    assert not opened and len(draft.found) == bracketed.count("]"), name
    return draft.finish(Document(name, text, lang=lang))
