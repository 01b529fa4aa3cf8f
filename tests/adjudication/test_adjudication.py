from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from corefmap.core.adjudication import deciding
from corefmap.core.adjudication.choices import favourite
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.majority import majority
from corefmap.core.annotation import linking
from corefmap.core.annotation.snapshot import Relation
from corefmap.core.errors import CorefmapError
from tests.adjudication.teams import (
    disputes_of,
    labelled,
    opinions_of,
    read_up_to,
    result,
    side_with,
    take,
    undecided,
)
from tests.evaluation.bracketed import annotated, annotations, chains, wordings

SISTERS = "[Ada]a came . [She]a sat . [She]a ate . [Eve]{0} came . [She]{0} left ."


@given(st.lists(annotations(), min_size=2, max_size=4), st.data())
def test_always_siding_with_one_annotator_gives_exactly_their_annotation(snapshots, data):
    who = data.draw(st.integers(0, len(snapshots) - 1))
    disputes = disputes_of(*snapshots)
    while len(remaining := disputes.remaining()):
        take(disputes, data.draw(st.sampled_from(remaining.tolist())), who)
    found = result(disputes)
    assert chains(found) == chains(snapshots[who])
    assert len(found.non_referring) == len(snapshots[who].non_referring)


@given(st.lists(annotations(), min_size=2, max_size=3), st.data())
def test_each_choice_settles_one_dispute_and_undo_brings_it_back(snapshots, data):
    disputes = disputes_of(*snapshots)
    start, count = chains(result(disputes)), len(disputes.remaining())
    for left in reversed(range(count)):
        take(disputes, disputes.next(1, 0), data.draw(st.integers(0, len(snapshots) - 1)))
        assert len(disputes.remaining()) == left
    assert not disputes.annotation.chains.conflicts
    while disputes.annotation.undo():
        pass
    assert (chains(result(disputes)), len(disputes.remaining())) == (start, count)


@given(st.lists(annotations(24), min_size=3, max_size=5), st.integers(0, 24))
def test_taking_all_favourites_equals_taking_each_in_turn(snapshots, stop):
    snapshots[0] = read_up_to(snapshots[0], stop)
    at_once, in_turn = disputes_of(*snapshots), disputes_of(*snapshots)
    with at_once.annotation.action("vote"):
        deciding.take_favourites(at_once)
    for id in in_turn.annotation.order.ids[in_turn.remaining()].tolist():
        row = int(in_turn.annotation.order.row_of[id])
        if (who := favourite(in_turn.choices(row))) is not None:
            take(in_turn, row, who)
    found, expected = result(at_once), result(in_turn)
    assert (found.mentions, found.entities) == (expected.mentions, expected.entities)
    assert found.non_referring == expected.non_referring


def test_what_all_agree_on_is_settled_and_a_wrong_merge_is_one_decision():
    disputes = disputes_of(annotated(SISTERS.format("a")), annotated(SISTERS.format("e")))
    assert disputes.annotation.rows.settled.tolist() == [True] * 3 + [False] * 2
    assert [choice.kind for choice in disputes.choices(3)] == ["entity", "new"]
    assert side_with(disputes, 1) == 1
    assert wordings(result(disputes)) == [["Ada", "She", "She"], ["Eve", "She"]]


def test_a_decision_can_be_changed_later():
    disputes = disputes_of(annotated(SISTERS.format("a")), annotated(SISTERS.format("e")))
    for who, entities in ((0, 1), (1, 2), (1, 2), (0, 1), (0, 1)):
        take(disputes, 4, who)
        assert [entity.settled for entity in result(disputes).entities] == [True] * entities


def test_a_disputed_group_can_be_taken_apart_and_decided_mention_by_mention():
    disputes = disputes_of(annotated(SISTERS.format("a")), annotated(SISTERS.format("e")))
    with disputes.annotation.action("dissolve"):
        linking.dissolve(disputes.annotation, 3)
    take(disputes, 4, 0)
    take(disputes, 3, 1)
    assert wordings(result(disputes)) == [["Ada", "She", "She", "She"], ["Eve"]]


def test_two_spans_with_one_head_are_one_decision():
    disputes = disputes_of(
        annotated("[the tall guard]a said [he]a would"),
        annotated("the [tall guard]a said [he]a would"),
    )
    assert side_with(disputes, 1) == 1
    assert wordings(result(disputes)) == [["tall guard", "he"]]


