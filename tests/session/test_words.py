import pytest

from corefmap.core.language.schemes import SCHEMES
from corefmap.core.session.words import noun_phrase
from tests.language.builders import MILL, parsed

OWNED = parsed(
    "Ada/PROPN/4/nmod:poss 's/PART/1/case water/NOUN/4/compound mill/NOUN/5/nsubj turns/VERB/0/root"
)


@pytest.mark.parametrize(
    ("document", "word", "scheme", "expected"),
    [
        (MILL, "old", "gum", "the old mill"),
        (MILL, "Her", "gum", "Her"),
        (MILL, "miller", "gum", "a miller"),
        (MILL, "Lind", "gum", "Ada Lind"),
        (MILL, "Lind", "ontonotes", "Ada Lind , a miller"),
        (MILL, "miller", "ontonotes", "Ada Lind , a miller"),
        (OWNED, "Ada", "gum", "Ada 's"),
        (OWNED, "Ada", "litbank", "Ada"),
        (OWNED, "water", "gum", "Ada 's water mill"),
    ],
)
def test_the_noun_phrase_at_a_word_follows_the_scheme(document, word, scheme, expected):
    span = document.tokens.word(document.words.index(word))
    start, end = noun_phrase(document, span, SCHEMES[scheme])
    assert document.text[start:end].removeprefix("Dr ") == expected
