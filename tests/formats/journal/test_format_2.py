"""What format 2 adds, and how a journal of format 1 becomes one of format 2."""

import shutil
from pathlib import Path

import pytest

from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.attributes import Attribute, set_value, value_of
from corefmap.core.formats import journal
from corefmap.core.formats.journal import writer
from corefmap.core.formats.journal.lines import upgraded
from corefmap.core.project.opening import open_journal
from corefmap.core.session import SessionOptions
from tests.formats.journal.test_released_journals import FORMAT_1, VERSION_1
from tests.tui.texts import FOUR, write

ROLE, GENDER = Attribute("role"), Attribute("gender", "entity")

# Never regenerate this: it stands for the journals that people keep.
VERSION_2 = """\
{"is":"corefmap journal","version":2,"name":"mill","format":"text"}
{"is":"text","text":"Ada met Bo. “I sing,” she said."}
{"is":"import","stamp":STAMP,"mentions":[{"id":0,"spans":[[0,3]]},{"id":1,"spans":[[8,10]]}],"entities":[{"mentions":[0],"cast":"c1","attributes":[["gender","f"]]},{"mentions":[1]}],"attributes":{"1":{"role":"object"}},"voices":[[12,"addressee",1]]}
{"is":"proposals","first_id":2,"spans":[[13,14],[15,19],[22,25]]}
{"is":"withdrawal","ids":[3]}
{"is":"letters","given":[["A",0,0],["B",1,1]]}
{"is":"carried","seconds":90,"reworded":{"1":"Bob"}}
{"is":"sitting","stamp":STAMP,"after":0,"guidelines":"0a1b","version":2}
{"is":"action","number":1,"what":"a","stamp":STAMP,"edits":[["judge",0,4,true],["flag",4,"seen",true],["note",4,"mention.role","subject"],["voice",12,"speaker",4]],"mention":4}
{"is":"action","number":2,"what":"b","stamp":STAMP,"edits":[["note",1,"cast","c2"],["note",1,"entity.gender","m"]],"batch":"b7"}
{"is":"action","number":3,"what":"c","stamp":STAMP,"edits":[["dismiss","link",[22,25],true],["finish",true,"0a1b"]]}
""".replace("STAMP", '{"by":"ana","at":"2027-01-02T10:00:00Z","how":"typed"}')


def described(snapshot):
    entities = [(each.mentions, each.cast, each.attributes) for each in snapshot.entities]
    return entities, snapshot.attributes, snapshot.voices, snapshot.letters


def test_all_that_format_2_adds_is_read_and_survives_a_copy():
    loaded = journal.load(Path("mill.coref.jsonl"), VERSION_2.encode())
    snapshot = loaded.snapshot()
    assert described(snapshot) == (
        [((0, 4), "c1", (("gender", "f"),)), ((1,), "c2", (("gender", "m"),)), ((2,), "", ())],
        {1: {"role": "object"}, 4: {"role": "subject"}},
        {(12, "addressee"): 1, (12, "speaker"): 4},
        {"A": (0, 0), "B": (1, 1)},
    )
    assert not snapshot.problems and snapshot.guidelines == "0a1b" and loaded.carried.seconds == 90
    assert [step.action.batch for step in loaded.annotation.history.done] == ["", "b7", ""]
    copy = journal.load(Path("copy.coref.jsonl"), journal.dumps(snapshot)).snapshot()
    assert described(copy) == described(snapshot)

    while loaded.annotation.undo():
        pass
    entities, attributes, voices, _ = described(loaded.snapshot())
    assert entities[1] == ((1,), "", ()) and not loaded.snapshot().guidelines
    assert (attributes, voices) == ({1: {"role": "object"}}, {(12, "addressee"): 1})


def test_an_entity_keeps_its_attribute_when_the_mention_that_carried_it_goes(tmp_path):
    annotation = open_journal(write(tmp_path, FOUR), SessionOptions()).annotation
    with annotation.action("describe"):
        linking.pick_all(annotation, [0, 1, 2])
        set_value(annotation, 2, GENDER, "f")
        set_value(annotation, 0, ROLE, "subject")
    with annotation.action("delete"):
        marking.delete(annotation, 0)
    assert (value_of(annotation, 1, GENDER), value_of(annotation, 1, ROLE)) == ("f", "")
    annotation.undo()
    assert value_of(annotation, 0, ROLE) == "subject"


def test_a_value_counts_on_a_mention_or_on_its_entity_as_the_project_has_it(tmp_path):
    annotation = open_journal(write(tmp_path, FOUR), SessionOptions()).annotation
    of_mention = Attribute("gender")
    with annotation.action("describe"):
        linking.pick_all(annotation, [0, 1, 2])
        set_value(annotation, 0, GENDER, "f")
        set_value(annotation, 1, of_mention, "m")
    assert [value_of(annotation, id, of_mention) for id in range(3)] == ["f", "m", "f"]
    with annotation.action("describe"):
        set_value(annotation, 1, GENDER, "n")
    assert [value_of(annotation, id, of_mention) for id in range(3)] == ["n"] * 3


def test_only_a_proposal_that_no_undo_or_redo_needs_is_withdrawn(tmp_path):
    session = open_journal(path := write(tmp_path, FOUR), SessionOptions())
    annotation = session.annotation
    with session.act("link"):
        linking.judge(annotation, 0, 1, True)
    session.undo()
    last = annotation.facts.mentions[3].spans[0]
    assert annotation.withdraw([0, 1, 3]) == [3]
    annotation.propose([last])
    session.close()
    loaded = journal.load(path)
    assert not loaded.damage and loaded.annotation.redo().what == "link"
    assert list(loaded.annotation.facts.mentions) == [0, 1, 2, 4]


@pytest.mark.parametrize(
    "resaved",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b'"version":1', b'"version": 1'),
    ],
)
def test_format_1_is_upgraded_by_one_digit_at_the_first_edit(tmp_path, resaved):
    (path := tmp_path / "mill.ana.coref.jsonl").write_bytes(before := resaved(VERSION_1.encode()))
    open_journal(path, SessionOptions("ana")).close()
    assert path.read_bytes() == before
    session = open_journal(path, SessionOptions("ana"))
    with session.act("describe") as annotation:
        set_value(annotation, 0, ROLE, "subject")
    session.close()
    assert sum(a != b for a, b in zip(before, path.read_bytes(), strict=False)) == 1
    loaded = journal.load(path)
    assert loaded.header.version == 2 and not loaded.damage
    assert loaded.snapshot().attributes == {0: {"role": "subject"}}
    assert len(loaded.annotation.history.done) == 5


def test_a_rescue_copy_goes_back_into_its_journal_of_format_1(tmp_path):
    home = Path(shutil.copy(FORMAT_1 / "mill.ana.coref.jsonl", tmp_path))
    content = upgraded(home.read_bytes()) + b'{"is":"letters","given":[["A",0,0]]}\n'
    (rescued := tmp_path / "rescued").write_bytes(content)
    writer.restore_rescued(rescued, home)
    assert home.read_bytes() == content and not rescued.exists()
