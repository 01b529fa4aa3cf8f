from dataclasses import replace
from itertools import islice
from textwrap import fill
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefmap.core.document import Document, Tokens
from corefmap.core.errors import CorefmapError
from corefmap.core.language.analysis import Parser
from corefmap.core.language.languages import detect_language, language_of
from corefmap.core.language.schemes import scheme_named
from tests.language.builders import MILL, analyser

PARAGRAPH = "Ada Lind bought the old mill in 1921. She rebuilt its wheel with her brother."
LONG = "\n\n".join([PARAGRAPH] * 160)


def analysed(text, lang="en", **options):
    return analyser(lang, **{"detector": "rules"} | options).analyse(Document("test", text))


def wordings(text, **options):
    document, mentions = analysed(text, **options)
    return [document.wording(mention) for mention in mentions]


def sentences(text, lang="en"):
    document, _ = analysed(text, lang)
    spans = map(document.tokens.sentence, range(len(document.tokens.sentences)))
    return [" ".join(document.words[token] for token in span) for span in spans]


def test_names_pronouns_and_nested_phrases_are_proposed_in_text_order():
    assert wordings(PARAGRAPH) == [
        *("Ada Lind", "the old mill", "1921"),
        *("She", "its wheel", "its", "her brother", "her"),
    ]


@pytest.mark.parametrize("space", ["\n", "\r\n", "  ", "\t", "\xa0", "\u2028", " \r\n  "])
def test_the_kind_of_space_between_words_changes_nothing(space):
    assert sentences(PARAGRAPH.replace(" the ", f"{space}the{space}")) == sentences(PARAGRAPH)
    assert wordings(PARAGRAPH.replace(" ", space)) == wordings(PARAGRAPH)


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \t\n", "\r\r", "\f", "\u2029"])
def test_a_blank_line_ends_a_heading(gap):
    assert sentences(f"The mill{gap}stood empty.") == ["The mill", "stood empty ."]


def test_a_long_text_gets_the_same_mentions_with_any_line_ends_and_accents():
    text = fill(PARAGRAPH.replace("Ada", "Zoë") + " The mill wheel broke.", 30) + "\n\n"
    assert wordings(text * 40) == [
        normalize("NFC", each)
        for each in wordings(normalize("NFD", text).replace("\n", "\r\n") * 40)
    ]


def test_headings_and_list_items_stand_alone_among_unwrapped_lines():
    found = sentences(f"The Mill\n{PARAGRAPH} {PARAGRAPH}\n- flour\n- bran")
    assert [found[0], *found[-2:]] == ["The Mill", "- flour", "- bran"]


def test_a_footnote_number_stays_with_its_sentence():
    assert sentences("They left the mill.[1][2] It fell.") == [
        "They left the mill . [ 1 ] [ 2 ]",
        "It fell .",
    ]


def test_a_sentence_ends_after_a_short_word_that_is_no_abbreviation():
    text = '"So am I," answered the boy. "I hate it here," cried the girl, cf. Lind and vol. II.'
    assert [each.split()[-2] for each in sentences(text)] == ["boy", "II"]


def test_no_sentence_ends_after_a_title_or_before_a_speech_tag():
    text = "“Who is there?” asked Mrs. Hale. Nobody answered Dr.\nLind."
    assert sentences(text) == ["“ Who is there ? ” asked Mrs. Hale .", "Nobody answered Dr. Lind ."]


def test_underscores_and_double_hyphens_stay_outside_mentions():
    assert wordings("_She_ called him;--he saw _the boat_.") == ["She", "him", "he", "the boat"]


def test_curly_quotes_give_the_same_trees_as_straight_ones():
    straight, _ = analysed("\"It's Ada's boat,\" he said.")
    curly, _ = analysed("“It’s Ada’s boat,” he said.")
    assert curly.trees == straight.trees


def test_offsets_count_code_points():
    document, mentions = analysed("🦊 Mia hid. She saw Jose\u0301.")
    assert document.words[-2:] == ["Jose\u0301", "."]
    assert [mention.spans for mention in mentions] == [((2, 5),), ((11, 14),), ((19, 24),)]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([*"_*.!“”\"'()\n \x00\u200b猫-", "Ada", "she", "the mill", "\n\n"]))
)
def test_tokens_cover_all_that_is_written_and_trees_stay_inside_sentences(parts):
    text = "".join(parts)
    document, mentions = analysed(text)
    assert "".join(document.words) == "".join(text.split()).translate({0: None, 0x200B: None})
    assert document.fully_analysed and len(document.trees) == len(document.tokens)
    for token, distance in enumerate(document.trees.heads):
        assert document.tokens.sentence_of(token + distance) == document.tokens.sentence_of(token)
    assert all(
        m.start in document.tokens.starts and m.end in document.tokens.ends for m in mentions
    )


