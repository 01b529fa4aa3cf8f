"""The bundled German and Dutch models, from raw text and with no option."""

from pathlib import Path

import pytest

from corefmap.core import formats
from corefmap.core.language.pipeline import parser
from corefmap.core.training.pipeline import examples, scores
from tests.tui.driving import chains_of

SAMPLES = Path(__file__).parents[2] / "sample_docs"


@pytest.mark.parametrize(
    ("name", "lang", "links"),
    [
        (
            "faehre.txt",
            "de",
            [("Der Hund", "des Hundes"), ("Das Mädchen", "sie"), ("einen Brief", "Der Brief")],
        ),
        (
            "molen.txt",
            "nl",
            [("Burgemeester Anneke Verhoeven", "Zij"), ("Het meisje", "Ze"), ("een storm", "die")],
        ),
    ],
)
def test_a_sample_is_resolved_in_its_own_language(corefmap, tmp_path, name, lang, links):
    assert corefmap("resolve", SAMPLES / name, tmp_path / "out.coref.jsonl").status == 0
    [snapshot] = formats.read(tmp_path / "out.coref.jsonl")
    assert snapshot.document.lang == lang
    for link in links:
        assert any(set(link) <= set(chain) for chain in chains_of(snapshot)), link


@pytest.mark.parametrize(
    ("lang", "held_back"), [("de", "de_gsd-ud-dev.conllu"), ("nl", "nl_alpino-ud-test.conllu")]
)
def test_a_bundled_parser_keeps_its_accuracy(data, lang, held_back):
    nlp = parser.load(lang, None)
    assert scores(nlp, examples(nlp, [data / "ud" / lang / held_back]))["las"] > 0.75
