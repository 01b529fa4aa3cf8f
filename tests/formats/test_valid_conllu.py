"""The UD validator accepts the CoNLL-U that we write, and we read it back as it was meant."""

import json
from dataclasses import replace

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot
from corefmap.core.document import Document, Mention, Tokens, Trees
from tests.formats.samples import (
    CONLLU,
    STORIES,
    STORY_CHAINS,
    Editor,
    chains,
    load,
    save,
    validator_errors,
)


@pytest.fixture
def valid(tmp_path):
    """Writes documents, checks the file, and returns the first as it is read and the notes."""

    def check(*snapshots):
        notes = formats.write(snapshots, path := tmp_path / "out.conllu", overwrite=True)
        assert validator_errors(path) == []
        return formats.read(path)[0], [note.message for note in notes]

    return check


def test_the_check_finds_a_fault(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU.replace("e3-place-2", "e3-LOC-2"))
    assert "spurious-entity-type" in validator_errors(tmp_path / "a.conllu")[0]


@pytest.mark.parametrize("story", STORIES)
def test_every_format_gives_a_valid_file(tmp_path, valid, story):
    assert chains(valid(load(tmp_path, STORIES[story]))[0]) == STORY_CHAINS


def test_placeholders_are_not_read_back_as_trees_and_heads_come_from_the_words(tmp_path, valid):
    back, _ = valid(load(tmp_path, STORIES["jsonlines"]))
    assert len(back.document.trees) == 0
    assert back.document.text[back.mentions[1].head :].startswith("mill")


def test_a_parser_s_columns_are_put_in_order(valid):
    trees = Trees(
        ["ein", "Boot", "", "da"],
        ["DET", "NOUN", "SPACE", "ADV"],
        ["ART", "N N", "", "ADV"],
        ["NumType=Card|Number=Sing|Case=Nom,Acc", "Person=three", "", ""],
        [1, 0, -1, 0],
        ["det", "ROOT", "nk", "root"],
    )
    tokens = Tokens.of([0, 4, 8, 10], [3, 8, 9, 12], [0])
    back, _ = valid(Snapshot(Document("a", "Ein Boot, da", tokens, trees, analysed=12)))
    assert back.document.trees.morph[0] == "Case=Acc,Nom|Number=Sing|NumType=Card"
    assert back.document.trees.deps == ["det", "root", "dep", "parataxis"]


def test_accents_are_composed_and_odd_spaces_do_no_harm(tmp_path, valid):
    text = "Zoe\u0308 rowed 2\u202f000\u00a0m.\u200b She\x0cleft.\u0301"
    back, notes = valid(Editor(load(tmp_path, {"a b.txt": text})).add("Zoe\u0308").snapshot)
    assert chains(back) == [["Zoë"]]
    assert notes == ["joined letters with their accents (NFC) in 1 document"]


@pytest.mark.parametrize(
    ("type", "written"), [("PER", "person"), ("Place", "place"), ("work of art", "other")]
)
def test_a_type_outside_corefud_s_list_is_kept_beside_the_nearest(tmp_path, valid, type, written):
    editor = Editor(load(tmp_path, STORIES["conllu"]))
    back, notes = valid(editor.do(linking.set_entity_note, editor.id("She"), "type", type).snapshot)
    assert (back.entities[0].type, notes) == (type, [])
    assert f"(e7-{written}-1-custom_type:" in (tmp_path / "out.conllu").read_text()


def test_what_corefud_forbids_is_reported(tmp_path, valid):
    record = {"sentences": [["a", "b", "c"]], "clusters": [[[0, 0], [2, 2]], [[0, 0]], [[1, 1]]]}
    snapshot = load(tmp_path, {"a.jsonlines": json.dumps(record)})
    relations = [Relation("bridge", 2, 0, "Part-of"), Relation("bridge", 3, 0)]
    assert valid(replace(snapshot, relations=relations))[1] == [
        "dropped 1 repeated mention, which CoNLL-U cannot hold",
        "changed 1 bridging label from 'Part-of' to 'partof' for CoNLL-U",
        "dropped 1 bridging link from an entity to itself",
    ]


def test_files_that_are_joined_share_no_sentence_id_and_hold_no_empty_text(tmp_path, valid):
    sources = [{"e.txt": ""}, {"a.conllu": CONLLU}, {"b.conllu": CONLLU.replace("Bo", "Al")}]
    _, notes = valid(*(load(tmp_path, files) for files in sources))
    assert notes == ["dropped 1 empty document, which CoNLL-U cannot hold"]


def test_an_empty_text_makes_no_file(corefmap, tmp_path):
    empty = save(tmp_path, {"in/empty.txt": " \n", "in/story.conllu": CONLLU})
    result = corefmap("convert", empty, tmp_path / "empty.conllu")
    assert result.status == 2 and "no text" in result.err
    result = corefmap("convert", empty.parent, tmp_path / "out", "--to", "conllu")
    assert result.status == 0 and "dropped 1 empty document" in result.err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["story.conllu"]


def test_a_resolver_s_chains_get_the_standard_fields(tmp_path, valid):
    source = load(
        tmp_path, {"a.conllu": CONLLU.replace("eid-etype-head-other", "GRP-etype-minspan-infstat")}
    )
    mentions = [Mention(100 + each.id, each.spans) for each in source.mentions]
    entities = [Entity(tuple(each.id for each in mentions[:3]), False), Entity((103, 104), False)]
    back, _ = valid(Snapshot(source.document, mentions, entities, machine_made=True))
    assert "infstat" not in back.document.source["content"]


@pytest.mark.parametrize("text", ["Ein Müller kam. Er schlief.", "Rene\u0301e won. She left."])
def test_resolved_raw_text_is_valid(corefmap, tmp_path, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert corefmap("resolve", tmp_path / "a.txt", tmp_path / "a.conllu").status == 0
    assert validator_errors(tmp_path / "a.conllu") == []