def test_a_sentence_of_five_thousand_words_stays_whole():
    document, mentions = analysed("Ada saw the mill and " * 1000 + "left.")
    assert len(document.tokens.sentences) == 1
    assert len(mentions) > 1500


def test_the_first_chunk_is_small_and_the_analysis_resumes_after_it():
    parser, document = Parser("en", detector="rules"), Document("test", LONG[:5000])
    whole = list(parser.chunks(document))
    first = list(islice(parser.chunks(document), 1))
    assert first[0].end < 2000
    resumed = first + list(parser.chunks(document.with_analysis(first)))
    a, b = document.with_analysis(whole), document.with_analysis(resumed)
    assert (a.words, a.trees, list(a.tokens.sentences)) == (
        b.words,
        b.trees,
        list(b.tokens.sentences),
    )
    assert [s for c in whole for s in c.proposals] == [s for c in resumed for s in c.proposals]


def test_two_processes_give_the_same_chunks_as_one():
    document = Document("test", LONG)
    assert list(Parser("en").chunks(document, jobs=2)) == list(Parser("en").chunks(document))


def test_given_tokens_and_sentences_are_kept():
    tokens = Tokens.of([0, 6, 18, 23], [5, 17, 22, 27], [0, 3])
    document, _ = analyser("en").analyse(Document("test", "Ada's Paris-based firm grew", tokens))
    assert document.words == ["Ada's", "Paris-based", "firm", "grew"]
    assert list(document.tokens.sentences) == [0, 3]
    assert len(document.trees) == 4 and document.trees.heads[3] == 0


def test_a_file_without_sentence_breaks_is_still_parsed_by_the_sentence():
    raw, proposals = analysed(" ".join([PARAGRAPH] * 10))
    unbroken = Document("test", raw.text, Tokens.of(raw.tokens.starts, raw.tokens.ends, [0]))
    document, mentions = analyser(detector="rules").analyse(unbroken)
    assert list(document.tokens.sentences) == [0]
    assert document.trees.heads.count(0) >= 10
    assert {m.spans for m in mentions} >= {m.spans for m in proposals[3:8]}


def test_given_trees_are_kept_and_need_no_pipeline():
    document, mentions = analyser("xx", pipeline="not installed").analyse(replace(MILL, lang="xx"))
    assert document.trees == MILL.trees
    assert "the old mill" in map(document.wording, mentions)


def test_a_language_without_a_pipeline_gets_tokens_and_sentences_only():
    assert sentences("M. Roux dort. Il rêve !", "fr") == ["M. Roux dort .", "Il rêve !"]
    assert sentences("猫が来た。犬も。", "ja") == ["猫 が 来 た 。", "犬 も 。"]
    assert sentences("Mia 买了磨坊。", "zh") == ["Mia 买 了 磨 坊 。"]
    document, mentions = analysed("Il dort.", "fr")
    assert not len(document.trees) and not mentions


def test_an_unknown_pipeline_or_scheme_is_named():
    with pytest.raises(CorefmapError, match="no spaCy pipeline en_none"):
        analysed("Ada sang.", pipeline="en_none")
    with pytest.raises(CorefmapError, match="gum, litbank, ontonotes"):
        scheme_named("muc")


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("", "en"),
        ("🦊 Mia hid.", "en"),
        ("Orla sailed. Orla sank. " * 200, "en"),
        ("Der Hund bellt. Er hat Hunger.", "de"),
        ("Jan kocht een fiets. Hij is blij.", "nl"),
        ("Le meunier est fatigué, et sa femme dort déjà dans la chambre.", "fr"),
        ("猫が寝ている。", "ja"),
    ],
)
def test_the_language_is_detected(text, lang):
    assert detect_language(text) == lang


def test_a_language_name_in_place_of_its_code_is_refused(corefmap, tmp_path):
    result = corefmap("train", "mentions", tmp_path, tmp_path / "out", "--lang", "german")
    assert result.status == 2 and "such as en, de or nl" in result.err


def test_the_option_goes_before_the_file_and_the_file_before_the_text():
    document = Document("test", PARAGRAPH, lang="nl")
    assert (language_of(document, "de-AT"), language_of(document)) == ("de", "nl")
