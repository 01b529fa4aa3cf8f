import numpy as np
import pytest

from corefmap.core.errors import CorefmapError
from corefmap.core.language.lexicon.word_vectors import DIMENSIONS, VectorTable, bundled, embed
from corefmap.core.training.word_vectors import EncodedWords, save, vocabulary


@pytest.mark.parametrize(
    "translations",
    [
        "Hund Brücke Königin Stadt Wasser Regierung Schule Krieg Geld Schiff Arzt Buch",
        "hond brug koningin stad water regering school oorlog geld schip dokter boek",
    ],
)
def test_most_translations_lie_closest(translations):
    english = "dog bridge queen city water government school war money ship doctor book"
    similarity = embed(english.split()) @ embed(translations.split()).T
    assert (similarity.argmax(1) == np.arange(12)).sum() >= 10


def test_case_and_the_way_accents_are_stored_do_not_matter():
    assert (embed(["Straße", "Mu\u0308hle"]) == embed(["STRASSE", "mühle"])).all()


def test_an_unknown_compound_means_what_its_parts_do():
    assert bundled().parts("hundefriseur") == ["hunde", "friseur"]
    compound, dog, bridge = embed(["Hundefriseur", "dogs", "bridges"])
    assert compound @ dog > compound @ bridge + 0.3
    assert (bundled().forms(["Hundefriseur"]) == bundled().forms(["Friseur"])).all()


def test_rows_have_length_one_or_are_zero_where_nothing_is_known():
    lengths = np.linalg.norm(embed(["mill", "x" * 100_000 + "mill", "", "…", "水车"]), axis=1)
    assert lengths == pytest.approx([1, 1, 0, 0, 0], abs=1e-5)
    assert embed([]).shape == (0, DIMENSIONS)


def test_a_distilled_table_keeps_the_teachers_neighbours(tmp_path):
    words = [f"word{number}" for number in range(400)]
    random = np.random.default_rng(0)
    teacher = np.repeat(random.normal(size=(200, 128)), 2, axis=0)
    teacher += random.normal(size=teacher.shape) / 4
    halves = np.split(random.permutation(400), 2)
    save(
        words,
        [EncodedWords(half, teacher[half], teacher[half]) for half in halves],
        tmp_path / "table",
    )
    rows = VectorTable(tmp_path / "table").meanings(words)
    assert (rows[::2] @ rows[1::2].T).argmax(1).tolist() == list(range(200))


def test_a_short_word_list_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("Mill mill 12 wheel")
    with pytest.raises(CorefmapError, match="2 words are too few"):
        vocabulary(tmp_path / "words.txt")
