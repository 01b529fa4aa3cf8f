import json

import pytest

from corefmap.core import formats
from tests.evaluation.bracketed import annotated, wordings

ENGLISH = "[Anna]a bought [the old mill]b . [She]a repaired [the mill]b with [[her]a brother]c ."
GERMAN = "Anna kaufte die alte Mühle. Sie reparierte die Mühle mit ihrem Bruder."
CHAINS = [["Anna", "Sie", "ihrem"], ["die alte Mühle", "die Mühle"], ["ihrem Bruder"]]


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    formats.write([annotated(ENGLISH)], tmp_path / "en.conllu")
    (tmp_path / "de.txt").write_text(GERMAN)


def test_chains_are_carried_onto_raw_text_and_marked_as_machine_made(corefmap, tmp_path):
    assert corefmap("project", "en.conllu", "de.txt", "out.conllu").status == 0
    (result,) = formats.read(tmp_path / "out.conllu")
    assert wordings(result) == CHAINS
    assert result.machine_made
    assert not any(entity.settled for entity in result.entities)


def test_a_source_without_chains_is_resolved_first(corefmap, tmp_path):
    (tmp_path / "en.txt").write_text(annotated(ENGLISH).document.text.replace(" .", "."))
    corefmap("project", "en.txt", "de.txt", "out.conllu", "--resolver", "sieve")
    assert wordings(formats.read(tmp_path / "out.conllu")[0]) == CHAINS


def test_the_target_s_own_mentions_are_kept_and_its_chains_ignored(corefmap, tmp_path):
    german = "[Anna]x kaufte die alte [Mühle]x . Sie reparierte die [Mühle]y [mit]y ihrem Bruder ."
    formats.write([annotated(german)], tmp_path / "de.conll")
    result = corefmap("project", "en.conllu", "de.conll", "out.conll", "--lang", "de")
    assert wordings(formats.read(tmp_path / "out.conll")[0]) == [["Anna"], ["Mühle"] * 2, ["mit"]]
    assert "3 of 6 mentions found no counterpart" in result.err


def test_given_alignments_are_followed_even_where_ours_would_differ(corefmap, tmp_path):
    (tmp_path / "de.txt").write_text(GERMAN.replace(". ", ".\n"))
    (tmp_path / "links").write_text("0-0\n2-0 3-0\n")
    corefmap("project", "en.conllu", "de.txt", "out.conllu", "--alignments", "links")
    assert wordings(formats.read(tmp_path / "out.conllu")[0]) == [["Anna"], ["Sie"]]


def test_folders_are_paired_by_file_name(corefmap, tmp_path):
    formats.write([annotated(ENGLISH)], tmp_path / "en/mill.conllu")
    formats.write([annotated("[The cat]a washed [itself]a .")], tmp_path / "en/cat.conllu")
    (tmp_path / "de").mkdir()
    (tmp_path / "de/mill.txt").write_text(GERMAN)
    assert corefmap("project", "en", "de", "out", "--to", "conllu").status == 0
    assert wordings(formats.read(tmp_path / "out/mill.conllu")[0]) == CHAINS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Die Regierung senkt die Steuern. Viele Firmen melden Gewinne.", "not look like a transl"),
        (" \n", "there is no text"),
    ],
)
def test_what_is_no_translation_is_refused(corefmap, tmp_path, text, message):
    (tmp_path / "de.txt").write_text(text)
    result = corefmap("project", "en.conllu", "de.txt", "out.conllu")
    assert (result.status, message in result.err) == (2, True)
    assert not (tmp_path / "out.conllu").exists()


def test_no_input_is_overwritten_even_with_force(corefmap):
    result = corefmap("project", "en.conllu", "de.txt", "en.conllu", "--force")
    assert (result.status, "never changed" in result.err) == (2, True)


def test_projection_from_gold_english_is_well_above_the_paper_s(corefmap, data):
    english, german = data / "parallel/EN", data / "parallel/DE"
    corefmap("project", english, german, "out.conllu")
    scores = json.loads(corefmap("score", german, "out.conllu", "--json").out)
    assert min(scores["muc"]["f1"], scores["bcub"]["f1"]) > 0.5


def test_the_translation_can_be_written_with_its_anaphors_resolved(corefmap, tmp_path):
    corefmap("project", "en.conllu", "de.txt", "out.txt", "--to", "resolved")
    assert "Anna reparierte die Mühle mit Annas Bruder." in (tmp_path / "out.txt").read_text()


def test_any_bundled_language_can_be_the_source_or_the_target(corefmap, tmp_path):
    dutch = "Anna kocht de oude molen. Zij herstelde de molen met haar broer."
    (tmp_path / "nl.txt").write_text(dutch)
    corefmap("project", "en.conllu", "de.txt", "de.conllu")
    corefmap("project", "de.conllu", "nl.txt", "nl.conllu")
    assert wordings(formats.read(tmp_path / "nl.conllu")[0]) == [
        ["Anna", "Zij", "haar"],
        ["de oude molen", "de molen"],
        ["haar broer"],
    ]
