from itertools import permutations
from unicodedata import normalize

import pytest

from corefmap.core.document import Document
from corefmap.core.document.pairing import pair_documents
from corefmap.core.document.same_text import line_up, line_up_loosely

TEXT = "Zoé told Việt and 한글 that the old mill by the river was a café"


def span(text, form, word):
    start = text.index(word := normalize(form, word))
    return start, start + len(word)


@pytest.mark.parametrize(("ours", "theirs"), list(permutations(["NFC", "NFD"])))
def test_composed_and_combining_accents_are_the_same_text(ours, theirs):
    base, other = Document("a", normalize(ours, TEXT)), Document("b", normalize(theirs, TEXT))
    shorter = Document("c", other.text.replace(" old", ""))
    assert pair_documents([base], [other]) == {0: 0}
    loose = line_up_loosely(base, shorter, ("a", "c"))
    assert len(loose.differences) == 1
    for alignment in (line_up(base, other), loose):
        for word in ("Zoé", "Việt", "한글", "mill", "café"):
            moved = alignment.spans((span(alignment.other.text, theirs, word),))
            assert moved == (span(base.text, ours, word),)


def test_empty_nodes_line_up_in_a_text_that_has_no_tokens():
    base, other = (
        Document("a", f"{text} ∅ they said", zeros=[15]) for text in (TEXT, f"So {TEXT}")
    )
    moved = line_up_loosely(base, other, ("a", "b")).spans((span(other.text, "NFC", "∅"),))
    assert moved == (span(base.text, "NFC", "∅"),)
