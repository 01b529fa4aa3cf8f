import numpy as np
import pytest
from hypothesis import given

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.resolvers.interface import Suggestion
from corefmap.core.session import Session
from corefmap.core.session.entities import nearest
from corefmap.core.simulation.effort import Effort
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.reading_pass import SimulatedReader
from corefmap.core.simulation.strategies import ON_LINKS
from tests.evaluation.bracketed import annotated, annotations, chains

MET = "[Ada]a met [Bo]b . [She]a greeted [him]b ."


class Recency:
    """Ranks the entities by their last mention, with "new entity" first or last."""

    def __init__(self, new_first):
        self.new_first = new_first

    def prepare(self, table):
        return self

    def rank(self, row, chains, barred=()):
        earlier = nearest(chains[:row], row)
        rows = [None, *earlier] if self.new_first else [*earlier, None]
        return [Suggestion(each, 0.1 if place else 0.8, "") for place, each in enumerate(rows)]

    def link_confidence(self, earlier, later):
        return np.ones(len(earlier), np.float32)


def played(strategy, gold, start=None, new_first=True):
    """The effort, once it is known to have led to the gold chains."""
    mentions = (start or gold).mentions
    document = gold.document
    unsettled = Snapshot(document, mentions, [Entity((m.id,), settled=False) for m in mentions])
    session = Session(document, Annotation.imported(unsettled), resolver=Recency(new_first))
    effort = Effort(len(gold.mentions))
    if strategy == "reading":
        SimulatedReader(session, Oracle(gold), effort).read()
    else:
        ON_LINKS[strategy](session, Oracle(gold), effort)
    found = chains(session.snapshot())
    idle = {frozenset([m.spans]) for m in gold.mentions if m.id in gold.non_referring}
    assert found - idle == chains(gold)
    assert not session.annotation.chains.conflicts
    return effort


@pytest.mark.parametrize("strategy", ["rows", "chains", "reading"])
@given(gold=annotations())
def test_every_way_of_working_ends_with_the_gold_chains(strategy, gold):
    played(strategy, gold)


@given(annotations(), annotations())
def test_wrong_mentions_are_mended_on_the_way(gold, detected):
    played("reading", gold, detected)


def test_sweeps_label_only_right_links_and_spare_the_reading_pass_those_mentions():
    gold = annotated("[Ada Lind]a met [it]b . " * 12 + "[Bo]c met [it]d .")
    effort = played("sweeps", gold)
    assert effort.places.total() < len(gold.mentions) - 10
    assert effort.purity.as_json()["purity"] > effort.purity.as_json()["baseline"]


def test_the_row_scan_is_spared_what_can_be_deduced():
    assert played("rows", annotated(MET)).keys == {"y": 2, "n": 2, "o": 4}


def test_chain_following_pays_for_each_open_cell_that_it_steps_over():
    assert played("chains", annotated(MET)).keys == {"o": 1, "Enter": 2, ".": 2}


def test_the_guesses_before_a_wrong_one_cost_one_key_or_a_label():
    effort = played(
        "reading", annotated("[Ada]a met [Bo]b . [Cy]c saw [Di]d and [Ed]e greet [her]a .")
    )
    assert effort.pressed == ["space", "y", "d", "6"]
    assert effort.keys == {"Space": 1, "to label": 2, "digit": 1}
    assert (effort.keys_per_mention, effort.top1, effort.top9) == (4 / 6, 5 / 6, 1)
    assert effort.calibration_error == pytest.approx(5 / 6 - 0.8)


def test_an_entity_beyond_the_nine_costs_the_keys_of_the_filter():
    others = " . ".join(f"[cat]{letter}" for letter in "bcdefghijk")
    effort = played("reading", annotated(f"[Zed]a . {others} . [he]a"))
    assert effort.pressed[11:] == ["e", "z", "enter"]
    assert effort.top9 == 11 / 12


def test_a_main_entity_beyond_the_nine_is_picked_by_its_letter():
    others = " . ".join(f"[cat]{letter}" for letter in "bcdefghijk")
    effort = played("reading", annotated(f"[Zed]a . [Zed]a . {others} . [he]a"))
    assert effort.pressed[12:] == ["'", "z"]


def test_each_repair_costs_its_keys():
    gold = annotated("[the old mill]a stood . it rained on [the roof]b")
    detected = annotated("the [old mill]a stood . [it]b rained on the roof")
    assert played("reading", gold, detected).pressed == ["<", "enter", *"ofgd", "enter"]


def test_going_back_to_a_sentence_without_proposals_costs_a_key():
    gold = annotated("[Ada]a sang . [rain]b fell . [Bo]c left .")
    detected = annotated("[Ada]a sang . rain fell . [Bo]c left .")
    assert played("reading", gold, detected).pressed[1:5] == ["o", "left", "a", "a"]
