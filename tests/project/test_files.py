import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.project.files import documents, sources_in
from tests.formats.samples import CONLL, CONLLU, MMAX, STORIES, Editor, load, save


def names(folder):
    return [str(path.relative_to(folder)) for path in sources_in(folder)]


def test_a_folder_lists_its_documents_and_nothing_else(tmp_path):
    others = {"README.txt": "x", "table.tsv": "a\tb", ".hidden/a.txt": "x", "notes.odt": "x"}
    files = {"b/z.conll": CONLL, "a.txt": "Ada"} | STORIES["brat"] | STORIES["webanno"] | MMAX
    save(tmp_path, files | others)
    assert names(tmp_path) == ["a.txt", "b/z.conll", "mill.ann", "mill.mmax", "mill.tsv"]


def test_a_journal_stands_for_its_source_in_a_folder_only(tmp_path):
    edited = Editor(load(tmp_path, {"a.conllu": CONLLU})).delete("She").snapshot
    formats.write([edited], tmp_path / "a.coref.jsonl")
    assert [(path.name, len(s.mentions)) for path, s in documents(tmp_path)] == [("a.conllu", 4)]
    assert [len(s.mentions) for _, s in documents(tmp_path / "a.conllu")] == [5]
    (tmp_path / "a.conllu").unlink()
    assert names(tmp_path) == ["a.coref.jsonl"]


def test_each_document_of_a_file_has_its_own_journal(tmp_path):
    source = save(tmp_path, {"two.conll": CONLL * 2})
    snapshots = formats.read(source)
    journal = tmp_path / "two.conll.coref" / "2-mill.coref.jsonl"
    formats.write([Editor(snapshots[1]).delete("She").snapshot], journal)
    for path in (tmp_path, journal.parent):
        assert [len(snapshot.mentions) for _, snapshot in documents(path)] == [5, 4]


def test_a_folder_without_documents_says_what_it_looks_for(tmp_path):
    with pytest.raises(CorefmapError, match=r"no documents.*\.conllu"):
        list(documents(tmp_path))
