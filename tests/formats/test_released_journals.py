"""A journal that a release wrote opens, whole, in every later one. Never regenerate these."""

from pathlib import Path

from corefmap.core.formats import journal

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
    loaded = journal.load(Path(__file__).parents[2] / "sample_docs/find_the_conflict.coref.jsonl")
    assert not loaded.damage and len(loaded.document.trees) == len(loaded.document.tokens)
    assert len(loaded.annotation.order) == 54 and len(loaded.annotation.chains.conflicts) == 1
