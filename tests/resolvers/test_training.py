from dataclasses import replace

import lightgbm
import numpy as np
import pytest

from corefmap.core.annotation.snapshot import Entity
from corefmap.core.document import Mention
from corefmap.core.errors import CorefmapError
from corefmap.core.resolvers import weights
from corefmap.core.resolvers.entities import forest, network, profiles
from corefmap.core.resolvers.entities.resolver import EntityRanker
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.linear import pairs, ranker, resolver
from corefmap.core.training.resolvers import boosting, fitting, regression
from corefmap.core.training.resolvers.examples import detected, given
from corefmap.core.training.resolvers.gradients import Traced, backward
from corefmap.core.training.resolvers.texts import Text, with_twins_sentences
from tests.evaluation.bracketed import annotated, wordings
from tests.resolvers.stories import groups, story

# A convention that no corpus has: a repeated noun is always a new entity.
CONTRARY = (
    "[The mill]a burned . [The mill]b fell . [It]b sank . [The boat]c left . [The boat]d sank ."
)


def test_traced_gradients_of_the_network_match_finite_differences():
    random = np.random.default_rng(0)
    arrays = {name: random.normal(0, 0.2, shape) for name, shape in network.shapes(1, 5).items()}
    sums, numbers = (random.normal(size=(4, n)) for n in arrays["numbers"].shape[::-1])
    earlier, later = np.array([[0, 1, 1], [2, 0, 1]]), np.array([2, 3])
    comparisons, profile = random.random((6, 5)), random.random((2, 2, profiles.WIDTH))
    members = np.array([[[1.0, 0, 0], [0, 1, 1]], [[1, 0, 1], [0, 1, 0]]])

    def scores(w):
        weighed = network.weigh(w, network.encode(w, sums, numbers), earlier, later, comparisons)
        return network.entity_scores(w, *weighed[:3], members, profile)

    traced = {name: Traced(array) for name, array in arrays.items()}
    backward([(scores(traced), np.ones((2, 2, 1)))])
    reached = {name: each.gradient for name, each in traced.items() if each.gradient is not None}
    assert len(reached) > 10
    for name, gradient in reached.items():
        step = random.normal(0, 1e-7, gradient.shape)
        change = scores(arrays | {name: arrays[name] + step}).sum() - scores(arrays).sum()
        assert change == pytest.approx((gradient * step).sum(), rel=1e-3), name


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


@pytest.mark.parametrize("from_scratch", [False, True])
def test_the_default_learns_a_teams_convention(from_scratch):
    text = story(CONTRARY)
    model = fitting.train([[text] * 24], from_scratch=from_scratch)
    found = EntityRanker(model, "gum").prepare(text.example.table).resolve()
    assert groups(found) == groups(text.example.chains)


def test_a_subset_of_features_leaves_the_others_out():
    model = regression.fit([story().example] * 4, "ranker", features={"earlier is a subject"})
    assert model.names["features"] == ["bias", "earlier is a subject"]
    assert not model.names["cues"]


def test_unsettled_chains_teach_nothing():
    snapshot = annotated("[Ada]a met [Bo]b . [She]a saw [him]b .")
    ada, bo = snapshot.entities
    half = replace(snapshot, entities=[ada, Entity(bo.mentions, settled=False)])
    assert [mention.id for mention in given(half, "gum").table.mentions] == list(ada.mentions)
    none = replace(snapshot, entities=[Entity(e.mentions, False) for e in snapshot.entities])
    with pytest.raises(CorefmapError, match="no settled chain"):
        fitting.train([[Text(none, "gum")]])


def test_a_proposal_takes_the_chain_of_the_mention_with_its_head():
    example = story("[The old mill]a stood by a river . [It]a burned .").example
    text = example.table.document.text
    spans = [
        (text.index(words), text.index(words) + len(words))
        for words in ("old mill", "a river", "It")
    ]
    found = detected(example, [Mention(id, (span,)) for id, span in enumerate(spans)])
    assert groups(found.chains) == [[0, 2], [1]]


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


def test_the_forest_scores_as_lightgbm_does():
    values = np.random.default_rng(0).integers(0, 256, (600, 4)).astype(np.uint8)
    targets = np.sin(values[:, 0] / 40) + (values[:, 1] > values[:, 2])
    limits = {"num_leaves": forest.NODES // 2, "max_depth": forest.DEPTH, "verbose": -1}
    booster = lightgbm.train(limits | {"num_threads": 1}, lightgbm.Dataset(values, targets), 5)
    ours = forest.Forest({forest.ARRAY: np.array(boosting.flattened(booster))})
    assert ours.scores(values) == pytest.approx(booster.predict(values), abs=1e-5)
