"""What holds for every container of raw text."""

import gzip

import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import archives, draft
from tests.formats.raw.containers import CONTAINED, EPUB, STORY, WORD, put, text_of, zipped

WRITTEN = [name for name, content in CONTAINED.items() if isinstance(content, str)]
BINARY = [name for name in CONTAINED if name not in WRITTEN]


@pytest.mark.parametrize("name", CONTAINED)
def test_the_text_alone_is_read_also_when_gzipped(tmp_path, name):
    packed = gzip.compress((path := put(tmp_path, name, CONTAINED[name])).read_bytes())
    for file in (path, put(tmp_path, f"{name}.gz", packed)):
        (snapshot,) = formats.read(file)
        document = snapshot.document
        assert (document.name, document.text, document.format) == ("mill", STORY, "text")
        assert not snapshot.problems


@pytest.mark.parametrize("name", WRITTEN)
def test_encodings_and_line_ends_change_no_word(tmp_path, name):
    for encoding, end in (("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")):
        data = CONTAINED[name].replace("\n", end).encode(encoding)
        assert text_of(tmp_path, name, data).splitlines() == STORY.splitlines()


@pytest.mark.parametrize("name", [name for name in CONTAINED if name != "mill.md"])
def test_the_content_shows_the_container_under_any_name(tmp_path, name):
    assert text_of(tmp_path, "saved.txt", CONTAINED[name]) == STORY


@pytest.mark.parametrize("name", WRITTEN)
def test_the_markup_is_read_on_request(tmp_path, name):
    (snapshot,) = formats.read(put(tmp_path, name, CONTAINED[name]), "text")
    assert snapshot.document.text == CONTAINED[name]


@pytest.mark.parametrize("name", CONTAINED)
def test_a_text_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(draft, "MAX_TOKENS", 5)
    with pytest.raises(CorefmapError, match="past the limit of 5 tokens"):
        text_of(tmp_path, name, CONTAINED[name])


@pytest.mark.parametrize("name", BINARY)
def test_a_download_that_was_cut_short_is_refused(tmp_path, name):
    with pytest.raises(CorefmapError, match="again"):
        text_of(tmp_path, name, CONTAINED[name][:200])


@pytest.mark.parametrize(("name", "members"), [("a.docx", WORD), ("a.epub", EPUB)])
def test_an_archive_is_limited_and_never_unpacked_to_disk(tmp_path, monkeypatch, name, members):
    (inner := tmp_path / "inner").mkdir()
    assert text_of(inner, name, zipped(members | {"../outside.txt": "x"})) == STORY
    assert sorted(path.name for path in tmp_path.rglob("*")) == [name, "inner"]
    monkeypatch.setattr(archives, "MAX_BYTES", 10_000)
    with pytest.raises(CorefmapError, match="unpacks to more than"):
        text_of(inner, name, zipped(members | {"padding": " " * 20_000}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"xl/workbook.xml": ""}), "an Excel workbook.*save it as CSV"),
        (zipped({"content.xml": ""}), "an OpenDocument file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "before 2007.*save it as .docx"),
        ('<!doctype html><meta name="generator" content="corefmap">', "to show an annotation"),
        ('```json\n{"text": "Bo rowed."}\n```\n', "code fence"),
    ],
    ids=["xlsx", "odt", "doc", "our page", "fence"],
)
def test_a_container_with_no_reader_is_refused_by_name(tmp_path, content, cause):
    with pytest.raises(CorefmapError, match=cause):
        text_of(tmp_path, "a.dat", content)
