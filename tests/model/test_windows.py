from dataclasses import replace

import pytest

from corefmap.core.document import Document
from corefmap.core.language.analysis import Parser
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.model.graphs import load_model
from corefmap.core.model.windows import windows
from tests.evaluation.bracketed import annotated


@pytest.fixture(scope="module")
def tokenizer():
    return load_model(SMALL_FOLDER).encoder.tokenizer


def spelled(document, tokenizer, tokens=None):
    found = windows(document, tokens or range(len(document.tokens)), tokenizer)
    return ["".join(map(tokenizer.id_to_token, each.ids)).replace("▁", " ") for each in found]


def test_a_corpus_is_spelled_as_prose_is(tokenizer):
    corpus = annotated("\" I ca n't , \" said Ada 's aunt ( twice ) .").document
    prose = Parser("en").parse(Document("prose", "“I can’t,” said Ada’s aunt (twice)."))
    expected = ["<s> \"I can't,\" said Ada's aunt (twice).</s>"]
    assert spelled(corpus, tokenizer) == spelled(prose, tokenizer) == expected


def test_a_new_speaker_is_named_and_a_heading_is_ended(tokenizer):
    document = annotated("I sang . I left . You did .").document
    play = replace(document, speakers=["#ada", "#ada", "bo"])
    assert spelled(play, tokenizer) == ["<s> Ada: I sang. I left. Bo: You did.</s>"]
    headed = Parser("en").parse(Document("headed", "The mill\n\nIt burned."))
    assert spelled(headed, tokenizer) == ["<s> The mill</s> It burned.</s>"]


@pytest.mark.parametrize("text", ["The old mill burned . " * 400, "xqzjv" * 30 + " qxzj" * 900])
def test_windows_fit_the_encoder_and_give_each_token_once(tokenizer, text):
    document = annotated(text).document
    found = list(windows(document, range(len(document.tokens)), tokenizer))
    assert [token for each in found for token in each.tokens] == [*range(len(document.tokens))]
    assert len(found) > 2
    for each in found:
        assert len(each.ids) <= 512
        assert (each.first_pieces <= each.last_pieces).all()
        assert each.last_pieces[-1] == len(each.ids) - 2
    assert all(each.first_pieces[0] > 50 for each in found[1:]), "each overlaps the one before"


def test_a_window_ends_with_a_sentence_and_needs_nothing_after_it(tokenizer):
    long, short = (annotated("The old mill burned . " * n).document for n in (400, 300))
    assert spelled(long, tokenizer, range(1500)) == spelled(short, tokenizer)
    assert all(each.endswith("burned.</s>") for each in spelled(long, tokenizer))
