"""Training, export and distillation, on a tiny encoder. These tests need the extra `train`."""

# ruff: noqa: E402
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.vectors import dequantised
from corefmap.core.model.catalogue import ENGLISH
from corefmap.core.model.graphs import load_model
from corefmap.core.model.installation import merge_into
from corefmap.core.model.weights import pretrained_tokenizer, pretrained_weights
from corefmap.core.model.windows import windows
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving
from corefmap.core.training.model import export, recipes
from corefmap.core.training.model.losses import LossSums, ModelView, add_span_losses
from corefmap.core.training.model.mixture import Passes
from corefmap.core.training.model.teacher import with_teachers_labels
from corefmap.core.training.model.trainer import ModelRecipe, Network, Trainer
from corefmap.core.training.model.vocabulary import cut_vocabulary
from tests.evaluation.bracketed import annotated, wordings
from tests.resolvers.stories import MILL
from tests.training import tiny

RECIPE = ModelRecipe(encoder_rate=2e-3, head_rate=2e-3, dropout=0, batches=1)


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    return tiny.pretrained_folder(tmp_path_factory.mktemp("pretrained"))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, pretrained):
    """The work folder and the merged model, made as the large model is."""
    work, out, whole = (tmp_path_factory.mktemp(name) for name in ("work", "out", "whole"))
    passes = {"gum": Passes(8), "litbank": Passes(4)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(recipes.LARGE_ROUNDS, ENGLISH, [recipes.Round(RECIPE, passes)])
        patch.setattr("corefmap.core.training.model.trainer._BATCH", 80)
        patch.setattr(recipes.corpora, "gold_texts", lambda data, name: [tiny.text()] * 22)
        recipes.TrainingRun(pretrained, work, 2, print).large(ENGLISH, pretrained, out)
    merge_into(whole, out, pretrained)
    return work, whole


def network_and_tokenizer(pretrained, adapted):
    network = Network(pretrained_weights(pretrained / "model.safetensors"), adapted)
    return network, pretrained_tokenizer(pretrained / "tokenizer.json")


def test_the_exported_model_resolves_the_text_that_it_learned(trained):
    gold, settings = (
        annotated(MILL),
        ResolverSettings(lang="en", scheme="litbank", model=str(trained[1])),
    )
    assert wordings(Resolving(settings).of(Snapshot(gold.document))) == wordings(gold)


def test_the_quantised_encoder_gives_the_vectors_of_the_trained_one(trained, pretrained):
    network, tokenizer = network_and_tokenizer(pretrained, adapted=True)
    network.load_state_dict(torch.load(next(trained[0].glob("*.checkpoint")))["network"])
    text = tiny.text()
    [window] = windows(text.document, range(len(text)), tokenizer)
    exact = network.encoder([window])[0].detach().numpy()
    quick = dequantised(load_model(trained[1]).encoder.words(window))
    assert np.sqrt(np.mean((exact - quick) ** 2)) < 0.08


def test_a_student_learns_from_the_teacher_alone_and_training_goes_on(
    trained, pretrained, tmp_path
):
    gold, (network, tokenizer) = tiny.text(), network_and_tokenizer(pretrained, adapted=False)
    taught = with_teachers_labels(replace(gold, labels=[]), trained[1], ["litbank"])
    teachers, reports = {"en": export.heads_in(trained[1]).eval()}, []
    network.heads.load_state_dict(teachers["en"].state_dict())
    checkpoint = tmp_path / "student.checkpoint"
    Trainer(network, tokenizer, RECIPE, teachers, reports.append).train(
        [taught] * 150, {"mill": [gold]}, checkpoint, 1
    )
    assert reports[-1] == "held out of mill: mention F1 100.0%, right first 100.0%"

    again = network_and_tokenizer(pretrained, adapted=False)[0]
    Trainer(again, tokenizer, RECIPE, teachers, reports.append).train(
        [taught] * 150, {}, checkpoint, 1
    )
    assert torch.equal(again.encoder.projection.weight, network.encoder.projection.weight)


@pytest.mark.parametrize(("corpus", "judged"), [("gerdracor", False), ("openboek", True)])
def test_a_corpus_without_singletons_does_not_teach_that_they_are_no_mentions(corpus, judged):
    sentence = {"gerdracor": "[Er]a sieht den Hund .", "openboek": "[Hij]a ziet de hond ."}[corpus]
    text, scores = tiny.text(sentence, corpus), torch.zeros(15, requires_grad=True)

    class Heads:
        def spans(self, *inputs):
            return scores, torch.zeros(5), None, None

    losses = LossSums()
    add_span_losses(
        losses, ModelView(Heads(), lambda _: None), None, text.document, range(5), text.labels[0]
    )
    losses.sums["spans"].backward()
    pronoun, dog = scores.grad[0], scores.grad[10]
    assert pronoun < 0
    assert bool(dog > 0) == judged


def test_a_cut_vocabulary_spells_its_words_as_before(pretrained):
    whole = pretrained_tokenizer(pretrained / "tokenizer.json")
    cut, kept = cut_vocabulary(whole, [" Ada", " mill", "."], 100)
    assert cut.get_vocab_size() == len(kept) < 10
    assert kept[cut.encode(" Ada mill.").ids].tolist() == whole.encode(" Ada mill.").ids
