"""An export that is left in the folder of the work is not taken for another document."""

import shutil

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.project.folder.folder import Folder
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.team.workload import TeamWorkload
from corefmap.core.session import SessionOptions
from tests.formats.samples import Editor
from tests.project.folders import listed
from tests.project.teamwork import read, work, write_source


@pytest.fixture
def folder(tmp_path):
    write_source(tmp_path / "all.jsonlines", "mill", "barn")
    work(tmp_path, "mill", "ana", (0, 1))
    return tmp_path


def titles(folder):
    return list(listed(Folder(folder, SessionOptions())))


@pytest.mark.parametrize("name", ["out.jsonlines", "out.conllu.gz"])
@pytest.mark.parametrize("goes_on", [False, True])
def test_commands_and_the_list_pass_over_all_of_it(folder, corefmap, name, goes_on):
    assert corefmap("convert", folder, folder / name).status == 0
    if goes_on:
        work(folder / "all.jsonlines", "mill", "ana", (1, 2))
    assert read(folder) == [("mill", [(0, 1, 2) if goes_on else (0, 1)]), ("barn", [])]
    assert titles(folder) == ["all.jsonlines › 1-mill", "all.jsonlines › 2-barn"]
    assert "passed over 2 exports of work" in corefmap("stats", folder).err


def test_a_copy_of_the_source_and_another_persons_chains_stay(folder):
    shutil.copy(folder / "all.jsonlines", folder / "copy.jsonlines")
    editor = Editor(formats.read(folder / "all.jsonlines")[0])
    editor.do(linking.judge, 0, 2, True)
    formats.write([editor.snapshot], folder / "other.jsonlines")
    assert [name for name, _ in read(folder)].count("mill") == 3
    assert len(titles(folder)) == 5


def test_an_export_counts_in_no_workload_though_its_name_was_once_assigned(folder):
    (folder / "corefmap.toml").write_text('[team]\nannotators = ["ana"]\n')
    write_source(export := folder / "out.jsonlines", "mill")
    assert TeamWorkload(FolderIndex(folder)).by_person()["ana"].assigned == 3
    (journal,) = folder.rglob("*.coref.jsonl")
    formats.write(formats.read(journal), export, overwrite=True)
    assert TeamWorkload(FolderIndex(folder)).by_person()["ana"].assigned == 2
