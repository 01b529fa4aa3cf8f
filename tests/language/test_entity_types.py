import numpy as np

from corefmap.core.language.entity_types import TYPES, type_features, typer, types_of
from corefmap.core.language.features.table import describe
from tests.resolvers.rules.trials import story

TYPED = {
    "Ada Lind": "person",
    "the company": "organization",
    "the village": "place",
    "Monday": "time",
}
TEXT = "[Ada Lind]a met [the company]b in [the village]c on [Monday]d ."


def table_of(bracketed):
    snapshot = story(bracketed)
    return describe(snapshot.document, snapshot.mentions)


def test_mentions_are_typed():
    rows = np.arange(4)
    assert list(types_of(table_of(TEXT), rows, rows).values()) == list(TYPED.values())


def test_a_name_that_says_little_is_typed_through_its_match():
    table, rows = table_of("[Mrs Ada Lind]a said so . We looked at [Lind]a ."), np.arange(2)
    assert types_of(table, rows, rows)[1] != "person"
    assert types_of(table, rows, np.zeros(2, np.int32)) == {0: "person"}


def test_training_writes_a_typer_that_has_learned_the_documents(corefmap, tmp_path):
    lines = ["# global.Entity = eid-etype-head"]
    for number, (word, type) in enumerate([("mills", "plant"), ("boats", "animal")] * 300):
        lines += [f"1\t{word}\t_\t_\t_\t_\t_\t_\t_\tEntity=(e{number}-{type}-1)", ""]
    (tmp_path / "odd.conllu").write_text("\n".join(lines) + "\n")
    corpus, out = tmp_path / "odd.conllu", tmp_path / "types.npz"
    result = corefmap("train", "types", corpus, out, "--test", corpus, "--lang", "en")
    assert "600 mentions; 100.0%" in result.out
    features = type_features(table_of("[mills]a"), np.array([0]))
    assert TYPES[typer(out).likelihoods(features).argmax()] == "plant"


def test_training_needs_types(corefmap, tmp_path):
    (tmp_path / "story.txt").write_text("Ada bought the mill.")
    result = corefmap("train", "types", tmp_path / "story.txt", tmp_path / "types.npz")
    assert (result.status, "has a known type" in result.err) == (2, True)
