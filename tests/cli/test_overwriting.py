"""What --force does not destroy."""

import pytest

from corefmap.core import formats
from tests.formats.samples import CONLL, STORIES, save
from tests.project.teamwork import work, write_source


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, STORIES["brat"] | {"other.conll": CONLL, "diary.txt": "Dear diary."})
    write_source(tmp_path / "a.jsonlines", "boat")
    journal = work(tmp_path / "a.jsonlines", "boat", None, (0, 1))
    (tmp_path / "renamed.conll").write_bytes(journal.read_bytes())
    (tmp_path / "link.conll").symlink_to("a.jsonlines")
    (tmp_path / "broken.coref.jsonl").write_text("\0\0\0")
    write_source(tmp_path / "in/a.jsonlines", "cart")
    work(write_source(tmp_path / "many.jsonlines", "x", "y"), "y", "ana", (0, 1))
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "convert a.jsonlines a.coref.jsonl",
        "resolve diary.txt a.coref.jsonl",
        "convert other.conll renamed.conll",
        "convert other.conll broken.coref.jsonl",
        "convert other.conll a.coref.jsonl --to csv",
        "convert in . --to journal",
        "convert other.conll a.jsonlines",
        "convert other.conll many.jsonlines",
        "convert other.conll link.conll",
        "convert a.coref.jsonl a.jsonlines",
        "convert in . --to jsonlines",
        "convert mill.ann mill.txt --to resolved",
        "convert other.conll diary.ann",
        "convert other.conll mill.txt",
    ],
)
def test_hand_work_sources_and_unnamed_files_stay(corefmap, folder, command):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before, result = contents(), corefmap(*command.split(), "--force")
    assert result.status == 2 and "--force" not in result.err and contents() == before


@pytest.mark.parametrize("out", ["out.coref.jsonl", "out.ann"])
def test_an_earlier_output_is_replaced(corefmap, folder, out):
    assert corefmap("convert", "other.conll", out).status == 0
    assert corefmap("convert", "in/a.jsonlines", out, "--force").status == 0
    assert formats.read(folder / out)[0].document.text.startswith("carta")
