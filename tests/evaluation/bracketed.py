"""Annotated documents written as `[Ada]a met [Bo]b . [She]a waved .`, split at spaces.

A mention with the letter `_` is non-referring, and `∅` is an empty node.
"""

import re

from hypothesis import strategies as st

from corefmap.core.document import Document, Tokens
from corefmap.core.formats.draft import Draft, DraftMention


def annotated(bracketed, name="story"):
    text, opened, draft = "", [], Draft(None)
    for piece in re.findall(r"\[|\]\w|[^\[\]]", bracketed):
        if piece == "[":
            opened.append(len(text))
        elif piece[0] == "]":
            chain = None if piece[1] == "_" else piece[1]
            draft.found.append(DraftMention(((opened.pop(), len(text)),), chain))
        else:
            text += piece
    words = list(re.finditer(r"\S+", text))
    firsts = [n for n in range(len(words)) if n == 0 or words[n - 1][0] == "."]
    tokens = Tokens.of((w.start() for w in words), (w.end() for w in words), firsts)
    zeros = [n for n, word in enumerate(words) if word[0] == "∅"]
    return draft.finish(Document(name, text, tokens, analysed=len(text), lang="en", zeros=zeros))


def chains(snapshot):
    """Each entity as the set of its mentions' spans."""
    spans = {mention.id: mention.spans for mention in snapshot.mentions}
    return {frozenset(spans[id] for id in entity.mentions) for entity in snapshot.entities}


def wordings(snapshot):
    said = {mention.id: snapshot.document.wording(mention) for mention in snapshot.mentions}
    return [[said[id] for id in entity.mentions] for entity in snapshot.entities]


@st.composite
def annotations(draw, phrases=12):
    """Any annotation of one text: a phrase is unmarked, or marked with or without its article."""
    forms = ["the {0}", "[the {0}]{1}", "[the {0}]{1}", "[the {0}]{1}", "the [{0}]{1}"]
    marks = st.tuples(st.sampled_from(forms), st.sampled_from("aabbc_"))
    drawn = draw(st.lists(marks, min_size=phrases, max_size=phrases))
    return annotated(" . ".join(form.format(f"cat{n}", c) for n, (form, c) in enumerate(drawn)))
