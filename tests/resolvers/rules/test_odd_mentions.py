"""People mark parts of words, crossing spans and spans with gaps, also in text with no trees."""

from dataclasses import replace
from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core import resolvers
from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Trees
from corefmap.core.formats.draft import Draft, DraftMention
from corefmap.core.language.analysis import Parser
from corefmap.core.language.features.table import describe
from corefmap.core.language.resolved_text import resolved
from corefmap.core.projection.transfer import project
from corefmap.core.resolvers.interface import ResolverSettings

TEXT = "🦊 Dr. Ada Lind's mill, a Lund-based U.S. firm, fell. “It rains,” she said. They're hers."


@cache
def parsed():
    return Parser("en").parse(Document("odd", TEXT))


@st.composite
def snapshots(draw):
    starts = [start for start, letter in enumerate(TEXT) if letter != " "]
    stretches = st.tuples(st.sampled_from(starts), st.integers(1, 12))
    marks = st.tuples(st.lists(stretches, min_size=1, max_size=2), st.sampled_from("aab"))
    found = {
        normalise_spans(
            TEXT, [(start, min(start + size, len(TEXT))) for start, size in parts]
        ): chain
        for parts, chain in draw(st.lists(marks, max_size=12))
    }
    document = parsed() if draw(st.booleans()) else replace(parsed(), trees=Trees(), lang="xx")
    return Draft(None, [DraftMention(*each) for each in found.items()]).finish(document)


@given(snapshots())
def test_the_sieve_offers_only_earlier_mentions(snapshot):
    ranking = resolvers.load(ResolverSettings("sieve")).prepare(
        describe(snapshot.document, snapshot.mentions)
    )
    chains = ranking.resolve()
    for row in range(len(chains)):
        assert all(each.antecedent in (None, *range(row)) for each in ranking.rank(row, chains))


@given(snapshots())
def test_rewriting_keeps_what_lies_before_the_first_mention(snapshot):
    start = min((mention.start for mention in snapshot.mentions), default=len(TEXT))
    assert resolved(snapshot).document.text.startswith(TEXT[:start])


@given(snapshots(), st.booleans())
def test_projection_puts_each_span_in_exactly_one_entity(snapshot, given_mentions):
    identity = np.arange(len(snapshot.document.tokens), dtype=np.int32).repeat(2).reshape(-1, 2)
    target = Snapshot(snapshot.document, snapshot.mentions if given_mentions else [])
    result, lost = project(snapshot, target.document, target.mentions, identity)
    assert len({mention.spans for mention in result.mentions}) == len(result.mentions)
    assert len(result.mentions) == len(snapshot.mentions) - lost * (not given_mentions)
    assert sorted(id for each in result.entities for id in each.mentions) == sorted(
        mention.id for mention in result.mentions
    )
