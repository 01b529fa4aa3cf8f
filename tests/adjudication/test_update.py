"""An adjudication follows the annotators' later changes, and keeps its decisions."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.adjudication.disputes import Disputes
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.record import (
    AdjudicationRecord,
    RecordedAnnotation,
    recorded_annotations,
)
from corefmap.core.adjudication.update import update
from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.snapshot import Relation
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

STORY = "[Ada]{} met [Eve]{} . [She]{} sold [the mill]{} . [It]{} paid [her]{} ."


def story(letters):
    return annotated(STORY.format(*letters))


class Adjudication:
    def __init__(self, *annotations):
        self.disputes = disputes_of(*annotations)
        self.annotation, self._ground = self.disputes.annotation, result(self.disputes)

    def follow(self, *annotations, remembers=True):
        before = recorded_annotations(self.disputes.opinions) if remembers else {}
        record = AdjudicationRecord(RecordedAnnotation.of(self._ground), before)
        opinions = opinions_of(*annotations)
        with self.annotation.action("follow"):
            self._ground = update(self.annotation, opinions, record)
        self.disputes = Disputes(opinions, self.annotation)
        return undecided(self.disputes)

    @property
    def result(self):
        return result(self.disputes)


@pytest.fixture
def decided():
    """Two differ on "She", and the first is right."""
    adjudication = Adjudication(story("aeamma"), story("aeemma"))
    side_with(adjudication.disputes, 0)
    return adjudication


teams = st.lists(annotations(8), min_size=2, max_size=3)


def decide_some(adjudication, data):
    disputes = adjudication.disputes
    for _ in range(data.draw(st.integers(0, len(disputes.remaining())))):
        row = data.draw(st.sampled_from(disputes.remaining().tolist()))
        take(disputes, row, data.draw(st.integers(0, len(disputes.opinions.annotators) - 1)))


@given(teams, teams, st.data())
def test_with_no_decision_it_leads_to_whatever_an_annotator_now_says(before, now, data):
    adjudication, who = Adjudication(*before), data.draw(st.integers(0, len(now) - 1))
    left = adjudication.follow(*now)
    assert chains(adjudication.result) == chains(common_ground(opinions_of(*now)))
    assert len(left) == len(adjudication.disputes.remaining())
    side_with(adjudication.disputes, who)
    assert chains(adjudication.result) == chains(now[who])


@given(teams, st.booleans(), st.data())
def test_with_no_change_nothing_changes(team, remembers, data):
    adjudication = Adjudication(*team)
    decide_some(adjudication, data)
    steps = len(adjudication.annotation.history.done)
    adjudication.follow(*team, remembers=remembers)
    assert len(adjudication.annotation.history.done) == steps


@given(teams, teams, st.data())
def test_an_update_is_consistent_final_and_one_undo_step(before, now, data):
    adjudication = Adjudication(*before)
    decide_some(adjudication, data)
    earlier, history = adjudication.result, adjudication.annotation.history
    steps = len(history.done)
    adjudication.follow(*now)
    later = adjudication.result
    assert len({mention.spans for mention in later.mentions}) == len(later.mentions)
    adjudication.follow(*now)
    assert chains(adjudication.result) == chains(later)
    assert len(history.done) <= steps + 1
    if len(history.done) > steps:
        adjudication.annotation.undo()
    assert adjudication.result.entities == earlier.entities


@pytest.mark.parametrize("remembers", [True, False])
def test_a_new_dispute_opens_and_an_earlier_decision_stays(decided, remembers):
    assert decided.follow(story("aeamma"), story("aeemxa"), remembers=remembers) == [["It"]]
    assert ["Ada", "She", "her"] in wordings(decided.result)


def test_a_change_that_all_make_needs_no_decision(decided):
    assert decided.follow(story("aeamxa"), story("aeemxa")) == []
    assert wordings(decided.result) == [["Ada", "She", "her"], ["Eve"], ["the mill"], ["It"]]


def test_a_dispute_that_the_annotators_have_ended_closes():
    adjudication = Adjudication(story("aeamma"), story("aeemma"))
    assert adjudication.follow(story("aeemma"), story("aeemma")) == []
    assert ["Eve", "She"] in wordings(adjudication.result)


def test_a_decision_stays_against_a_view_that_the_adjudicator_has_rejected(decided):
    assert decided.follow(story("aeemma"), story("aeemma")) == []
    assert ["Ada", "She", "her"] in wordings(decided.result)


def test_a_decision_opens_again_for_a_view_that_the_adjudicator_has_not_seen(decided):
    assert decided.follow(story("aeamma"), story("aemmma")) == [["She"]]


def test_a_decided_span_opens_again_when_somebody_links_it():
    text = "[Ada]a sold {} ."
    adjudication = Adjudication(text.format("[the mill]m"), text.format("the [mill]m"))
    side_with(adjudication.disputes, 1)
    assert adjudication.follow(text.format("[the mill]a"), text.format("the [mill]m")) == [["mill"]]


def test_a_decided_group_that_somebody_splits_keeps_the_decision_for_its_larger_part():
    text = "[a]a [b]a [c]a [d]a [e]{} [f]{} [g]{}"
    adjudication = Adjudication(text.format(*"aaa"), text.format(*"eee"))
    side_with(adjudication.disputes, 1)
    assert adjudication.follow(text.format(*"aaa"), text.format(*"xee")) == [["e"]]


def test_a_decision_covers_what_the_annotators_later_add_to_its_group():
    text = "[a]a [b]a [c]{0} [d]{0} [e]{0}"
    views = [annotated(text.format(letter)) for letter in "ac"]
    adjudication = Adjudication(*(read_up_to(view, 3) for view in views))
    side_with(adjudication.disputes, 1)
    assert adjudication.follow(*views) == []
    assert wordings(adjudication.result) == [["a", "b"], ["c", "d", "e"]]


def test_an_annotator_who_reads_on_gets_a_vote():
    adjudication = Adjudication(story("aeamma"), read_up_to(story("aeamme"), 3))
    assert undecided(adjudication.disputes) == []
    assert adjudication.follow(story("aeamma"), story("aeamme")) == [["her"]]


def test_what_the_adjudicator_changed_by_hand_stays(decided):
    annotation = decided.annotation
    with annotation.action("by hand"):
        marking.delete(annotation, 1)
        marking.resize(annotation, 3, ((annotation.facts.mentions[3].start + 4, 31),))
        linking.settle(annotation, marking.add(annotation, ((4, 7),)))
        linking.set_entity_note(annotation, 0, "name", "Ada Lind")
        linking.set_note(annotation, 0, "unsure", "which Ada?")
    assert decided.follow(story("aeammx"), story("aeemmx")) == []
    found = decided.result
    assert wordings(found) == [["Ada", "She"], ["met"], ["mill", "It"], ["her"]]
    assert (found.entities[0].name, found.unsure) == ("Ada Lind", {0: "which Ada?"})


def test_later_types_notes_and_relations_are_taken_in(decided):
    ana = replace(labelled(story("aeamma"), type="person"), unsure={1: "a name?"})
    assert decided.follow(ana, story("aeemma")) == []
    assert decided.result.entities[0].type == "person"
    assert decided.result.unsure == {1: "annotator0: a name?"}
    bo = replace(labelled(story("aeemma"), type="ship"), relations=[Relation("bridge", 3, 1)])
    assert decided.follow(ana, bo) == [["Ada", "She", "her"], ["the mill", "It"]]
