import random
from dataclasses import replace

import numpy as np
import pytest

from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.cells import Cell
from corefmap.core.session import SessionOptions
from corefmap.core.session.document_map import SHORT, DocumentMap
from corefmap.core.som.link_vectors import NAMES
from corefmap.core.som.node_stats import LIKELIHOOD_PLANE, PlaneTerm
from corefmap.core.som.som import NODES
from corefmap.core.som.trained_map import MapSettings
from tests.session.mapped import RANKER, STRAY, TALE, bench_of, machine_made

STATE = {None: Cell.OPEN, True: Cell.SAME, False: Cell.DIFFERENT}


def of_all_links(session):
    mapping = DocumentMap(session)
    mapping.settings = MapSettings(likely_only=False)
    return mapping


def pairs(links):
    return set(zip(links.earlier.tolist(), links.later.tolist(), strict=True))


def counted_by_hand(mapping):
    session, state_counts = mapping.session, np.zeros((NODES, 3), int)
    for later in range(len(session)):
        for earlier in range(later):
            verdict = session.annotation.chains.verdict(session.id(earlier), session.id(later))
            state_counts[mapping.node_of((earlier, later)), STATE[verdict]] += 1
    return state_counts


def test_a_short_text_can_have_all_its_links_on_the_map():
    mapping = of_all_links(bench_of(TALE))
    assert mapping.update().opens.sum() == 13 * 12 // 2
    assert len(pairs(mapping.links(range(NODES)))) == 13 * 12 // 2


def test_tallies_follow_any_run_of_edits_without_retraining():
    session, chance = bench_of(TALE), random.Random(0)
    mapping = of_all_links(session)
    trained_map = mapping.update().trained_map
    for _ in range(200):
        a, b = chance.sample(sorted(session.annotation.facts.mentions), 2)
        kind = chance.randrange(10)
        if kind > 7 or len(session) < 6:
            session.undo() if kind != 9 else session.redo()
        else:
            with session.act("edit") as annotation:
                if kind < 4:
                    linking.judge(annotation, a, b, chance.choice([True, False, None]))
                elif kind == 4:
                    linking.set_non_referring(annotation, a, chance.random() < 0.5)
                else:
                    (linking.new_entity, linking.detach, marking.delete)[kind - 5](annotation, a)
        assert (mapping.node_stats().state_counts == counted_by_hand(mapping)).all()
    assert mapping.node_stats().trained_map is trained_map


def test_new_and_resized_mentions_join_the_map_as_it_is():
    session = bench_of(TALE)
    mapping = of_all_links(session)
    trained_map, text = mapping.update().trained_map, session.document.text
    twins = mapping.node_of((1, 7))
    with session.act("edit") as annotation:
        linking.judge(annotation, session.id(0), session.id(2), True)
        marking.resize(annotation, session.id(7), ((text.index("sold"), text.index("sold") + 4),))
        marking.add(annotation, ((text.index("broke"), text.index("broke") + 5),))
    node_stats = mapping.update()
    assert node_stats.trained_map is trained_map
    assert (node_stats.state_counts == counted_by_hand(mapping)).all()
    assert mapping.node_of((1, 7)) != twins


def test_a_map_is_retrained_once_its_mentions_have_doubled():
    session = bench_of("[Ada] saw [Bo] and one two three four.")
    mapping = of_all_links(session)
    trained_map = mapping.update().trained_map
    with session.act("mark") as annotation:
        marking.add_all(annotation, [((15, 18),), ((19, 22),), ((23, 28),)])
    session.current_suggestions()
    assert mapping.pending_placement(hold_still=True)().placement.trained_map is trained_map
    assert mapping.update().trained_map is not trained_map


def test_a_long_text_gets_near_links_and_far_ones_with_the_same_head():
    filler = " ".join(f"[thing{n}] fell." for n in range(SHORT))
    mapping = of_all_links(bench_of(f"[The mill] stood. {filler} [The mill] burned."))
    assert mapping.update().sizes.sum() < 40 * SHORT
    found = pairs(mapping.links(range(NODES)))
    assert {(0, SHORT + 1), (SHORT, SHORT + 1)} <= found
    assert (1, SHORT + 1) not in found and mapping.node_of((1, SHORT + 1)) is None


def test_the_map_catches_up_whenever_the_analysis_has_doubled_or_ended():
    session = bench_of(TALE)
    mapping, whole = of_all_links(session), session.document
    due = []
    for analysed in (20, 30, 45, 80, len(whole.text)):
        session.document = replace(whole, analysed=analysed)
        session.current_suggestions()
        due.append(mapping.pending_placement() is not None)
        mapping.update()
    assert due == [True, False, True, False, True]


def test_planes_and_words_say_what_a_node_holds():
    mapping = of_all_links(bench_of(TALE))
    node_stats = mapping.update()
    same_words = mapping.links(node_stats.high((PlaneTerm("string match"),)))
    assert pairs(same_words) == {(0, 5), (0, 8), (5, 8), (1, 7), (4, 9), (10, 12)}
    assert "same words" in node_stats.words(mapping.node_of((1, 7)))
    both = node_stats.high((PlaneTerm("string match"), PlaneTerm("later is a name", wanted=False)))
    assert pairs(mapping.links(both)) == {(1, 7), (10, 12)}


