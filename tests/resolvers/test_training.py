from dataclasses import replace

import numpy as np
import pytest

from corefmap.core.annotation.snapshot import Entity
from corefmap.core.errors import CorefmapError
from corefmap.core.resolvers import weights
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.linear import pairs, ranker, resolver
from corefmap.core.training.resolvers import regression
from corefmap.core.training.resolvers.examples import annotated_table
from corefmap.core.training.resolvers.texts import teaches, with_twins_sentences
from tests.evaluation.bracketed import annotated, wordings
from tests.resolvers.stories import groups, story

# A convention that no corpus has: a repeated noun is always a new entity.
CONTRARY = (
    "[The mill]a burned . [The mill]b fell . [It]b sank . [The boat]c left . [The boat]d sank ."
)


@pytest.mark.parametrize("method", [pairs, ranker])
def test_a_linear_resolver_learns_a_teams_convention(method):
    example = story(CONTRARY).example
    model = regression.fit([example] * 8, method.__name__.rpartition(".")[2])
    found = (
        resolver.LinearResolver(method.METHOD, model, ResolverSettings())
        .prepare(example.table)
        .resolve()
    )
    assert groups(found) == groups(example.chains)


def test_a_model_of_the_old_kind_is_refused_with_the_command_that_makes_it(tmp_path):
    old = weights.ResolverWeights("default", {"cues": np.zeros(2)}, {"cues": ["kind=0", "kind=1"]})
    (path := tmp_path / "team.model").write_bytes(old.dumps())
    with pytest.raises(CorefmapError, match="make it anew with `corefmap train resolver"):
        weights.read(path)


def test_a_subset_of_features_leaves_the_others_out():
    model = regression.fit([story().example] * 4, "ranker", features={"earlier is a subject"})
    assert model.names["features"] == ["bias", "earlier is a subject"]
    assert not model.names["cues"]


def test_unsettled_chains_teach_nothing():
    snapshot = annotated("[Ada]a met [Bo]b . [She]a saw [him]b .")
    ada, bo = snapshot.entities
    half = replace(snapshot, entities=[ada, Entity(bo.mentions, settled=False)])
    assert [mention.id for mention in annotated_table(half, "gum").table.mentions] == list(
        ada.mentions
    )
    none = replace(snapshot, entities=[Entity(e.mentions, False) for e in snapshot.entities])
    assert teaches(half) and not teaches(none)


def test_a_document_without_sentences_borrows_them_from_its_twin():
    twin = annotated("Ada  sang . She bowed .")
    flat = annotated("[Ada]a sang . [She]a bowed .")
    tokens = replace(flat.document.tokens, sentences=flat.document.tokens.sentences[:1])
    flat = replace(flat, document=replace(flat.document, tokens=tokens))
    (moved,) = with_twins_sentences([flat], [twin])
    assert len(moved.document.tokens.sentences) == 2
    assert wordings(moved) == [["Ada", "She"]]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:500], lambda _: b"text"])
def test_a_damaged_model_is_named(tmp_path, damage):
    path = tmp_path / "team.model"
    path.write_bytes(damage(weights.bundled("ranker").read_bytes()))
    with pytest.raises(CorefmapError, match=r"team\.model: this is not a resolver's model"):
        weights.read(path)
