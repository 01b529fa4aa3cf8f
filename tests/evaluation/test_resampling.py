import random

import pytest

from corefmap.core.evaluation.metrics import Scores, score_chains
from corefmap.core.evaluation.resampling import Bootstrap

KEY = [list(range(start, start + 5)) for start in range(0, 30, 5)]


def response(chance, slips):
    """The scores of one document, in which each mention may have gone to any chain."""
    chains = [[] for _ in KEY]
    for number, chain in enumerate(KEY):
        for mention in chain:
            chains[chance.randrange(len(KEY)) if chance.random() < slips else number].append(
                mention
            )
    return score_chains(KEY, list(filter(None, chains)))


def corpus(seed, slips, size=20):
    chance = random.Random(seed)
    return [response(chance, slips) for _ in range(size)]


def test_an_interval_holds_the_score_and_narrows_with_more_documents():
    few, many = corpus(0, 0.3, 10), corpus(0, 0.3, 160)
    wide, narrow = (Bootstrap(each, 300).intervals()["conll"] for each in (few, many))
    assert wide.low < sum(few, Scores()).conll < wide.high
    assert narrow.high - narrow.low < (wide.high - wide.low) / 2


def test_a_better_response_is_told_from_a_worse_one():
    found = Bootstrap(corpus(1, 0.1), 500).less(Bootstrap(corpus(2, 0.4), 500))["conll"]
    assert 0 < found.interval.low < found.difference < found.interval.high
    assert found.p == pytest.approx(1 / 501)


def test_a_response_does_not_differ_from_itself():
    found = Bootstrap(corpus(1, 0.3), 200).less(Bootstrap(corpus(1, 0.3), 200))
    assert {(each.difference, each.interval, each.p) for each in found.values()} == {(0, (0, 0), 1)}


def test_equally_good_responses_seldom_differ():
    pairs = ([Bootstrap(corpus(2 * n + k, 0.3, 12), 100) for k in (0, 1)] for n in range(30))
    assert sum(a.less(b)["conll"].p < 0.05 for a, b in pairs) <= 4


def test_with_few_documents_every_swap_is_tried():
    found = Bootstrap(corpus(1, 0, 4), 100).less(Bootstrap(corpus(2, 0.5, 4), 100))
    assert found["conll"].p == 2 / 2**4
