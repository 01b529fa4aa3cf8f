import json
from itertools import product

import pytest

from corefmap.core.document import Document
from corefmap.core.training import pipeline
from tests.language.builders import analyser
from tests.language.treebank import clause, conllu

CLAUSES = [
    clause(*words)
    for words in product(("miller", "baker", "goat"), ("sees", "finds"), ("mill", "sack", "pond"))
]


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "train.conllu"
    path.write_text(conllu(*CLAUSES))
    return path


def test_a_trained_pipeline_is_scored_and_serves_as_pipeline(corefmap, treebank, tmp_path):
    dev, related, out = tmp_path / "dev.conllu", tmp_path / "nl.conllu", tmp_path / "model"
    dev.write_text(conllu(clause("pond", "sees", "miller")), "utf-8-sig", newline="\r\n")
    related.write_text(conllu("hij/PRON/2/nsubj slaapt/VERB/0/root"))
    options = ("--dev", dev, "--related", related, "--epochs", 30, "--json")
    result = corefmap("train", "pipeline", tmp_path, out, "--lang", "en", *options)
    assert json.loads(result.out)["las"] == 1
    document, _ = analyser("en", str(out)).analyse(Document("d", "the goat finds the baker."))
    assert document.trees.deps == ["det", "nsubj", "root", "det", "obj", "punct"]


def test_an_interrupted_training_leaves_nothing(corefmap, treebank, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pipeline, "train", interrupt)
    assert corefmap("train", "pipeline", treebank, tmp_path / "model").status != 0
    assert list(tmp_path.iterdir()) == [treebank]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.conllu model", "no such file"),
        ("bare.conllu model", "no trees"),
        ("taken model", "no .conllu file"),
        ("train.conllu taken", "already exists"),
        ("train.conllu bare.conllu --force", "a file has this name"),
        ("train.conllu model --dev train.conllu", "nothing is left to train on"),
        ("train.conllu model --lang qq", "no tokeniser"),
    ],
)
def test_bad_input_is_refused_before_training(corefmap, treebank, monkeypatch, arguments, cause):
    monkeypatch.chdir(treebank.parent)
    treebank.with_name("bare.conllu").write_text(conllu("Ada/_/_/_ sang/_/_/_"))
    treebank.with_name("taken").mkdir()
    (treebank.with_name("taken") / "notes").touch()
    result = corefmap("train", "pipeline", *arguments.split())
    assert result.status == 2
    assert cause in result.err
    assert not treebank.with_name("model").exists()


def test_a_large_treebank_gets_a_tagger_and_needs_no_vectors():
    large, small = (pipeline.untrained("en", pipeline.recipe_for(n)) for n in (300_000, 40_000))
    assert set(large.pipe_names) - set(small.pipe_names) == {"tagger"}
    assert "corefmap." not in large.config.to_str()
