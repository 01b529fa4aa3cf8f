"""Attributes and cast ids in the formats that have a place for them."""

import json
from dataclasses import replace

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.annotation.attributes import Attribute, set_value
from tests.formats.samples import CONLLU, Editor, changed_lines, exported, load, udapi_document

INFSTAT = Attribute("infstat")
GUM = """\
# newdoc id = mill
# global.Entity = GRP-etype-infstat-salience-minspan-link-identity
1 Ada Ada PROPN NNP _ 2 nsubj _ Entity=(1-person-new-sal-1-coref-Ada_Lind)
2 sold sell VERB VBD _ 0 root _ _
3 her she PRON PRP$ _ 4 nmod _ Entity=(2-place-acc:inf-nonsal-2-sgl(1-person-giv:act-sal-1-ana-Ada_Lind)
4 mill mill NOUN NN _ 2 obj _ Entity=2)

"""  # noqa: E501
GUM = "".join(x if x[0] == "#" else x.replace(" ", "\t") for x in GUM.splitlines(keepends=True))


def values(snapshot, name):
    return [snapshot.attributes.get(mention.id, {}).get(name) for mention in snapshot.mentions]


@pytest.fixture
def described(tmp_path):
    editor = Editor(load(tmp_path, {"mill.conllu": CONLLU}))
    she = editor.id("She")
    editor.do(set_value, she, Attribute("role"), "subject")
    editor.do(set_value, she, Attribute("comment"), "ask Bo, or Cy")
    editor.do(set_value, she, Attribute("gender", "entity"), "f")
    return editor.do(linking.set_entity_note, she, "cast", "c7k").snapshot


@pytest.mark.parametrize("extension", [".conllu", ".jsonlines", ".ann", ".tsv"])
def test_they_come_back_from_each_format(tmp_path, described, extension):
    _, notes = exported(described, path := tmp_path / f"out{extension}")
    (back,) = formats.read(path)
    assert not back.problems and not any("attribute" in note or "cast" in note for note in notes)
    assert back.attributes == described.attributes
    assert [(each.cast, each.attributes) for each in back.entities] == [
        ("c7k", (("gender", "f"),)),
        *[("", ())] * 2,
    ]


def test_conll_counts_them_as_lost(tmp_path, described):
    notes = " ".join(exported(described, tmp_path / "out.conll")[1])
    assert "dropped 4 attribute values" in notes and "dropped 1 cast id" in notes


def test_udapi_finds_them_in_other(tmp_path, described):
    exported(described, path := tmp_path / "out.conllu")
    she = udapi_document(path).coref_entities[0].mentions[1]
    assert (she.other["role"], she.other["entity_gender"]) == ("subject", "f")


def test_jsonlines_gives_every_cluster_an_id(tmp_path, described):
    text, _ = exported(described, tmp_path / "out.jsonlines")
    assert json.loads(text)["entity_ids"] == ["c7k", "mill#1", "mill#2"]


def test_a_jsonlines_list_that_does_not_fit_the_clusters_is_reported(tmp_path):
    record = {"sentences": [["Ada"]], "clusters": [[[0, 0]]], "entity_ids": ["a", "b"]}
    snapshot = load(tmp_path, {"a.jsonlines": json.dumps(record)})
    assert not snapshot.entities[0].cast and "'entity_ids'" in snapshot.problems[0].message


def test_a_brat_attribute_without_a_value_is_yes_and_can_be_cleared(tmp_path):
    files = {"a.ann": "T1\tMention 0 3\tAda\nA1\tgeneric T1\n", "a.txt": "Ada sang."}
    editor = Editor(snapshot := load(tmp_path, files))
    assert snapshot.attributes == {0: {"generic": "yes"}}
    cleared = editor.do(set_value, 0, Attribute("generic"), "").snapshot
    assert exported(cleared, tmp_path / "out.ann")[0] == "T1\tMention 0 3\tAda\n"


def test_information_status_is_read_and_an_edit_changes_only_its_field(tmp_path):
    editor = Editor(snapshot := load(tmp_path, {"mill.conllu": GUM}))
    assert values(snapshot, "infstat") == ["new", "acc:inf", "giv:act"]
    text, _ = exported(editor.do(set_value, 0, INFSTAT, "acc:com").snapshot, tmp_path / "o.conllu")
    assert text == GUM.replace("-new-", "-acc:com-")


def test_an_entitys_attribute_goes_into_the_field_of_that_name(tmp_path):
    editor = Editor(load(tmp_path, {"mill.conllu": GUM}))
    editor.do(set_value, 0, Attribute("salience", "entity"), "top")
    assert exported(editor.snapshot, tmp_path / "o.conllu")[0] == GUM.replace("-sal-", "-top-")


def test_a_journal_that_began_without_attributes_leaves_those_of_its_source(tmp_path):
    snapshot = load(tmp_path, {"mill.conllu": GUM})
    source = {key: value for key, value in snapshot.document.source.items() if key != "attributes"}
    old = replace(snapshot, document=replace(snapshot.document, source=source), attributes={})
    editor = Editor(old).do(set_value, 0, INFSTAT, "acc:com")
    text, _ = exported(editor.snapshot, tmp_path / "o.conllu")
    assert text == GUM.replace("-new-", "-acc:com-") and len(changed_lines(GUM, text)) == 1


@pytest.mark.parametrize("extension", [".jsonlines", ".ann", ".tsv"])
@pytest.mark.parametrize(
    "file", ["coref/en/gum/dev/GUM_academic_exposure.conllu", "formats/webanno/GUM_bio_byron.tsv"]
)
def test_gums_information_status_survives_another_format(data, tmp_path, file, extension):
    (gum,) = formats.read(data / file)
    exported(gum, middle := tmp_path / f"gum{extension}")
    exported(formats.read(middle)[0], end := tmp_path / "end.conllu")
    assert values(formats.read(end)[0], "infstat") == values(gum, "infstat")
    assert all(values(gum, "infstat"))