def test_only_links_that_some_make_and_others_do_not_are_disputed():
    disputes = disputes_of(annotated(SISTERS.format("a")), annotated(SISTERS.format("e")))
    marks = disputes.disputed(np.array([[0], [3]]), np.array([[1, 4]]))
    assert marks.tolist() == [[False, True], [True, False]]


def test_going_round_visits_every_dispute_once_with_the_largest_first():
    text = "[a]a [b]{} [c]a [d]a [e]{} [f]{} [g]{}"
    disputes = disputes_of(annotated(text.format(*"aaaa")), annotated(text.format(*"xyyz")))
    visited = [disputes.next(7, -1)]
    for _ in range(3):
        visited.append(disputes.next(disputes.annotation.rows.size[visited[-1]], visited[-1]))
    assert visited == [4, 1, 6, 4]
    assert disputes.next(1, 1, -1) == 4


@given(annotations(), annotations(), st.permutations([0, 0, 1]))
def test_two_of_three_make_a_majority(agreed, other, order):
    found = majority(opinions_of(*([agreed, other][n] for n in order)))
    assert chains(found) == chains(agreed)


@given(st.lists(annotations(), min_size=2, max_size=5))
def test_a_majority_is_always_a_consistent_annotation(snapshots):
    found = majority(opinions_of(*snapshots))
    placed = [id for entity in found.entities for id in entity.mentions] + found.non_referring
    assert sorted(placed) == sorted({mention.id for mention in found.mentions})
    assert len({mention.spans for mention in found.mentions}) == len(placed)


def test_majorities_that_contradict_each_other_do_not_fuse_everything():
    votes = ["aab", "aab", "abb", "abb", "abc"]
    text = "[Ada]{} [she]{} [Eve]{}"
    assert len(majority(opinions_of(*(annotated(text.format(*v)) for v in votes))).entities) == 3
    votes = ["aab", "aab", "abb", "abb", "aaa"]
    assert len(majority(opinions_of(*(annotated(text.format(*v)) for v in votes))).entities) == 2


def test_a_tie_adds_neither_a_mention_nor_a_link():
    found = majority(opinions_of(annotated("[Ada]a [she]a [x]b"), annotated("[Ada]a [she]b x")))
    assert wordings(found) == [["Ada"], ["she"]]


def test_relations_come_along_by_majority_and_the_rest_are_counted():
    plain = annotated("[a boat]a [it]a [the mast]b [the sail]c")
    one = replace(plain, relations=[Relation("bridge", 2, 0), Relation("bridge", 3, 0)])
    found = majority(opinions_of(one, replace(plain, relations=[Relation("bridge", 2, 1)])))
    assert found.relations == [Relation("bridge", 2, 0)]
    assert str(found.problems[0]).endswith("majority: 1")


def test_mentions_are_alike_only_with_the_same_words_and_the_same_opinions():
    disputes = disputes_of(
        annotated("[ADA]a [I]a go . [ADA]a [I]a stay . [ADA]b [Ada]a ."),
        annotated("ADA [I]a go . ADA [I]a stay . ADA Ada ."),
    )
    assert disputes.alike(2) == [0]


def test_an_annotator_who_stopped_early_has_no_vote_on_the_rest():
    whole = annotated("[Ada]a met [Bo]b . [She]a waved .")
    begun = read_up_to(whole, 1)
    assert chains(majority(opinions_of(begun, whole))) == chains(whole)
    disputes = disputes_of(begun, begun, whole)
    with disputes.annotation.action("vote"):
        deciding.take_favourites(disputes)
    assert chains(result(disputes)) == chains(whole)


@given(annotations(), st.lists(st.integers(0, 12), min_size=1, max_size=3))
def test_there_is_no_dispute_where_all_who_read_agree(whole, stops):
    disputes = disputes_of(*(read_up_to(whole, stop) for stop in stops), whole)
    assert undecided(disputes) == []
    assert chains(result(disputes)) == chains(whole)


def test_a_skipped_proposal_is_no_vote_against_the_mention():
    whole = annotated("[Ada]a met [Bo]b . [She]a waved .")
    mentions = [structs.replace(m, proposed=m.id == 1) for m in whole.mentions]
    assert undecided(disputes_of(replace(whole, mentions=mentions), whole)) == []