def test_by_default_each_mention_has_a_few_links_with_the_resolvers_confidence():
    session = bench_of(TALE)
    mapping = DocumentMap(session)
    node_stats, links = mapping.update(), mapping.links(range(NODES))
    assert np.bincount(links.later).max() <= 3 and (1, 7) in pairs(links)
    assert links.confidence.min() > 0.07
    node = mapping.node_of((1, 7))
    mean = mapping.links([node]).confidence.mean()
    assert node_stats.values(LIKELIHOOD_PLANE)[node] == pytest.approx(mean)


def test_a_new_mention_brings_its_likely_links():
    session = bench_of("[Ada] saw [Bo] and [the mill]. Ada left. [Ada] ran.")
    mapping = DocumentMap(session)
    mapping.update()
    with session.act("mark") as annotation:
        marking.add(annotation, ((25, 28),))
    mapping.update()
    assert {(0, 3), (3, 4)} <= pairs(mapping.links(range(NODES)))


def test_an_annotated_link_is_on_the_map_however_unlikely():
    filler = " ".join(f"[thing{n}] fell." for n in range(30))
    mapping = DocumentMap(bench_of(f"[Rain]1 came. {filler} [Two cows]1 ate."))
    mapping.update()
    assert mapping.node_of((0, 31)) is not None


def test_a_blind_map_holds_all_links_and_no_confidence():
    session = bench_of(TALE)
    session.options = SessionOptions(blind=True, resolver=session.options.resolver)
    mapping = DocumentMap(session)
    node_stats = mapping.update()
    assert node_stats.sizes.sum() == 13 * 12 // 2
    assert not node_stats.confidence.any() and not node_stats.sweepable()
    assert mapping.likely_links() is None


def test_regions_cover_the_map_and_are_named_after_their_links():
    mapping = of_all_links(bench_of(TALE))
    node_stats = mapping.update()
    assert sorted(node for each in node_stats.regions for node in each.nodes) == list(range(NODES))
    expected = {(1, 7): "same words", (0, 2): "he/she → person", (2, 6): "he/she → he/she"}
    for link, name in expected.items():
        assert node_stats.region_of(mapping.node_of(link)).name.startswith(name)


@pytest.mark.parametrize("given", [STRAY, machine_made(STRAY)])
def test_the_links_of_a_wrongly_placed_mention_are_odd_and_come_first(given):
    mapping = DocumentMap(bench_of(given, RANKER))
    node_stats = mapping.update()
    links, odd = mapping.odd_first(node_stats.high(node_stats.odd_plane))
    assert odd[0] and odd.sum() == node_stats.odd.sum()
    assert all(10 in link for link in pairs(links.at(np.flatnonzero(odd))))


def test_against_a_key_the_map_holds_both_sides_links_and_counts_the_errors():
    key = np.array([0, 1] * 5 + [0] + [0, 1] * 2, np.int32)
    mapping = DocumentMap(bench_of(STRAY), key)
    assert mapping.update().key_counts.sum(axis=0).tolist() == [2, 2]
    links, odd = mapping.odd_first(range(NODES))
    assert pairs(links.at(np.flatnonzero(odd))) == {(8, 10), (10, 11), (9, 10), (10, 12)}


def test_retraining_keeps_the_tallies_of_the_links_that_stay():
    session = bench_of("[Ada]1 saw [the mill]2. [She]1 liked [it]2.")
    mapping = of_all_links(session)
    assert mapping.update().state_counts.sum(axis=0).tolist() == [0, 2, 4]
    mapping.settings = MapSettings("nominal–pronoun", likely_only=False)
    assert mapping.update().state_counts.sum(axis=0).tolist() == [0, 2, 2]


def test_a_text_without_links_has_an_empty_map():
    for marked in ("Nothing here.", "[Ada] sang."):
        assert not of_all_links(bench_of(marked)).update().sizes.any()


def test_a_map_without_the_type_still_names_every_node():
    mapping = DocumentMap(bench_of(TALE))
    mapping.settings = MapSettings(features=NAMES[:-1], likely_only=False)
    node_stats = mapping.update()
    assert node_stats.trained_map.som.classes is None
    assert sorted(node for each in node_stats.regions for node in each.nodes) == list(range(NODES))
    assert node_stats.region_of(mapping.node_of((1, 7))).name == "same words"


def test_entities_are_ranked_only_once_that_is_wanted_and_only_for_open_mentions():
    mapping = DocumentMap(bench_of(TALE, RANKER))
    mapping.weighs = False
    mapping.update()
    before = mapping.links(range(NODES)).confidence
    assert not mapping.placed_links.weighed and mapping.pending_placement() is None
    mapping.weighs = True
    mapping.update()
    assert mapping.placed_links.weighed
    assert sorted(mapping.links(range(NODES)).confidence) != sorted(before)
    for annotated in (STRAY, machine_made(STRAY)):
        mapping = DocumentMap(bench_of(annotated, RANKER))
        mapping.weighs = False
        mapping.update()
        mapping.weighs = True
        assert mapping.pending_placement() is None


def test_a_map_survives_the_loss_of_its_last_mention():
    session = bench_of("[Ada] sang.")
    mapping = DocumentMap(session)
    mapping.update()
    with session.act("delete") as annotation:
        marking.delete(annotation, session.id(0))
    mapping.settings = MapSettings(likely_only=False)
    assert not len(mapping.pending_placement()().pool)
