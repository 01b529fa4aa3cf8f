from dataclasses import replace

import numpy as np
import pytest

from corefmap.core.document import Document, Mention, Trees
from corefmap.core.document.heads import head_word
from corefmap.core.language.features.table import describe
from tests.language.builders import MILL, MILL_MENTIONS, marked, parsed


def head(document, mention):
    return document.text[slice(*head_word(document, mention))]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the British Library", "Library"),
        ("the old mill by the river", "mill"),
        ("the miller's daughter", "daughter"),
        ("the miller’s", "miller"),
        ("a mill owned by Ada", "mill"),
        ("the mill she bought", "mill"),
        ("Ada, a miller", "Ada"),
        ("all of them", "all"),
        ("an out-of-date map", "map"),
        ("the white van", "van"),
        ('"the mill".', "mill"),
        ("her", "her"),
        ("die alte Mühle am Fluss", "Mühle"),
        ("de molen van haar vader", "molen"),
    ],
)
def test_without_a_tree_or_a_language_the_words_tell(phrase, expected):
    assert head(Document("test", phrase), Mention(0, ((0, len(phrase)),))) == expected


def test_the_tree_goes_before_the_words_and_a_named_head_before_the_tree():
    (mention,) = marked(MILL, "Dr Ada Lind")
    named = Mention(0, mention.spans, head=0)
    assert head(MILL, mention) == "Ada"
    assert head(replace(MILL, trees=Trees()), mention) == "Lind"
    assert head(MILL, named) == head(Document("test", MILL.text), named) == "Dr"


def test_of_several_words_with_a_parent_outside_the_noun_is_the_head():
    document = parsed("the/DET/3/det flour/NOUN/3/obj sells/VERB/0/root")
    assert head(document, *marked(document, "the flour")) == "flour"


def test_a_word_in_the_gap_of_a_mention_is_not_its_head():
    document = parsed("red/ADJ/4/amod and/CCONJ/3/cc white/ADJ/1/conj cells/NOUN/0/root")
    for each in (document, replace(document, trees=Trees())):
        assert head(each, Mention(0, ((0, 3), (14, 19)))) == "cells"


def test_the_models_scores_stand_in_for_a_tree_as_soon_as_they_arrive():
    bare = replace(MILL, trees=Trees())
    scored = replace(bare, head_scores=(np.array(MILL.words) == "old").astype(np.int32))
    mentions = marked(MILL, "the old mill")
    table = describe(scored, mentions, describe(bare, mentions))
    assert MILL.words[table.head[0]] == head(scored, mentions[0]) == "old"
    assert head(replace(scored, trees=MILL.trees), mentions[0]) == "mill"


@pytest.mark.parametrize("document", [MILL, replace(MILL, trees=Trees())])
def test_resolvers_see_the_heads_that_the_screen_shows(document):
    mentions = marked(document, *MILL_MENTIONS)
    in_table = [document.words[token] for token in describe(document, mentions).head]
    assert in_table == [head(document, mention) for mention in mentions]
