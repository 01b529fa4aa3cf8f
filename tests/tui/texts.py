"""Journals that are already analysed, written from bracketed text, so that no model is loaded."""

import re

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention, Tokens
from corefmap.core.formats import journal

MILL = "[Ada Lind] bought [the old mill] in 1921. [She] rebuilt [[its] wheel] with [[her] brother]."
FOUR = "[Ada] sang. [She] bowed. [The singer] left, and [her] car drove off."


def snapshot(marked, name="story"):
    """`[Ada]1` is settled in entity 1, and a bare `[Ada]` is a proposal."""
    text, opened, found = "", [], []
    for piece in re.split(r"(\[|\]\d*)", marked):
        if piece == "[":
            opened.append(len(text))
        elif piece.startswith("]"):
            found.append(((opened.pop(), len(text)), piece[1:]))
        else:
            text += piece.replace("⟦", "[").replace("⟧", "]")
    found.sort(key=lambda each: (each[0][0], -each[0][1]))
    mentions = [
        Mention(id, (span,), proposed=not entity) for id, (span, entity) in enumerate(found)
    ]
    chains = {}
    for id, (_, entity) in enumerate(found):
        chains.setdefault(entity or id, []).append(id)
    entities = [Entity(tuple(ids), isinstance(key, str)) for key, ids in chains.items()]
    words = list(re.finditer(r"\w[\w\u0300-\u036f-]*|\S", text))
    sentences = [n for n in range(len(words)) if n == 0 or words[n - 1][0] == "."]
    tokens = Tokens.of((w.start() for w in words), (w.end() for w in words), sentences)
    return Snapshot(Document(name, text, tokens, analysed=len(text), lang="en"), mentions, entities)


def write(folder, marked, name="story"):
    path = folder / f"{name}.coref.jsonl"
    path.write_bytes(journal.dumps(snapshot(marked, name)))
    return path
