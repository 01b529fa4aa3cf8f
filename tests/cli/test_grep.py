"""`corefmap grep`."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.project.search import search_index
from tests.cast.projects import annotate, annotating, project
from tests.tui import texts

ONE = "[Ada Lind] sold [[her] old mill].\nThere [she] rested."
TWO = "[Ada Lind] wrote to [Bo Berg].\n\n[He] answered [her]."


@pytest.fixture
def folder(tmp_path):
    one, two = project(tmp_path, one=ONE, two=TWO)
    with annotating(one, "ana") as person:
        person.picks("new", "new", 0, 0)
        with person.session.act("describe") as annotation:
            linking.set_entity_note(annotation, 1, "type", "place")
            linking.set_note(annotation, 3, "mention.role", "subject")
    annotate(two, "Ada", "new", 1, 0, annotator="ana")
    return tmp_path


@pytest.fixture
def hits(corefmap):
    def run(*arguments, field="text"):
        result = corefmap("grep", *arguments, "--json")
        assert result.status == 0, result.err
        return [hit[field] for hit in json.loads(result.out)["hits"]]

    return run


def test_words_come_with_file_line_and_context_and_may_span_lines(corefmap, tmp_path):
    (tmp_path / "c10.txt").write_bytes(b"\xef\xbb\xbfRain.\r\n\r\nThe old\r\nmill \x1b[2Jstood.")
    (tmp_path / "c9.txt").write_text("An old mill.")
    result = corefmap("grep", "old mill", tmp_path, "--width", "6")
    assert result.out.splitlines() == [
        f"{tmp_path}/c9.txt:1: An [old mill].",
        f"{tmp_path}/c10.txt:3: The [old mill] \ufffd[2Js",
    ]
    assert (result.status, result.err) == (0, "2 hits in 2 documents\n")


@pytest.mark.parametrize("format", ["conllu", "conll", "webanno"])
def test_in_a_corpus_file_the_line_is_that_of_the_token(hits, tmp_path, format):
    path = tmp_path / f"corpus{formats.registry.format_named(format).extensions[0]}"
    marked = ["[Ada]1 left. [Bo]2 wept.", "Rain fell. [Cy]1 wept."][: 1 + (format != "webanno")]
    formats.write([texts.snapshot(text, f"d{n}") for n, text in enumerate(marked)], path)
    lines = path.read_text().splitlines()
    found = hits("wept", path, field="line")
    assert found == [n for n, line in enumerate(lines, 1) if "wept" in line and line[0] != "#"]
    assert len(found) == len(marked)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["he"], ["He"]),
        (["he|her"], ["her", "He", "her"]),
        (["HE"], []),
        (["HE", "-i"], ["He"]),
        (["est"], ["est"]),
        (["her", "--partial"], ["her", "her", "her"]),
        (["mill.", "-F"], ["mill."]),
        (["old", "--mentions"], ["her old mill"]),
        (["^her$"], ["her", "her"]),
        (["", "--type", "place"], ["her old mill"]),
        (["her", "--type", "place"], []),
        (["", "--attribute", "role=subject"], ["she"]),
        (["s?he", "--attribute", "role="], ["He"]),
        (["", "--entity", "B"], ["Bo Berg", "He"]),
        (["her", "--entity", "ada"], ["her", "her"]),
    ],
)
def test_patterns_and_filters(hits, folder, arguments, expected):
    assert hits(arguments[0], folder, *arguments[1:]) == expected


def test_a_word_is_found_in_a_script_with_no_spaces(hits, tmp_path):
    (tmp_path / "a.txt").write_text("王芳 说。我看见王芳了。", "utf-8")
    assert hits("王芳", tmp_path) == ["王芳"] * 2


def test_several_versions_are_an_error_unless_one_or_all_are_asked_for(corefmap, hits, folder):
    annotate(folder / "two.coref.jsonl", "Ada", "Bo", 1, 1, annotator="bo")
    result = corefmap("grep", "her", folder)
    assert (
        result.status == 2 and "has 2 versions" in result.err and len(result.out.splitlines()) == 1
    )
    assert hits("her", folder, "--as", "bo", field="entity") == ["her", "Bo Berg"]
    assert hits("her", folder, "--everybody", field="annotator") == ["ana", "ana", "bo"]
    assert hits("her", folder / "two.bo.coref.jsonl", field="entity") == ["Bo Berg"]
    assert "cy has no work here" in corefmap("grep", "her", folder, "--as", "cy").err


def test_only_what_has_changed_is_read_again(hits, folder, monkeypatch):
    read, reading = [], search_index._read_file

    def noted(index, finder, root, due):
        read.append(next(iter(due[0])))
        return reading(index, finder, root, due)

    hits("Ada", folder)
    monkeypatch.setattr(search_index, "_read_file", noted)
    assert hits("her", folder, "--entity", "A") == ["her"] * 2 and read == []
    with annotating(folder / "two.coref.jsonl", "ana") as person:
        person.session.undo()
    assert hits("her", folder, "--entity", "A") == ["her"] and read == [b"two.coref.jsonl"]
    for path in folder.glob("one.*"):
        path.unlink()
    assert hits("Ada", folder, field="document") == ["two"]


def test_the_index_is_private_mends_itself_and_goes_when_its_folder_has(hits, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "story.txt").write_text("Ada left.")
    hits("Ada", tmp_path / "a")
    store = Path(os.environ["XDG_CACHE_HOME"], "corefmap", "search")
    (index,) = (each for each in store.iterdir() if not each.suffix)
    assert stat.S_IMODE(index.stat().st_mode) == 0o600
    index.write_bytes(b"damaged" * 100)
    assert hits("Ada", tmp_path / "a") == ["Ada"] and index.read_bytes().startswith(b"SQLite")
    shutil.rmtree(tmp_path / "a")
    hits("Ada", tmp_path / "b")
    assert not index.exists()


def test_bad_input_is_named(corefmap, folder):
    assert "no regular expression" in corefmap("grep", "(", folder).err
    assert "pattern first" in corefmap("grep", folder, "Ada").err
    (folder / "bad.conllu").write_text("1\tno\n")
    result = corefmap("grep", "Ada", folder)
    assert result.status == 2 and "left out" in result.err and len(result.out.splitlines()) == 2
