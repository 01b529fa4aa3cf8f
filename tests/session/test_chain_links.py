from corefmap.core.session import chain_links
from tests.session.mapped import bench_of, links_of

TWO = "[a]1 [b]2 [c]1 [d]2 [e]1 [f]2 [g]1 [h]2"


def of(session, confidences):
    links = links_of(session, *confidences, confidence=list(confidences.values()))
    return links, session.annotation.rows


def test_a_stray_has_a_likelier_link_out_of_its_chain_than_into_it():
    confidences = {(0, 2): 0.9, (1, 2): 0.8, (2, 3): 0.4, (4, 5): 0.99, (6, 7): 0.9, (5, 7): 0.95}
    confidences |= {(2, 4): 0.9, (4, 6): 0.9}
    _, strays = chain_links.strays(*of(bench_of(TWO), confidences))
    assert strays.tolist() == [5, 3]


def test_the_earlier_end_is_blamed_if_it_is_the_one_without_support():
    confidences = {(0, 2): 0.9, (1, 3): 0.9, (3, 5): 0.7, (4, 5): 0.95, (5, 7): 0.9}
    assert chain_links.strays(*of(bench_of(TWO), confidences))[1].tolist() == [4]


def test_a_link_to_a_stray_does_not_make_its_chain_look_like_the_rest_of_another():
    session = bench_of("[a]1 [b]1 [c]1 [d]2 [e]2 [f]2")
    assert chain_links.between_chains(*of(session, {(0, 1): 0.9, (2, 3): 0.95})).confidence < 0.4


def test_one_stray_does_not_make_two_chains_look_like_one():
    session = bench_of("[a]2 [b]2 [c]2 [d]2 [e]1 [f]2 [g]1 [h]1 [i]1 [j]1 [k]1 [l]1")
    alike = chain_links.between_chains(*of(session, {(5, later): 0.9 for later in range(6, 12)}))
    assert (alike.confidence < 0.25).all()


def test_a_chain_that_begins_with_a_likely_link_to_another_may_be_its_rest():
    session = bench_of("[a]1 [b]1 [c]1 [d]2 [e]2 [f]2 [g]3")
    alike = chain_links.between_chains(
        *of(session, {(1, 2): 0.9, (2, 3): 0.8, (4, 5): 0.9, (5, 6): 0.9})
    )
    assert alike.later.tolist() == [3, 6]
