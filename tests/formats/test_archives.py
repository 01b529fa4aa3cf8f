"""Any format may be gzipped, and no archive unpacks past the limit or onto the disk."""

import gzip
import os
import zipfile

import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import archives
from corefmap.core.project.files import documents
from tests.formats.samples import (
    CONLLU,
    OTHER_STORIES,
    STORIES,
    STORY_CHAINS,
    XMI_CHAINS,
    chains,
    load,
    zipped,
)

EVERY_STORY = {name: files for name, files in (STORIES | OTHER_STORIES).items() if name != "mmax"}


@pytest.mark.parametrize("story", EVERY_STORY)
def test_a_gzipped_file_reads_like_the_plain_one_also_in_a_folder(tmp_path, story):
    for name, content in EVERY_STORY[story].items():
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    ((_, snapshot),) = documents(tmp_path)
    assert chains(snapshot) == STORY_CHAINS and snapshot.document.name.endswith("mill")


@pytest.mark.parametrize("name", ["a.conllu.gz", "a.ann.gz", "a.xmi.gz", "a.json.gz"])
def test_a_name_that_ends_in_gz_is_written_gzipped(tmp_path, name):
    formats.write([load(tmp_path, STORIES["conll"])], tmp_path / name)
    assert "Zoë" in gzip.decompress((tmp_path / name).read_bytes()).decode()
    assert chains(formats.read(tmp_path / name)[0]) == STORY_CHAINS


def test_a_gzipped_journal_is_read_when_it_is_named(tmp_path, corefmap):
    formats.write([load(tmp_path, STORIES["conll"])], journal := tmp_path / "a.coref.jsonl")
    (packed := tmp_path / "b.coref.jsonl.gz").write_bytes(gzip.compress(journal.read_bytes()))
    assert corefmap("show", packed).out == corefmap("show", journal).out != ""
    assert "a gzipped journal; unpack it" in corefmap("stats", tmp_path).err


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    for name, data in (
        ("a.conllu.gz", gzip.compress(CONLLU.encode())),
        ("a.zip", zipped({"a": ""})),
    ):
        (tmp_path / name).write_bytes(data[:-12])
        with pytest.raises(CorefmapError, match="damaged or cut short"):
            formats.read(tmp_path / name)


@pytest.mark.parametrize(
    "packed",
    [
        gzip.compress,
        lambda data: zipped({"a.xmi": data}),
        lambda data: zipped({"a.xmi.gz": gzip.compress(data)}),
        lambda data: zipped({"annotation/a/b.zip": zipped({"b.xmi": data})}),
    ],
)
def test_what_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch, packed):
    monkeypatch.setattr(archives, "_ANY_RATIO_BYTES", 1 << 16)
    (tmp_path / "a").write_bytes(packed(b" " * (1 << 20)))
    with pytest.raises(CorefmapError, match="unpacks to more than 200 times its size"):
        formats.read(tmp_path / "a")


def test_a_method_that_unpacks_without_bound_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.xmi", XMI_CHAINS)
    with pytest.raises(CorefmapError, match="other than Deflate"):
        formats.read(tmp_path / "a.zip")


def test_the_name_of_a_member_leads_nowhere(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.zip").write_bytes(zipped({"../../x.xmi": XMI_CHAINS, "/y.xmi": XMI_CHAINS}))
    formats.write(formats.read(folder / "a.zip"), folder / "out", "xmi")
    assert os.listdir(tmp_path) == ["in"]
    assert sorted(os.listdir(folder / "out")) == ["x.xmi", "y.xmi"]
