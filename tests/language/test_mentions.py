import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.document import Document
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.crf import extents_of, labels_of
from corefmap.core.language.mentions.rules import by_rule
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.language.tree import Tree
from tests.language.builders import MILL, MILL_MENTIONS, analyser, parsed

EXTENTS = st.sets(st.tuples(st.integers(0, 9), st.integers(1, 5)).map(lambda p: (p[0], sum(p))))


def whole(document):
    return Tree(document, range(len(document.tokens)))


def ruled(document, scheme="gum"):
    tree = whole(document)
    return {" ".join(tree.words[a:b]) for a, b in by_rule(tree, SCHEMES[scheme], lexicon("en"))}


def cross(a, b):
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


def test_rules_find_nested_phrases_and_leave_the_clause_out_of_a_predicate():
    assert ruled(MILL) == set(MILL_MENTIONS)


def test_rules_follow_the_scheme():
    document = parsed(
        "Ada/PROPN/3/nmod:poss 's/PART/1/case idea/NOUN/0/root ,/PUNCT/6/punct a/DET/6/det"
        " boat/NOUN/3/appos"
    )
    assert ruled(document) == {"Ada 's", "Ada 's idea", "a boat"}
    assert ruled(document, "litbank") == {"Ada", "a boat"}
    assert ruled(document, "ontonotes") == {"Ada 's", "Ada 's idea , a boat"}


def test_a_coordination_and_its_parts_are_all_mentions():
    document = parsed("Ada/PROPN/4/nsubj and/CCONJ/3/cc Bo/PROPN/1/conj left/VERB/0/root")
    assert ruled(document) == {"Ada and Bo", "Ada", "Bo"}


def test_nested_labels_give_the_level_and_what_opens_and_closes():
    assert labels_of({(0, 3), (0, 1)}, 4) == ["0(()", "1", "1)", "0"]


@given(EXTENTS)
def test_labels_decode_to_their_mentions_but_for_those_that_cross_or_nest_too_deep(extents):
    decoded = set(extents_of(labels_of(extents, 15)))
    assert decoded <= extents
    if len(extents) <= 3 and not any(cross(a, b) for a in extents for b in extents):
        assert decoded == extents


@pytest.mark.parametrize(
    ("scheme", "present", "absent"),
    [
        ("gum", {"Ada's", "the idea", "a baker", "her brother"}, set()),
        ("litbank", {"Ada", "a baker", "her brother"}, {"Ada's", "the idea", "it"}),
        ("ontonotes", {"Ada's", "the idea", "it"}, {"a baker"}),
    ],
)
def test_the_detector_follows_the_scheme(scheme, present, absent):
    text = "Ada's father liked the idea. He is a baker. She explained it to her brother."
    document, mentions = analyser("en", scheme=scheme).analyse(Document("test", text))
    found = set(map(document.wording, mentions))
    assert present <= found and not absent & found


def test_nouns_in_idioms_are_not_proposed():
    text = "Ada sang. In fact, she won in spite of the noise."
    document, mentions = analyser("en").analyse(Document("test", text))
    assert [document.wording(mention) for mention in mentions] == ["Ada", "she", "the noise"]


@pytest.mark.parametrize("detector", ["crf", "rules"])
def test_the_other_detectors_can_be_chosen(detector):
    document, mentions = analyser(detector=detector).analyse(Document("test", "Ada sold her mill."))
    assert [document.wording(mention) for mention in mentions] == ["Ada", "her mill", "her"]
    assert document.vectors is None
