from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.document import Tokens
from corefmap.core.model.spans import WIDEST, all_spans, without_crossing, without_halves


def tokens(count, sentences):
    return Tokens.of(range(0, 2 * count, 2), range(1, 2 * count, 2), sentences)


def test_every_span_of_each_sentence_is_scored():
    first, last = all_spans(tokens(6, [0, 2, 4]), range(1, 5))
    assert list(zip(first, last, strict=True)) == [(0, 0), (1, 1), (1, 2), (2, 2), (3, 3)]


def test_an_endless_sentence_has_spans_of_bounded_width():
    first, last = all_spans(tokens(500, [0]), range(500))
    assert (last - first).max() == WIDEST - 1


def cross(one, other):
    (a, b), (c, d) = sorted([one, other])
    return a < c <= b < d


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4)), unique=True, max_size=12))
def test_a_span_is_kept_unless_it_crosses_a_likelier_one_that_is(drawn):
    spans = [(first, first + width) for first, width in drawn]
    expected = []
    for span in spans:
        if not any(cross(span, other) for other in expected):
            expected.append(span)
    first, last = np.array(spans, np.int64).reshape(-1, 2).T
    kept = [spans[place] for place in without_crossing(first, last, -np.arange(len(spans)))]
    assert kept == sorted(expected, key=lambda span: (span[0], -span[1]))
    assert not any(cross(*pair) for pair in combinations(kept, 2))


def test_of_a_span_and_its_two_halves_the_least_likely_is_dropped():
    first, last = np.array([(0, 2), (0, 1), (0, 0), (2, 2)]).T  # Her nephew Jonas
    assert without_halves(first, last, np.array([1, 2, 0.5, 3])) == [1, 2, 3]
    assert without_halves(first, last, np.array([3, 2, 0.5, 1])) == [0, 1, 2]


def test_a_coordination_keeps_both_its_parts():
    first, last = np.array([(0, 2), (0, 0), (2, 2)]).T
    assert without_halves(first, last, np.ones(3)) == [0, 1, 2]
