from dataclasses import replace
from pathlib import Path

import pytest

from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.language.analysis import Parser
from corefmap.core.projection import pharaoh
from corefmap.core.projection.sentence_alignment import align_sentences
from corefmap.core.projection.translation import align
from corefmap.core.projection.vocabulary import Vocabulary
from tests.evaluation.bracketed import annotated

ENGLISH = [
    "Ada bought an old mill by the river .",
    "The roof was broken .",
    "The windows were dirty .",
    "Nobody in the village believed in her plan .",
    "In winter her brother came with two horses .",
    "Today the children eat bread from the mill .",
]
GERMAN = [
    "Ada kaufte eine alte Mühle am Fluss .",
    "Das Dach war kaputt und die Fenster waren schmutzig .",
    "Im Winter kam ihr Bruder mit zwei Pferden .",
    "Heute essen die Kinder Brot aus der Mühle .",
]


def document(sentences, lang):
    return replace(annotated(" ".join(sentences), lang).document, lang=lang)


def aligned(source, target):
    """The sentence numbers of each passage."""
    passages = align_sentences(Vocabulary.of(source), Vocabulary.of(target))
    return [
        (
            sorted({*map(source.tokens.sentence_of, p.source)}),
            sorted({*map(target.tokens.sentence_of, p.target)}),
        )
        for p in passages
    ]


def test_sentences_may_be_joined_or_left_out_in_translation():
    english, german = document(ENGLISH, "en"), document(GERMAN, "de")
    assert aligned(english, german) == [([0], [0]), ([1, 2], [1]), ([4], [2]), ([5], [3])]
    assert aligned(german, english) == [([0], [0]), ([1], [1, 2]), ([2], [4]), ([3], [5])]


def test_a_translation_is_found_far_from_the_diagonal():
    preface = [f"Chapter {n} lists tax rules ." for n in range(300)]
    found = aligned(document(preface + ENGLISH, "en"), document(GERMAN, "de"))
    assert found[-2:] == [([304], [2]), ([305], [3])]


def test_words_are_aligned_by_meaning_across_a_change_of_order():
    source, target = document(ENGLISH, "en"), document(GERMAN, "de")
    links = {(source.words[a], target.words[b]) for a, b in align(source, target)}
    assert links >= {("Ada", "Ada"), ("brother", "Bruder"), ("came", "kam"), ("horses", "Pferden")}


def test_a_language_without_vectors_is_aligned_by_spelling():
    source = document(["President Lind visited Madrid in 1921 ."], "en")
    target = document(["En 1921 la presidenta Lind visitó Madrid ."], "es")
    links = {(source.words[a], target.words[b]) for a, b in align(source, target)}
    assert links >= {("Lind", "Lind"), ("Madrid", "Madrid"), ("President", "presidenta")}


@pytest.mark.parametrize("lang", ["de", "xx"])
def test_another_text_is_no_translation(lang):
    other = ["Die Regierung senkt die Steuern .", "Viele Firmen melden höhere Gewinne ."]
    with pytest.raises(CorefmapError, match="does not look like a translation of 'en'"):
        align(document(ENGLISH, "en"), document(other, lang))


def given(tmp_path, content, source, target):
    (tmp_path / "links").write_text(content)
    (links,) = pharaoh.read(tmp_path / "links", [(source, target)])
    return [(source.words[a], target.words[b]) for a, b in links]


def test_pharaoh_links_count_the_words_of_each_sentence(tmp_path):
    pair = (replace(document(s, "en"), format="conll") for s in (ENGLISH[:2], GERMAN[:2]))
    assert given(tmp_path, "0-0 4p4\r\n1-1\r\n\r\n", *pair) == [
        ("Ada", "Ada"),
        ("mill", "Mühle"),
        ("roof", "Dach"),
    ]


def test_in_plain_text_they_count_what_lies_between_blanks_on_each_line(tmp_path):
    texts = "Ada's mill. It fell.\n\nShe wept.\n", "Adas Mühle. Sie fiel.\n\nSie weinte.\n"
    pair = [Parser("xx").parse(Document("x", text)) for text in texts]
    assert given(tmp_path, "2-2\n0-0\n", *pair) == [("It", "Sie"), ("She", "Sie")]
    assert given(tmp_path, "2-2\n\n0-0\n", *pair) == [("It", "Sie"), ("She", "Sie")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0\n", "1 line for 2 source and 2 target sentences"),
        ("0-0\n5-0\n", "links:2: the link 5-0 lies outside sentences of 5 words and 10 words"),
        ("0:0\n\n", "links:1: '0:0' is not a link"),
    ],
)
def test_faulty_alignments_are_refused_with_their_line(tmp_path, content, message):
    pair = (replace(document(s, "en"), format="conll") for s in (ENGLISH[:2], GERMAN[:2]))
    with pytest.raises(CorefmapError, match=message):
        given(tmp_path, content, *pair)


def test_a_few_words_on_the_same_subject_are_no_translation(tmp_path, corefmap):
    (tmp_path / "mill.txt").write_text("The mayor opened the mill. The village paid for it.\n")
    molen = Path(__file__).parents[2] / "sample_docs" / "molen.txt"
    result = corefmap("project", tmp_path / "mill.txt", molen, tmp_path / "o.conllu")
    assert result.status == 2 and "does not look like a translation" in result.err
