import json
import shlex
import shutil

import pytest

from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.edits import Finish
from corefmap.core.document import Chunk
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.core.session.session import AnalysisResult
from tests.project.teamwork import read, record, work, write_source

TEXT = "Ada Lind bought the old mill in May. She mended teh wheel, and Bo helped her with it."
MARKED = ["Ada Lind", "the old mill", "May", "She", "teh wheel", "Bo", "her"]


def span(text, words):
    return text.index(words), text.index(words) + len(words)


@pytest.fixture
def source(tmp_path):
    """Ana has finished it, blind. She deleted the proposal "May"."""
    (path := tmp_path / "our texts/mill.txt").parent.mkdir()
    path.write_text(TEXT)
    session = open_session(path, SessionOptions("ana", blind=True))
    session.annotation.propose(span(TEXT, words) for words in MARKED)
    with session.act("annotate") as annotation:
        marking.delete(annotation, 2)
        linking.pick_all(annotation, [0, 3, 6])
        for id in (0, 1, 4, 5):
            linking.settle(annotation, id)
        linking.set_entity_note(annotation, 3, "name", "Ada")
        linking.judge(annotation, 5, 6, False)
        annotation.edit(Finish(True))
    session.close()
    return path


def test_the_command_that_the_error_names_carries_the_work_over(corefmap, source):
    journal = source.with_name("mill.ana.coref.jsonl")
    before = shutil.copy(journal, source.with_name("backup.coref.jsonl")).read_bytes()
    source.write_text("So " + TEXT.replace("teh", "the"))
    command = corefmap("show", source.parent).err.partition("with: corefmap ")[2].partition(" (")[0]
    carried = corefmap(*shlex.split(command))
    assert carried.status == 0 and 'changed: "teh wheel" is now "the wheel"' in carried.out
    assert corefmap("show", source.parent).out == (
        "So [Ada Lind]A bought [the old mill] in May. "
        "[She]A mended [the wheel], and [Bo] helped [her]A with it.\n"
    )
    assert source.with_name("mill.ana.coref.jsonl.old").read_bytes() == before
    session = open_session(source, SessionOptions("ana"))
    session.close()
    snapshot = session.snapshot()
    assert session.annotation.facts.finished and session.journal.path == journal
    assert (snapshot.entities[0].name, len(snapshot.different)) == ("Ada", 1)


def test_new_text_gets_proposals_and_a_chain_survives_a_lost_mention(corefmap, source):
    text = TEXT.replace("She mended", "Mended") + " Then Cy came by with a cart."
    source.write_text(text.replace("Mended", "mended"))
    printed = corefmap("carry", source).out
    assert 'words are gone: "She"' in printed and "no longer marked finished" in printed
    session = open_session(source, SessionOptions("ana"))
    chunk = Chunk(len(text), proposals=[span(text, "May"), span(text, "Cy")])
    session.extend(AnalysisResult("en", chunks=[chunk]))
    session.close()
    shown = corefmap("show", source.parent).out
    assert "in May." in shown and "[her]A" in shown and "[Cy]?" in shown


def test_a_corrected_corpus_keeps_its_corrections_and_the_persons_changes(corefmap, tmp_path):
    source = write_source(tmp_path / "all.jsonlines", "mill", "boat")
    work(source, "boat", "ana", (0, 1))
    corrected = json.loads(record("boat", 1))
    corrected["clusters"] = [[[0, 0], [9, 9]], [[1, 1]], [[2, 2], [3, 3]]]
    source.write_text(record("mill") + json.dumps(corrected))
    assert corefmap("carry", tmp_path).status == 0
    assert read(tmp_path) == [("mill", []), ("boat", [(0, 1), (2, 3)])]
    shown = corefmap("show", tmp_path).out
    assert "[boatj]?" in shown and "[boate]" not in shown and "boath1" in shown


def test_another_text_altogether_is_refused_and_nothing_is_moved(corefmap, source):
    source.write_text("A ship left port at dawn, carrying grain for the islands far away.")
    result = corefmap("carry", source)
    assert result.status == 2 and "different texts" in result.err
    assert sorted(path.name for path in source.parent.iterdir()) == [
        "mill.ana.coref.jsonl",
        "mill.txt",
    ]
