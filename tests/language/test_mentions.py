import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.document import Document
from corefmap.core.language.analysis import Analyser
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.candidates import candidates
from corefmap.core.language.mentions.crf import extents_of, labels_of
from corefmap.core.language.mentions.detector import Scored
from corefmap.core.language.mentions.evidence import token_facts
from corefmap.core.language.mentions.network import Inputs, activations
from corefmap.core.language.mentions.rules import by_rule
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.language.tree import Tree
from corefmap.core.training.mentions import span_network
from tests.language.builders import MILL, MILL_MENTIONS, parsed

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


def test_candidates_allow_for_a_phrase_that_the_parser_hung_on_the_verb():
    document = parsed("See/VERB/0/root the/DET/3/det mill/NOUN/1/obj of/ADP/5/case Ada/PROPN/1/obl")
    spans = candidates(whole(document), set())
    assert {(1, 3), (1, 5), (4, 5)} <= set(zip(spans[1], spans[2], strict=True))


def test_nested_labels_give_the_level_and_what_opens_and_closes():
    assert labels_of({(0, 3), (0, 1)}, 4) == ["0(()", "1", "1)", "0"]


@given(EXTENTS)
def test_labels_decode_to_their_mentions_but_for_those_that_cross_or_nest_too_deep(extents):
    decoded = set(extents_of(labels_of(extents, 15)))
    assert decoded <= extents
    if len(extents) <= 3 and not any(cross(a, b) for a in extents for b in extents):
        assert decoded == extents


@given(EXTENTS)
def test_the_likeliest_spans_that_do_not_cross_are_chosen(extents):
    listed, expected = list(extents), []
    for extent in listed:
        if not any(cross(extent, other) for other in expected):
            expected.append(extent)
    spans = np.array([(n, *extent) for n, extent in enumerate(listed)], np.int32).reshape(-1, 3).T
    assert list(Scored(spans, -np.arange(len(listed)), set()).chosen(-99)) == expected


def test_a_certain_head_gets_its_best_span_and_no_other():
    scored = Scored(np.array([[1, 1, 4], [0, 1, 4], [2, 2, 5]]), np.array([-6, -4, -4]), set())
    assert scored.chosen(-1, certain=[1]) == {(1, 2): 1}


def test_gradients_match_finite_differences(monkeypatch):
    monkeypatch.setattr(span_network, "_DROPOUT", 0)
    monkeypatch.setattr(span_network, "_FACT_DROPOUT", 0)
    random, tree = np.random.default_rng(0), whole(MILL)
    spans, facts = candidates(tree, set()), token_facts(MILL, tree, lexicon("en"))
    inputs = Inputs.of(MILL, tree, facts, spans, {"pos": {"NOUN": 1, "DET": 2}})
    targets = random.integers(0, 2, (spans.shape[1], 2)).astype(float)
    lesson = span_network.Lesson(inputs, targets, np.ones_like(targets))
    weights = {k: w.astype(float) for k, w in span_network.initial(3, lesson, random).items()}

    def loss(name, change):
        odds = activations(weights | {name: weights[name] + change}, inputs)["odds"]
        return (np.logaddexp(0, odds) - targets * odds).sum()

    gradients = span_network.gradients(weights, lesson, random)
    assert gradients.keys() == weights.keys()
    for name, gradient in gradients.items():
        step = random.normal(0, 1e-7, gradient.shape)
        change = (loss(name, step) - loss(name, -step)) / 2
        assert change == pytest.approx((gradient * step).sum(), rel=1e-3)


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
    document, mentions = Analyser("en", scheme=scheme).analyse(Document("test", text))
    found = set(map(document.wording, mentions))
    assert present <= found and not absent & found


def test_nouns_in_idioms_are_not_proposed():
    text = "Ada sang. In fact, she won in spite of the noise."
    document, mentions = Analyser("en").analyse(Document("test", text))
    assert [document.wording(mention) for mention in mentions] == ["Ada", "she", "the noise"]
