"""A journal that a release wrote opens, whole, in every later one. Never regenerate these."""

import json
import shutil
from pathlib import Path

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.annotation.attributes import Attribute, set_value
from corefmap.core.formats import journal
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions

FORMAT_1 = Path(__file__).with_name("format_1")  # written by the code of commit 492359c
MILL = [
    (["Zoë", "her"], True, "Zoë Lind", "person"),
    (["Bo"], False, "", "person"),
    (["the mill", "its"], True, "", "building"),
    (["They", "∅"], True, "", "person"),
    (["its wheel"], True, "", "object"),
    (["her … him"], True, "", ""),
    (["and"], False, "", ""),
    (["him"], False, "", ""),
]

VERSION_1 = """\
{"is":"corefmap journal","version":1,"name":"mill","format":"text","source":"mill.txt","annotator":"ana"}
{"is":"text","text":"Ada met Bo. They sang. It rained."}
{"is":"proposals","first_id":0,"spans":[[0,3],[8,10],[12,16],[17,21],[23,25]]}
{"is":"analysis","start":0,"chunk":{"end":33,"starts":[0,4,8,10,12,17,21,23,26,32],"ends":[3,7,10,11,16,21,22,25,32,33],"sentences":[0,4,7]},"lang":"en"}
{"is":"sitting","stamp":STAMP,"blind":true}
{"is":"action","number":1,"what":"a","stamp":STAMP,"edits":[["flag",0,"mark",true],["note",0,"name","Ada Lind"],["judge",0,1,false]],"mention":0}
{"is":"action","number":2,"what":"b","stamp":STAMP,"edits":[["remove",3],["flag",4,"non_referring",true],["note",1,"unsure","who?"]]}
{"is":"action","number":3,"what":"c","stamp":STAMP,"edits":[["place",{"id":5,"spans":[[0,3],[8,10]],"head":0}],["judge",5,2,true],["relate",{"kind":"split","anaphor":2,"antecedent":0},true]]}
{"is":"undo","number":3,"stamp":STAMP}
{"is":"redo","number":3,"stamp":STAMP}
{"is":"action","number":4,"what":"d","stamp":STAMP,"edits":[["finish",true]]}
""".replace("STAMP", '{"by":"ana","at":"2027-01-02T10:00:00Z","how":"typed"}')  # noqa: E501


def test_every_kind_of_edit_in_version_1():
    loaded = journal.load(Path("mill.ana.coref.jsonl"), VERSION_1.encode())
    snapshot = loaded.snapshot()
    assert not snapshot.problems and snapshot.document.words[4:7] == ["They", "sang", "."]
    entities = [(each.mentions, each.settled, each.name) for each in snapshot.entities]
    assert entities == [((5, 2), False, ""), ((0,), True, "Ada Lind"), ((1,), False, "")]
    assert snapshot.document.wording(snapshot.mentions[0]) == "Ada … Bo"
    assert (snapshot.different, snapshot.non_referring) == ([(0, 1)], [4])
    assert snapshot.unsure == {1: "who?"} and snapshot.relations[0].kind == "split"
    assert loaded.annotation.facts.finished and len(loaded.annotation.history.done) == 4
    assert loaded.sittings[0].blind


def test_the_sample_with_its_import_its_trees_and_its_one_conflict():
    loaded = journal.load(Path(__file__).parents[3] / "sample_docs/find_the_conflict.coref.jsonl")
    assert not loaded.damage and len(loaded.document.trees) == len(loaded.document.tokens)
    assert len(loaded.annotation.order) == 54 and len(loaded.annotation.chains.conflicts) == 1
    assert not loaded.snapshot().adjudicated


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(FORMAT_1, tmp_path / "texts"))


def entities(snapshot):
    words = {mention.id: snapshot.document.wording(mention) for mention in snapshot.mentions}
    return [
        ([words[id] for id in e.mentions], e.settled, e.name, e.type) for e in snapshot.entities
    ]


def assert_all_but_the_chains(snapshot):
    document = snapshot.document
    assert not snapshot.problems
    assert (list(document.speakers), list(document.zeros)) == (["Cy", "Di", "Cy"], [12])
    assert len(document.trees) == len(document.tokens) == 22 and document.lang == "en"
    assert (snapshot.non_referring, snapshot.unsure) == ([7], {10: "Bo?"})
    assert snapshot.different == [(0, 10)]
    assert [(r.kind, r.anaphor, r.antecedent, r.label) for r in snapshot.relations] == [
        ("split", 3, 0, ""),
        ("split", 3, 1, ""),
        ("split", 12, 0, ""),
        ("bridge", 4, 2, "part"),
    ]
    (discontinuous,) = (mention for mention in snapshot.mentions if len(mention.spans) > 1)
    assert document.text[discontinuous.head :].startswith("him")


