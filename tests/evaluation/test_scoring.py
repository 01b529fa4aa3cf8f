from dataclasses import replace

import pytest
from msgspec import structs

from corefmap.core.document.pairing import pair_documents
from corefmap.core.errors import CorefmapError
from corefmap.core.evaluation.antecedents import antecedents_by_class
from corefmap.core.evaluation.scoring import compare, score
from tests.evaluation.bracketed import annotated

STORY = "[Ada]a 's mill ( the old one ) sold well . [She]a left [it]b and [the town]c behind ."


def with_heads(snapshot, **heads):
    """Name the head word of each mention that holds one of the given words."""
    text = snapshot.document.text
    named = {text.index(word) for word in heads.values()}
    mentions = [
        structs.replace(m, head=next((at for at in named if m.start <= at < m.end), m.start))
        for m in snapshot.mentions
    ]
    return replace(snapshot, mentions=mentions)


@pytest.mark.parametrize(
    "copy",
    [
        STORY.replace(" 's", "'s").replace(" .", ".\r\n\r\n"),
        "  " + STORY.replace(" ", "\u00a0\t"),
        STORY.replace("(", "-LRB-").replace(")", "-RRB-"),
        STORY.replace("town", "township").replace("Ada", "A"),
        STORY.replace("left", "∅ left"),
    ],
    ids=["tokens", "blanks", "escapes", "respelled", "empty node"],
)
def test_the_same_words_laid_out_differently_score_in_full(copy):
    assert score(annotated(STORY), annotated(copy)).conll == 1
    assert score(annotated(copy), annotated(STORY)).conll == 1


@pytest.mark.parametrize(
    ("copy", "place"),
    [
        (STORY.replace("left ", ""), 'the key has "left it and'),
        (STORY.replace("left ", ""), "sentence 2, token 2"),
        (STORY.replace("mill ", "").replace("well", "very well"), "sentence 1, token 3"),
        (STORY.removesuffix(" behind ."), "response ends after"),
        (" ".join("abcdefghijklmnopqr"), "token 1"),
    ],
    ids=["lost word", "position", "lost and gained", "cut short", "another text"],
)
def test_words_that_do_not_line_up_are_an_error_that_says_where(copy, place):
    with pytest.raises(CorefmapError, match=place):
        score(annotated(STORY), annotated(copy))


def test_singletons_can_be_left_out_of_both_sides():
    key, response = annotated("[Ada]a [Bo]b [she]a [x]c y"), annotated("[Ada]a Bo [she]a x [y]d")
    assert score(key, response).mentions.f1 == pytest.approx(4 / 7)
    assert score(key, response, singletons=False).conll == 1


def test_a_repeated_span_counts_once_and_a_non_referring_mention_not_at_all():
    key = annotated("[Ada]a said [it]_ rained on [her]a")
    assert score(key, annotated("[Ada]a said it rained on [[her]a]a")).conll == 1


@pytest.mark.parametrize(
    ("response", "exact", "partial", "head"),
    [
        ("near [the tall guard]a there [he]a", 1, 1, 1),
        ("near the [tall guard]a there [he]a", 0, 1, 1),
        ("near the tall [guard there]a [he]a", 0, 0, 1),
        ("near [the tall]a guard there [he]a", 0, 0, 0),
    ],
)
def test_the_three_ways_to_match_a_mention(response, exact, partial, head):
    key = with_heads(annotated("near [the tall guard]a there [he]a"), head="guard")
    theirs = with_heads(annotated(response), head="guard")
    found = [score(key, theirs, match=match).muc.f1 for match in ("exact", "partial", "head")]
    assert found == [exact, partial, head]


def test_mentions_with_one_head_are_told_apart_by_their_overlap():
    key = with_heads(annotated("[[old Ada]a and Bo]b . [she]a [they]b"), head="Ada")
    response = with_heads(annotated("old [[Ada]a and Bo]b . [she]a [they]b"), head="Ada")
    assert score(key, response, match="head").conll == 1


def test_heads_are_found_from_the_words_where_no_file_names_them():
    key = annotated("[the tall guard of the gate]a slept . [He]a woke")
    response = annotated("the [tall guard]a of the gate slept . [He]a woke")
    assert score(key, response, match="head").conll == 1


def test_zeros_match_by_their_place_among_the_words():
    key = annotated("[Ada]a came [∅]a [∅]b saw [Bo]b")
    assert score(key, annotated("∅ [Ada]a came [∅]a [∅]b saw [Bo]b")).conll == 1
    moved = annotated("[Ada]a came [∅]a saw [∅]b [Bo]b")
    assert score(key, moved).mentions.f1 == 0.75
    assert compare(key, moved, zeros="ignore").scores().mentions.f1 == 1


def test_antecedents_are_counted_by_the_class_of_the_anaphor():
    text = "[Ada Lind]{} met [the miller]{} . [He]{} paid [her]{} . [Lind]{} thanked [the man]{} ."
    comparison = compare(annotated(text.format(*"abbaab")), annotated(text.format(*"abbbac")))
    found = {name: (c.recall, c.precision) for name, c in antecedents_by_class(comparison).items()}
    assert (found["names"], found["he/she"], found["nominals"]) == ((1, 1), (0.5, 0.5), (0, 0))


def test_documents_are_paired_by_text_where_names_do_not_help():
    def documents(*pairs):
        return [annotated(text, name).document for name, text in pairs]

    ours = documents(("x", "one two"), ("x", "three"), ("y", "four five"), ("z", "six"))
    theirs = documents(("y", "four fiv"), ("1", "three"), ("2", "one  two"))
    assert pair_documents(ours, theirs) == {0: 2, 1: 1, 2: 0}
