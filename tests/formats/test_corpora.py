"""Public corpora, where the same annotation often comes in several formats."""

import re

import pytest

from corefmap.core import formats
from corefmap.core.formats.conllu import writer
from corefmap.core.project.files import documents
from tests.formats.samples import chains, udapi_document


def squeezed(snapshot):
    return sorted(["".join(words.split()) for words in chain] for chain in chains(snapshot))


@pytest.mark.parametrize("name", ["GUM_bio_byron", "GUM_news_iodine"])
def test_gum_is_the_same_in_three_formats(data, name):
    paths = (
        f"coref/en/gum/dev/{name}.conllu",
        f"formats/conll/{name}.conll",
        f"formats/webanno/{name}.tsv",
    )
    conllu, conll, webanno = (formats.read(data / path)[0] for path in paths)
    assert squeezed(conllu) == squeezed(conll) == squeezed(webanno)
    assert len(conllu.relations) == len(webanno.relations) > 0


@pytest.mark.parametrize("name", ["158_emma_brat", "208_daisy_miller_a_study_brat"])
def test_litbank_is_the_same_in_two_formats(data, name):
    (brat,) = formats.read(data / f"formats/brat/{name}.ann")
    assert squeezed(brat) == squeezed(*formats.read(data / f"coref/en/litbank/dev/{name}.conll"))


def test_gum_is_read_as_udapi_reads_it_and_spelled_as_it_was(data, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "unedited", lambda *_: False)
    for path, snapshot in documents(data / "coref/en/gum/dev"):
        entities = udapi_document(path).coref_entities
        theirs = [
            ["".join(w.form for w in m.words if not w.is_empty()) for m in e.mentions]
            for e in entities
        ]
        assert squeezed(snapshot) == sorted(theirs)
        formats.write([snapshot], tmp_path / path.name)
        assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("folder", ["coref", "agreement", "long"])
def test_each_opening_bracket_is_a_mention_or_is_reported(data, folder):
    for path in sorted((data / folder).rglob("*.conll")):
        snapshots = formats.read(path)
        cells = re.findall(r"(?m)\t([^\t\n]*\([^\t\n]*)$", path.read_text(encoding="utf-8"))
        unclosed = sum(
            "never closed" in problem.message for each in snapshots for problem in each.problems
        )
        assert sum(len(each.mentions) for each in snapshots) + unclosed == "".join(cells).count(
            "("
        ), path


def test_each_markable_is_a_mention_in_its_set(data):
    for path, snapshot in documents(data / "parallel"):
        level = (path.parent / f"Markables/{path.stem}_coref_level.xml").read_text(encoding="utf-8")
        sets = re.findall(r'coref_class="(set_\d+)"', level)
        assert len(snapshot.mentions) == level.count("<markable ")
        sizes = sorted(
            len(entity.mentions) for entity in snapshot.entities if len(entity.mentions) > 1
        )
        assert sizes == sorted(n for n in map(sets.count, set(sets)) if n > 1)
