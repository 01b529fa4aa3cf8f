from dataclasses import replace

import pytest
from msgspec import structs

from corefmap.core import formats
from corefmap.core.annotation.attributes import Attribute
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.model.values import entity_types
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.model_choice import chosen_model, team_weights
from corefmap.core.resolvers.neural.resolver import NeuralResolver
from corefmap.core.training.resolvers.team_training import fit_team_layer
from tests.resolvers.stories import groups, story

ENGLISH = ResolverSettings(lang="en")
# No corpus has these conventions: a repeated "the mill" is new, and "It" is no mention after it.
CONTRARY = "[The mill]a burned . [The mill]b fell . It sank . [The boat]c left . [Ada]d wept ."
USUAL = "[The mill]a burned . [The mill]a fell . [It]a sank . [The boat]c left . [Ada]d wept ."


def typed(text, *types):
    entities = zip(text.snapshot.entities, types, strict=True)
    entities = [structs.replace(entity, type=name) for entity, name in entities]
    return replace(text, snapshot=replace(text.snapshot, entities=entities))


@pytest.fixture(scope="module")
def trained():
    text = typed(story(CONTRARY), "building", "building", "ship", "person")
    return text, fit_team_layer([text] * 12, ENGLISH)


def test_spans_links_and_types_are_learned_together(trained):
    _, result = trained
    assert list(result.gains) == ["spans", "type", "links"]
    assert all(gain.kept and gain.before < gain.after for gain in result.gains.values())
    assert result.conll.before < result.conll.after


def test_the_saved_layer_gives_the_teams_annotation(trained, tmp_path):
    text, result = trained
    (path := tmp_path / "team.model").write_bytes(
        team_weights(result.layer, SMALL_FOLDER, "en").dumps()
    )
    layer, table = chosen_model(replace(ENGLISH, weights=path)).layer, text.example.table
    document = replace(text.snapshot.document, analysed=0)
    _, proposals = Analyser("en", SMALL_FOLDER, layer=layer).analyse(document)
    assert [each.spans for each in proposals] == [each.spans for each in text.snapshot.mentions]
    chains = NeuralResolver("gum", layer).prepare(table).resolve()
    assert groups(chains) == groups(text.example.chains)
    types = entity_types(table, chains, layer)
    assert list(types.values()) == ["building", "building", "ship", "person"]


def test_what_does_not_help_on_held_out_documents_is_left_out():
    result = fit_team_layer([story(CONTRARY)] * 3 + [story(USUAL)] * 3, ENGLISH)
    assert not result.layer.parts
    assert result.conll.after == result.conll.before


def test_going_on_from_a_layer_keeps_what_cannot_be_bettered(trained):
    text, first = trained
    again = fit_team_layer([text] * 4, ENGLISH, first.layer)
    assert again.layer.parts == first.layer.parts


def test_an_attribute_is_learned():
    text, role = story(USUAL), Attribute("status", values=("new", "given"))
    values = {
        id: {"status": "given" if place else "new"}
        for entity in text.snapshot.entities
        for place, id in enumerate(entity.mentions)
    }
    text = replace(text, snapshot=replace(text.snapshot, attributes=values))
    gain = fit_team_layer([text] * 4, ENGLISH, attributes=[role]).gains[role.note]
    assert gain == (0.6, 1, True)


def test_the_command_prints_before_and_after(corefmap, tmp_path):
    formats.write([story(f"{CONTRARY} [She]d left .").snapshot], file := tmp_path / "a.conllu")
    result = corefmap("train", "resolver", *[file] * 8, tmp_path / "team.model")
    header, spans, *_ = result.out.splitlines()
    assert header.split() == ["On", "84", "held-out", "tokens", "before", "after"]
    assert spans.split() == ["spans,", "F1", "90.9%", "100.0%", "learned"]


def test_a_detector_that_would_lose_points_is_not_written(corefmap, tmp_path):
    formats.write([story().snapshot], corpus := tmp_path / "mill.conllu")
    result = corefmap("train", "mentions", corpus, out := tmp_path / "detector")
    assert result.status == 2 and not out.exists()
    assert "by default" in result.out and "corefmap train resolver" in result.err
    assert corefmap("train", "mentions", corpus, out, "--even-if-worse").status == 0
