"""Find the same document in two collections, whatever their order and format."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from corefmap.core.document import Document
from corefmap.core.document.alignment import letters

_OPENING = 40  # letters by which a slightly different copy is recognised


def pair_documents(ours: Sequence[Document], theirs: Sequence[Document]) -> dict[int, int]:
    """Positions in `ours` to positions in `theirs`: by name and text, then by either alone.

    Formats name documents differently, and some corpora give every document the same name.
    """
    text = {document: letters(document) for document in (*ours, *theirs)}
    marks: list[Callable[[Document], Hashable]] = [
        lambda document: (document.name, text[document]),
        lambda document: text[document],
        lambda document: (document.name, text[document][:_OPENING]),
        lambda document: document.name,
        lambda document: text[document][:_OPENING],
    ]
    pairs: dict[int, int] = {}
    for mark in marks:
        taken = set(pairs.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, document in enumerate(theirs):
            if position not in taken:
                free[mark(document)].append(position)
        for position, document in enumerate(ours):
            if position not in pairs and (candidates := free[mark(document)]):
                pairs[position] = candidates.popleft()
    return dict(sorted(pairs.items()))
