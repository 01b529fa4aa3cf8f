"""The same letter and colour for an entity of the key and the response's that stands for it."""

from corefmap.core.evaluation.diff import DocumentDiff
from corefmap.core.session import Session
from corefmap.core.session.letters import EntityLetters, Letter


class KeyLetters:
    """The `SharedLetters` of a response."""

    version = 0

    def __init__(self, diff: DocumentDiff, key: Session, letters: EntityLetters) -> None:
        row_of = key.annotation.order.row_of
        firsts = [entity.mentions[0] for entity in diff.key.entities]
        theirs = {id: letter for id in firsts if (letter := letters.letter(row_of[id]))}
        self.taken = {letter.text for letter in theirs.values()}
        pairs = diff.same_entities().items()
        self._letters = {id: theirs[first] for id, first in pairs if first in theirs}

    def letters(self) -> dict[int, Letter]:
        return self._letters
