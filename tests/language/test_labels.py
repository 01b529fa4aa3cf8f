import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from corefmap.core.language.pipeline.ud_labels import LABEL_SETS, ParsedWord, to_ud, with_ud_labels

ENGLISH, GERMAN = LABEL_SETS["pobj"], LABEL_SETS["nk"]


def rewritten(tree, labels):
    """Takes `word/TAG/label/head` for each word, and gives `word/label/head`."""
    forms, tags, deps, heads = zip(*(entry.split("/") for entry in tree.split()), strict=True)
    words = [
        ParsedWord(tag, forms.index(head), dep, form == "sein")
        for form, tag, dep, head in zip(forms, tags, deps, heads, strict=True)
    ]
    pairs = zip(forms, to_ud(words, labels), strict=True)
    return " ".join(f"{form}/{word.dep}/{forms[word.head]}" for form, word in pairs)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (
            "owners/NOUN/nsubj/sat of/ADP/prep/owners mills/NOUN/pobj/of sat/VERB/ROOT/sat "
            "in/ADP/prep/sat town/NOUN/pobj/in",
            "owners/nsubj/sat of/case/mills mills/nmod/owners sat/ROOT/sat "
            "in/case/town town/obl/sat",
        ),
        (
            "Ada/PROPN/nsubj/is is/AUX/ROOT/is his/PRON/poss/aunt aunt/NOUN/attr/is",
            "Ada/nsubj/aunt is/cop/aunt his/nmod:poss/aunt aunt/ROOT/aunt",
        ),
        (
            "there/PRON/expl/is is/AUX/ROOT/is flour/NOUN/attr/is",
            "there/expl/is is/ROOT/is flour/nsubj/is",
        ),
        (
            "Ada/PROPN/ROOT/Ada Bo/PROPN/conj/Ada and/CCONJ/cc/Bo Cy/PROPN/conj/Bo",
            "Ada/ROOT/Ada Bo/conj/Ada and/cc/Cy Cy/conj/Ada",
        ),
        (
            "it/PRON/nsubjpass/sold was/AUX/auxpass/sold sold/VERB/ROOT/sold by/ADP/agent/sold "
            "Bo/PROPN/pobj/by",
            "it/nsubj:pass/sold was/aux:pass/sold sold/ROOT/sold by/case/Bo Bo/obl:agent/sold",
        ),
    ],
)
def test_english_trees_put_content_words_on_top(theirs, ours):
    assert rewritten(theirs, ENGLISH) == ours


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (
            "er/PRON/sb/hat hat/AUX/ROOT/hat ihr/PRON/da/gezeigt sein/DET/nk/Haus "
            "Haus/NOUN/oa/gezeigt gezeigt/VERB/oc/hat",
            "er/nsubj/gezeigt hat/aux/gezeigt ihr/obl:arg/gezeigt sein/det:poss/Haus "
            "Haus/obj/gezeigt gezeigt/ROOT/gezeigt",
        ),
        (
            "schlaf/VERB/ROOT/schlaf in/ADP/mo/schlaf der/DET/nk/in alten/ADJ/nk/in "
            "Hütte/NOUN/nk/in des/DET/nk/Hundes Hundes/NOUN/ag/in",
            "schlaf/ROOT/schlaf in/case/Hütte der/det/Hütte alten/amod/Hütte "
            "Hütte/obl/schlaf des/det/Hundes Hundes/nmod/Hütte",
        ),
        (
            "Ada/PROPN/pnc/Lind Lind/PROPN/ROOT/Lind und/CCONJ/cd/Lind Bo/PROPN/cj/und",
            "Ada/ROOT/Ada Lind/flat/Ada und/cc/Bo Bo/conj/Ada",
        ),
        (
            "sie/PRON/sb/ist ist/AUX/ROOT/ist Ärztin/NOUN/pd/ist in/ADP/mo/ist Ulm/PROPN/nk/in",
            "sie/nsubj/Ärztin ist/cop/Ärztin Ärztin/ROOT/Ärztin in/case/Ulm Ulm/obl/Ärztin",
        ),
    ],
)
def test_german_trees_put_content_words_on_top(theirs, ours):
    assert rewritten(theirs, GERMAN) == ours


@given(st.data(), st.sampled_from([ENGLISH, GERMAN]), st.integers(1, 12))
def test_any_tree_stays_one_tree(data, labels, size):
    deps = st.sampled_from([*(dep for dep, _ in labels.lifts), "conj", "cc", "pnc", "cj", "cd"])
    tags = st.sampled_from(["ADP", "AUX", "CCONJ", "NOUN"])
    order = data.draw(st.permutations(range(size)))
    words = [None] * size
    for rank, place in enumerate(order):
        head = order[data.draw(st.integers(0, max(0, rank - 1)))]
        words[place] = ParsedWord(data.draw(tags), head, data.draw(deps) if rank else "ROOT")
    result = to_ud(words, labels)
    tops = list(range(size))
    for _ in range(size):
        tops = [result[word].head for word in tops]
    assert [result[top].dep for top in set(tops)] == ["ROOT"]


def with_parser_labels(*labels):
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("parser")
    for label in labels:
        parser.add_label(label)
    return with_ud_labels(nlp)


def test_a_pipeline_that_speaks_ud_is_left_alone():
    assert with_parser_labels("nsubj", "obl").pipe_names == ["parser"]


def test_another_pipeline_ends_by_rewriting_its_trees():
    nlp = with_parser_labels("prep", "pobj")
    words, pos = ["sit", "in", "town"], ["VERB", "ADP", "NOUN"]
    doc = Doc(nlp.vocab, words, pos=pos, heads=[0, 0, 1], deps=["ROOT", "prep", "pobj"])
    doc = nlp.pipeline[-1][1](doc)
    assert [(token.dep_, token.head.i) for token in doc] == [("ROOT", 0), ("case", 2), ("obl", 0)]
