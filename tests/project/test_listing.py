"""Which files of a folder are read, and what is said of the others."""

import pytest

from corefmap.core.errors import CorefmapError
from corefmap.core.project.files import documents, sources_in
from tests.formats.samples import CONLL, MMAX, STORIES, save
from tests.project.teamwork import work, write_source


def names(folder, format=None):
    return [str(path.relative_to(folder)) for path in sources_in(folder, format)]


def test_a_folder_lists_its_documents_and_nothing_else(tmp_path):
    others = {"README.txt": "x", "table.tsv": "a\tb", ".hidden/a.txt": "x", "notes.odt": "x"}
    files = {"b/z.conll": CONLL, "a.txt": "Ada"} | STORIES["brat"] | STORIES["webanno"] | MMAX
    save(tmp_path, files | others)
    assert names(tmp_path) == ["a.txt", "b/z.conll", "mill.ann", "mill.mmax", "mill.tsv"]
    assert names(tmp_path, "conll") == ["b/z.conll"]


def test_a_text_is_read_whatever_its_name_begins_with(tmp_path):
    texts = ["changelog of a life.txt", "license plate.txt", "notice-001.txt", "prose.md"]
    save(tmp_path, dict.fromkeys([*texts, "LICENSE-MIT.txt", "Readme.md"], "Ada sang."))
    assert names(tmp_path) == texts


def test_what_is_passed_over_is_counted_with_its_reason(tmp_path, corefmap):
    others = {"README.md": "x", "LICENSE": "x", "a.odt": "x", ".b.txt": "x", "a.md": "# Title"}
    save(tmp_path, {"a.txt": "Ada sang."} | others)
    (tmp_path / "gone.txt").symlink_to("nowhere")
    printed = corefmap("stats", tmp_path).err
    assert "2 files (about the folder, by the name): LICENSE, README.md" in printed
    for said in ("--from): a.odt", "(hidden): .b.txt", "name): a.md", "regular file): gone.txt"):
        assert said in printed


def test_a_linked_folder_is_read_once_and_a_circle_ends(tmp_path):
    save(tmp_path, {"texts/own/a.txt": "Ada", "shared/b.txt": "Bo", "private.txt": "Cy"})
    links = {"linked": "../shared", "again": "own", "own/up": "../..", "self": "self"}
    for name, target in links.items():
        (tmp_path / "texts" / name).symlink_to(target)
    assert names(tmp_path / "texts") == ["linked/b.txt", "own/a.txt"]


def test_a_file_that_somebody_works_on_is_read_whatever_its_name(tmp_path):
    work(write_source(tmp_path / "notice.json", "mill"), "mill", None, (0, 1))
    assert names(tmp_path) == ["notice.json"]


def test_a_folder_without_documents_says_what_it_looks_for(tmp_path):
    with pytest.raises(CorefmapError, match=r"no documents.*\.conllu"):
        list(documents(tmp_path))
