"""What is kept from one table to the next must never change an answer."""

import random
from dataclasses import replace

import numpy as np
import pytest

from corefmap.core import resolvers
from corefmap.core.document.vectors import WordVectors
from corefmap.core.language.features.table import describe
from corefmap.core.resolvers import arrays
from corefmap.core.resolvers.interface import ResolverSettings
from tests.resolvers.stories import story


def answers(table):
    ranking = resolvers.load(ResolverSettings(lang="en")).prepare(table)
    chains = np.arange(len(table), dtype=np.int32)
    return [each.confidence for row in range(len(table)) for each in ranking.rank(row, chains)]


@pytest.mark.parametrize("most", [1 << 22, 10])
def test_rankings_after_adding_and_removing_mentions_are_those_of_a_fresh_table(most, monkeypatch):
    monkeypatch.setattr(arrays, "_MOST_STORED", most)
    table, chance = story().example.table, random.Random(0)
    document, every = table.document, table.mentions
    for _ in range(8):
        mentions = [each for each in every if chance.random() < 0.7]
        table = describe(document, mentions, table)
        assert answers(table) == pytest.approx(answers(describe(document, mentions)), abs=1e-4)


def test_new_word_vectors_are_used_for_mentions_that_were_ranked_without():
    read = story().example.table
    unread = replace(read.document, vectors=WordVectors(read.document.vectors.model))
    before = describe(unread, read.mentions)
    assert answers(before) != pytest.approx(answers(read), abs=1e-2)
    after = describe(read.document, read.mentions, before)
    assert answers(after) == pytest.approx(answers(read), abs=1e-4)
