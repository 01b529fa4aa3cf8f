import json
import re
import shlex
import shutil
from dataclasses import replace

import pytest
from msgspec import structs

from corefmap.core import formats
from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.edits import Dismiss, Finish, Voice
from corefmap.core.document import Chunk, Trees
from corefmap.core.formats import journal
from corefmap.core.project.opening import open_session
from corefmap.core.project.team.team import AnnotatorWork
from corefmap.core.session import SessionOptions
from corefmap.core.session.session import AnalysisResult
from tests.evaluation.bracketed import annotated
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


def test_values_speakers_letters_and_how_it_was_done_come_along(corefmap, source):
    session = open_session(source, SessionOptions("ana"))
    with session.act("describe", how="suggestion") as annotation:
        linking.set_note(annotation, 4, "mention.role", "object")
        linking.set_entity_note(annotation, 0, "entity.sex", "f")
        linking.set_entity_note(annotation, 0, "cast", "c1")
        linking.pick(annotation, 4, 1)
        annotation.edit(Voice(TEXT.index("Bo"), "speaker", 3))
        annotation.edit(Dismiss("missing", span(TEXT, "it"), True))
    session.annotation.give_letters([("A", 3, 2)])
    session.close()
    text = "So " + TEXT.replace("She mended teh wheel", "mended the big waterwheel")
    source.write_text(text)
    assert corefmap("carry", source).status == 0
    loaded = journal.load(session.journal.path)
    snapshot, work = loaded.snapshot(), AnnotatorWork.of_journal(loaded)
    assert snapshot.entities[0].notes() == {"name": "Ada", "cast": "c1", "entity.sex": "f"}
    assert snapshot.attributes == {4: {"role": "object"}}
    assert (snapshot.voices, snapshot.letters) == (
        {(text.index("Bo"), "speaker"): 0},
        {"A": (0, 2)},
    )
    assert snapshot.dismissed == {("missing", span(text, "it"))}
    assert work.decided["suggestion"] == 1 and len(work.proposed) == 5


def test_only_the_changed_sentence_is_analysed_and_only_its_new_word_proposed(corefmap, tmp_path):
    text = "Ada Lind bought a mill. Then shee sold it to Bo. He was glad."
    (source := tmp_path / "mill.txt").write_text(text)
    session = open_session(source, SessionOptions("ana"))
    words = list(re.finditer(r"\w+|\.", text))
    tags = Trees(*[["X"] * len(words)] * 4, [0] * len(words), ["root"] * len(words))
    marked = [span(text, each) for each in ("Ada Lind", "He")]
    columns = [w.start() for w in words], [w.end() for w in words], [0, 6, 13], tags, marked
    session.extend(AnalysisResult("en", chunks=[Chunk(len(text), *columns)]))
    with session.act("annotate") as annotation:
        linking.settle(annotation, 0)
        linking.settle(annotation, 1)
        annotation.edit(Finish(True))
    session.close()
    source.write_text(text.replace("shee", "she"))
    assert corefmap("carry", source).out.splitlines()[1:] == [
        '  proposed in the new words: "she"',
        "  no longer marked finished, since there is new text",
    ]
    document = journal.load(session.journal.path).document
    assert document.fully_analysed and document.tokens.sentences.tolist() == [0, 6, 13]
    assert document.words == re.findall(r"\w+|\.", source.read_text())
    assert [n for n, tag in enumerate(document.trees.pos) if tag != "X"] == [*range(6, 13)]


def test_a_review_of_a_machines_chain_goes_on_where_it_was(corefmap, tmp_path):
    machine = annotated("[Ada]a came , and [she]a sat down . Then [she]a rose and went home .")
    entities = [structs.replace(each, settled=False) for each in machine.entities]
    (source := tmp_path / "story.txt").write_text(machine.document.text)
    path = tmp_path / "story.coref.jsonl"
    formats.write([replace(machine, entities=entities, machine_made=True)], path)
    session = open_session(path, SessionOptions())
    with session.act("review") as annotation:
        linking.new_entity(annotation, 0)
        linking.pick(annotation, 1, 0)
    session.close()
    settled = session.annotation.rows.settled.tolist()
    source.write_text(machine.document.text.replace("home", "away"))
    assert corefmap("carry", tmp_path).status == 0
    assert journal.load(path).annotation.rows.settled.tolist() == settled == [True, True, False]
