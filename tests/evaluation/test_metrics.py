from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.evaluation.metrics import METRICS, Scores, score_chains

KEY, RESPONSE = ["abc", "defg"], ["ab", "cd", "fghi"]


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("bcub", (4 / 3 + 1 / 3 + 1 / 4 + 1) / 7, 4 / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("lea", (1 + 4 / 6) / 7, (2 + 4 / 6) / 8),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("mentions", 6 / 7, 6 / 8),
    ],
)
def test_each_metric_on_an_example_worked_by_its_definition(metric, recall, precision):
    found = getattr(score_chains(KEY, RESPONSE), metric)
    assert (found.recall, found.precision) == pytest.approx((recall, precision))


def test_the_conll_score_is_the_mean_of_three():
    scores = score_chains(KEY, RESPONSE)
    assert scores.conll == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def test_blanc_counts_only_the_kinds_of_link_that_the_key_has():
    blanc = score_chains(["abcd"], ["ab", "cd"]).blanc
    assert (blanc.recall, blanc.precision) == pytest.approx((2 / 6, 1))


def test_nothing_scores_zero():
    assert score_chains([], []).as_json()["conll"] == score_chains(KEY, []).conll == 0


@st.composite
def partitions(draw):
    chain_of = draw(st.dictionaries(st.integers(0, 11), st.integers(0, 3)))
    return [[m for m in chain_of if chain_of[m] == chain] for chain in set(chain_of.values())]


@given(partitions(), partitions())
def test_link_counts_equal_those_from_listing_every_link(key, response):
    def links(chains):
        same = {frozenset(pair) for chain in chains for pair in combinations(chain, 2)}
        every = combinations([mention for chain in chains for mention in chain], 2)
        return same, set(map(frozenset, every)) - same

    scores = score_chains(key, response)
    kinds = scores.same_links, scores.different_links
    for counts, ours, theirs in zip(kinds, links(key), links(response), strict=True):
        assert (counts.recalled, counts.in_key) == (len(ours & theirs), len(ours))
        assert counts.in_response == len(theirs)


@given(partitions(), partitions())
def test_documents_add_up_as_if_they_were_one_with_no_links_between_them(key, response):
    apart = sum([score_chains(key, response), score_chains(KEY, RESPONSE)], Scores())
    together = score_chains(key + KEY, response + RESPONSE)
    for metric in METRICS.keys() - {"blanc"}:
        assert getattr(apart, metric).f1 == pytest.approx(getattr(together, metric).f1)