def test_a_dispute_that_somebody_has_read_in_part_is_one_decision_with_their_vote():
    apart = annotated(SISTERS.format("e"))
    disputes = disputes_of(SISTERS.format("a"), apart, read_up_to(apart, 4))
    assert undecided(disputes) == [["Eve", "She"]]
    assert [choice.kind for choice in disputes.choices(4)] == ["entity", "new", "new"]


def test_nobody_can_side_with_an_annotator_who_has_not_read_the_mention():
    apart = annotated(SISTERS.format("e"))
    disputes = disputes_of(SISTERS.format("a"), apart, read_up_to(apart, 2))
    with pytest.raises(CorefmapError, match="has not read this"):
        take(disputes, 3, 2)


@pytest.mark.parametrize("label", ["name", "type"])
def test_rival_names_or_types_are_a_dispute(label):
    story = annotated(SISTERS.format("e"))
    one, other = (labelled(story, **{label: value}) for value in ("queen", "place"))
    disputes = disputes_of(one, other, story)
    assert undecided(disputes) == [["Ada", "She", "She"]]
    assert [dict(c.labels).get(label) for c in disputes.choices(0)] == ["queen", "place", None]
    assert side_with(disputes, 1) == 1
    assert getattr(result(disputes).entities[0], label) == "place"


def test_a_name_or_type_that_nobody_contradicts_comes_along():
    story = annotated(SISTERS.format("e"))
    disputes = disputes_of(
        labelled(story, type="person", name="Ada"), labelled(story, type="Person")
    )
    assert undecided(disputes) == []
    first = result(disputes).entities[0]
    assert (first.name, first.type) == ("Ada", "person")


def test_siding_with_somebody_on_a_span_keeps_the_type_that_only_another_gave():
    disputes = disputes_of(labelled(annotated("[the mill]m"), type="place"), "the [mill]m")
    side_with(disputes, 1)
    assert (wordings(result(disputes)), result(disputes).entities[0].type) == ([["mill"]], "place")


def test_a_tie_between_types_gives_none_and_is_reported():
    story = annotated(SISTERS.format("e"))
    queen, place = (labelled(story, type=value) for value in ("queen", "place"))
    assert majority(opinions_of(queen, place, place)).entities[0].type == "place"
    tied = majority(opinions_of(queen, place))
    assert tied.entities[0].type == ""
    assert "annotator0: queen; annotator1: place" in str(tied.problems[0])


def test_notes_come_along_under_their_authors_names_or_are_reported():
    one = replace(annotated("[Ada]a [x]b"), unsure={0: "ask", 1: "a word?"})
    opinions = opinions_of(one, replace(annotated("[Ada]a x"), unsure={0: ""}))
    both = "annotator0: ask; annotator1: unsure"
    assert common_ground(opinions).unsure == {0: both, 1: "annotator0: a word?"}
    assert majority(opinions).unsure == {0: both}
    assert "a word?" in str(majority(opinions).problems[0])


@pytest.mark.parametrize("kind", ["bridge", "split"])
@pytest.mark.parametrize("who", range(3))
def test_a_relation_that_not_all_make_is_a_dispute(kind, who):
    plain = annotated("[a boat]a [a ship]b [the mast]c")
    views = [replace(plain, relations=[Relation(kind, 2, end)]) for end in (0, 1)] + [plain]
    disputes = disputes_of(*views)
    assert undecided(disputes) == [["the mast"]]
    side_with(disputes, who)
    assert result(disputes).relations == views[who].relations
    assert [disputes.holds(2, choice) for choice in disputes.choices(2)].index(True) == who


def test_a_relation_to_another_mention_of_the_same_entity_is_no_dispute():
    plain = annotated("[a boat]a [it]a [the mast]b")
    disputes = disputes_of(*(replace(plain, relations=[Relation("bridge", 2, n)]) for n in (0, 1)))
    assert (undecided(disputes), result(disputes).relations) == ([], [Relation("bridge", 2, 0)])


def test_rival_heads_are_a_dispute():
    plain = annotated("[Mayor Lind]a left")
    views = [replace(plain, mentions=[structs.replace(plain.mentions[0], head=h)]) for h in (0, 6)]
    assert result(disputes_of(plain, views[1])).mentions[0].head == 6
    disputes = disputes_of(*views)
    assert side_with(disputes, 1) == 1
    assert result(disputes).mentions[0].head == 6
