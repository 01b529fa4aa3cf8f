"""`corefmap models`, with no network: a copy of the small model stands in for a merged one."""

import errno
import json
import shutil

import pytest

from corefmap.core.model import catalogue, installation
from corefmap.core.model.catalogue import ENGLISH, MULTILINGUAL, SMALL_FOLDER, model_folder
from corefmap.core.model.folder import INFO_FILE

FRENCH = "Marie a vendu sa maison. Elle habite maintenant chez son frère, qui est boulanger.\n"


def merge_stand_in(folder, adapters, pretrained):
    for file in SMALL_FOLDER.iterdir():
        if file.name != INFO_FILE:
            (folder / file.name).symlink_to(file)
    shutil.copy(adapters / INFO_FILE, folder)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "downloaded", lambda encoder, force=False: tmp_path)
    monkeypatch.setattr(installation, "merge_into", merge_stand_in)


def in_use(corefmap):
    return json.loads(corefmap("models", "--json").out)["default"]


def test_small_is_the_default_until_large_is_installed(corefmap, hub):
    assert in_use(corefmap) == "small"
    assert catalogue.GET_LARGE in corefmap("models").out
    assert (model_folder(None, "de"), model_folder(None, "fr")) == (SMALL_FOLDER, None)
    assert corefmap("models", "get", "large").status == 0
    assert in_use(corefmap) == "large"
    folders = [model_folder(None, lang) for lang in ("en", "de", "fr")]
    assert folders == [ENGLISH.folder, MULTILINGUAL.folder, MULTILINGUAL.folder]
    assert model_folder("small", "en") == SMALL_FOLDER


def test_the_multilingual_part_alone_reads_english_too(corefmap, hub):
    corefmap("models", "get", "large", "--lang", "fr")
    assert not ENGLISH.installed
    assert model_folder(None, "en") == MULTILINGUAL.folder


def test_commands_name_the_download_for_an_unknown_language(corefmap, tmp_path):
    (source := tmp_path / "conte.txt").write_text(FRENCH, encoding="utf-8")
    assert catalogue.GET_LARGE in corefmap("resolve", source, tmp_path / "out.conllu").err
    asked = corefmap("resolve", source, tmp_path / "other.conllu", "--model", "large")
    assert (asked.status, catalogue.GET_LARGE in asked.err) == (2, True)


def test_a_full_disk_leaves_the_old_model_and_nothing_else(corefmap, hub, monkeypatch):
    corefmap("models", "get", "large")
    before = sorted(ENGLISH.folder.parent.rglob("*"))

    def fill(folder, adapters, pretrained):
        (folder / "half").write_text("written")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(installation, "merge_into", fill)
    result = corefmap("models", "get", "large", "--force")
    assert (result.status, "No space left" in result.err) == (2, True)
    assert sorted(ENGLISH.folder.parent.rglob("*")) == before
    assert in_use(corefmap) == "large"


def test_a_cut_download_says_what_to_do(corefmap, monkeypatch):
    def cut(*arguments, **options):
        raise ConnectionError("Connection reset by peer")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", cut)
    result = corefmap("models", "get", "large")
    assert result.status == 2
    assert "could not be downloaded: Connection reset by peer" in result.err
    assert "--from DIR" in result.err
    assert in_use(corefmap) == "small"


@pytest.mark.parametrize(
    ("size", "cause"),
    [(None, "there is no model.safetensors"), (1000, "cut short"), (ENGLISH.size, "damaged")],
)
def test_a_wrong_file_is_refused(corefmap, tmp_path, size, cause):
    if size:
        with (tmp_path / "model.safetensors").open("wb") as file:
            file.truncate(size)
    result = corefmap("models", "get", "large", "--from", tmp_path)
    assert (result.status, cause in result.err) == (2, True)
    assert in_use(corefmap) == "small"