def test_the_pinned_journal_has_every_kind_of_line_and_edit():
    lines = list(map(json.loads, (FORMAT_1 / "mill.ana.coref.jsonl").read_bytes().splitlines()))
    assert {line["is"] for line in lines} == {
        *("corefmap journal", "text", "analysis", "proposals", "import"),
        *("sitting", "action", "undo", "redo"),
    }
    edits = {edit[0] for line in lines for edit in line.get("edits", ())}
    assert edits == {"place", "remove", "judge", "flag", "note", "relate", "finish"}


def test_format_1_opens_whole():
    loaded = journal.load(FORMAT_1 / "mill.ana.coref.jsonl")
    snapshot, history = loaded.snapshot(), loaded.annotation.history
    assert entities(snapshot) == MILL
    assert_all_but_the_chains(snapshot)
    assert [snapshot.document.wording(m) for m in snapshot.mentions if m.proposed] == ["and"]
    assert (len(history.done), len(history.undone)) == (19, 1) and loaded.annotation.facts.finished
    assert [sitting.blind for sitting in loaded.sittings] == [True, False]
    assert (snapshot.scheme, loaded.header.annotator) == ("gum", "ana")


def test_format_1_as_a_command_wrote_it_opens_whole():
    snapshot = journal.load(FORMAT_1 / "copy/output.coref.jsonl").snapshot()
    assert entities(snapshot) == [MILL[0], (["Bo", "him"], False, "", "person"), *MILL[2:-1]]
    assert_all_but_the_chains(snapshot)
    assert snapshot.machine_made and snapshot.adjudicated


def test_format_1_is_continued_from_its_source_and_undone_to_its_beginning(folder):
    before = (folder / "mill.ana.coref.jsonl").read_bytes()
    session = open_session(folder / "mill.conllu", SessionOptions("ana"))
    assert (folder / "mill.ana.coref.jsonl").read_bytes() == before
    assert not session.notices and session.redo().what == "“him” is “Bo”"
    with session.act("settle") as annotation:
        linking.new_entity(annotation, 11)
    session.close()
    after = (folder / "mill.ana.coref.jsonl").read_bytes()
    assert after.startswith(before.replace(b'"version":1', b'"version":2', 1))

    session = open_session(folder / "mill.conllu", SessionOptions("ana"))
    assert not session.notices and entities(session.snapshot())[-1] == (["and"], True, "", "")
    assert sum(1 for _ in iter(session.undo, None)) == 21
    assert entities(session.snapshot())[0] == (["Zoë"], True, "", "person")
    session.close()


INFSTAT = """\
# global.Entity = eid-etype-infstat
1	Ada	_	_	_	_	_	_	_	Entity=(e1-person-new)
2	saw	_	_	_	_	_	_	_	_
3	her	_	_	_	_	_	_	_	Entity=(e1-person-giv)
4	Bo	_	_	_	_	_	_	_	Entity=(e2-person-acc)

"""
WITHOUT_ATTRIBUTES = """\
{"is":"corefmap journal","version":1,"name":"ada","format":"conllu"}
{"is":"text","text":"Ada saw her Bo\\n","source":{"content":CONTENT,"fields":"eid-etype-infstat","encoding":"utf_8","file":1}}
{"is":"analysis","start":0,"chunk":{"end":0,"starts":[0,4,8,12],"ends":[3,7,11,14],"sentences":[0]}}
{"is":"import","stamp":STAMP,"mentions":[{"id":0,"spans":[[0,3]]},{"id":1,"spans":[[8,11]]},{"id":2,"spans":[[12,14]]}],"entities":[{"mentions":[0,1],"type":"person"},{"mentions":[2],"type":"person"}]}
{"is":"sitting","stamp":STAMP}
{"is":"action","number":1,"what":"a","stamp":STAMP,"edits":[["judge",0,1,null],["remove",1]]}
""".replace("STAMP", '{"by":"ana","at":"2027-01-02T10:00:00Z","how":"typed"}')  # noqa: E501


def test_format_1_gains_the_attributes_of_its_source_and_a_cleared_one_stays_cleared(tmp_path):
    path = tmp_path / "ada.coref.jsonl"
    path.write_text(WITHOUT_ATTRIBUTES.replace("CONTENT", json.dumps(INFSTAT)))
    session = open_session(path, SessionOptions())
    assert session.snapshot().attributes == {0: {"infstat": "new"}, 2: {"infstat": "acc"}}
    with session.act("clear") as annotation:
        set_value(annotation, 0, Attribute("infstat"), "")
    session.close()
    (snapshot,) = formats.read(path)
    assert not snapshot.problems and snapshot.attributes == {2: {"infstat": "acc"}}
    formats.write([snapshot], out := tmp_path / "out.conllu")
    assert "-new" not in out.read_text() and "(e2-person-acc)" in out.read_text()


def test_format_1_of_raw_text_is_found_and_exported(folder, corefmap):
    assert corefmap("show", folder / "raw").out == "[It]? rained. [Ada] ran.\n"
    assert corefmap("convert", folder, out := folder.parent / "o.conllu", "--as=ana").status == 0
    assert "# speaker = Di" in out.read_text(encoding="utf-8")
